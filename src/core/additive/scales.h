// Chooses the scale of each variable that has several.
#pragma once

#include "additive/basis.h"
#include "sparse/graph.h"

namespace paralingam::additive {

class Scales {
 public:
  // Each variable starts on the scale on which it is least skewed. It borrows its arguments.
  // The indicators of the setting's conditions follow the columns of `values`.
  Scales(Table values, const std::vector<Coding>& codings, const std::vector<char>& is_sink,
         const Setting& setting);

  bool has_choice() const;
  std::vector<const Basis*> bases() const;

  // Moves each variable to the scale that suits its own equation and its children's. Did any move?
  bool fit_to(const sparse::Graph& graph);

 private:
  std::unique_ptr<Basis> basis_at(Variable variable, double power) const;
  double first_power(Variable variable) const;
  // Of `target`'s equation, if `variable` had this basis.
  double misfit_with(Variable variable, const Basis& basis, Variable target,
                     const Variables& parents) const;
  // Null if none is better than the present one.
  std::unique_ptr<Basis> better_basis(Variable variable, const sparse::Graph& graph,
                                      const Variables& children) const;

  Table values_;
  const std::vector<Coding>& codings_;
  const std::vector<char>& is_sink_;
  const Setting& setting_;
  std::vector<std::unique_ptr<KeptRows>> kept_;
  std::vector<std::unique_ptr<Basis>> bases_;
};

}  // namespace paralingam::additive
