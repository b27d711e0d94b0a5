#pragma once

#include "additive/design.h"
#include "sparse/local_score.h"

namespace paralingam::additive {

// For each parent, which of its basis's widths its term has.
using Shapes = std::vector<std::size_t>;

// A variable's responses regressed on a term in each parent, from correlations alone. Each term is
// as wide as pays.
class TermRegression {
 public:
  TermRegression(const Design& design, Variable target, const Variables& parents);

  const Shapes& shapes() const { return shapes_; }
  // What terms of these shapes cost beyond the price of their edges.
  double price_of(const Shapes& shapes) const;
  double price_of_term(const Shapes& shapes, std::size_t term) const;
  std::size_t width_of(std::size_t term, std::size_t shape) const;

  // These are as in FamilyFit, for Gaussian noise.
  double misfit() const;
  bool is_exact() const;
  std::vector<sparse::Removal> removals() const;
  std::vector<sparse::Offer> offers(double least_gain, std::size_t most,
                                    const sparse::IsOpen& is_open) const;

  // Of the first response in the equation's rows, in the units of its column.
  double deviation() const;
  Column residual() const;

 private:
  struct Widening {
    std::size_t shape;
    double gain;
  };

  // Space for the sums of one block of columns, which would otherwise be allocated for each.
  struct Scratch {
    std::vector<double> products;
    std::vector<double> loadings;
    std::vector<double> before;
    std::vector<double> after;
  };

  const Basis& basis_of(std::size_t term) const { return design_.basis(parents_[term]); }
  // These three are in the equation's rows. The last is for two columns of one variable.
  const double* correlations(std::size_t column) const {
    return own_ != nullptr ? own_correlations(column) : design_.correlations(column);
  }
  double factor(std::size_t column) const { return own_ != nullptr ? own_->factor(column) : 1; }
  double inner_correlation(std::size_t first, std::size_t second) const {
    return own_ != nullptr ? own_->gained_correlation(first, second) : first == second;
  }
  const double* own_correlations(std::size_t column) const;
  std::size_t columns_of(const Shapes& shapes) const;
  double price_of(std::size_t columns, std::size_t terms) const;
  void gather(std::size_t column, std::vector<double>& products) const;
  void add_columns(std::size_t term, std::size_t begin, std::size_t end);
  void add_responses();
  void refit();
  // The best width beyond `present` columns, which are 0 for a variable that is no parent yet.
  Widening best_widening(Variable variable, std::size_t present, Scratch& scratch) const;
  // Of a term's columns from the one numbered `first` on, without their price.
  double loss_of(std::size_t term, std::size_t first, Scratch& scratch) const;
  void widen_terms();
  bool narrow_a_term();
  // On the columns and then on itself, to leave its residual.
  std::vector<double> weights_of(std::size_t response) const;
  // About the share of the variance that each of the candidates' columns would explain alone.
  std::vector<double> scan() const;

  const Design& design_;
  Variable target_;
  const Variables& parents_;
  const sparse::OwnRows* own_;
  mutable std::vector<std::pair<std::size_t, sparse::OwnRows::Correlations>> held_;
  double rows_;
  Shapes shapes_;
  // The design's numbers for those in use, as they were added, and the term of each.
  std::vector<std::size_t> columns_;
  std::vector<std::size_t> terms_;
  // Of those columns, and then of the responses.
  Whitener whitener_;
  // What is left of each response, given those before it too.
  std::vector<double> variances_;
};

}  // namespace paralingam::additive
