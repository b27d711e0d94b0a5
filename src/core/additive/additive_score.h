#pragma once

#include <map>

#include "additive/terms.h"

namespace paralingam::additive {

// A variable's equation, with a term in each parent. Least squares steers the steps of the search,
// and the equation that suits the variable decides between graphs.
class AdditiveFit final : public sparse::FamilyFit {
 public:
  AdditiveFit(const Design& design, Variable target, const Variables& parents)
      : design_(design), target_(target), parents_(parents), terms_(design, target, parents) {}

  double quick_misfit() const override { return terms_.misfit(); }
  double misfit() const override { return equation().misfit; }
  bool is_exact() const override {
    return !design_.is_constant_in_own_rows(target_) && terms_.is_exact();
  }
  std::vector<sparse::Removal> removals() const override { return terms_.removals(); }
  std::vector<sparse::Offer> offers(double least_gain, std::size_t most,
                                    const sparse::IsOpen& is_open) const override {
    return terms_.offers(least_gain, most, is_open);
  }

  struct Equation {
    Shapes shapes;
    // Of what was recorded, so that it compares scales too.
    double misfit;
  };

  Equation equation() const;

  const Design& design() const { return design_; }
  const Basis& own() const { return design_.basis(target_); }
  const Rows& rows() const { return design_.rows_of(target_); }
  const Variables& parents() const { return parents_; }
  // The terms' columns in turn, and then the covariates, in the equation's rows.
  LinkProblem problem_of(const Shapes& shapes) const;
  // From a fit to those: Wald's statistic for a term's columns from the one numbered `first` on.
  double evidence_for(const LinkFit& fit, const Response& response, const Shapes& shapes,
                      std::size_t term, std::size_t first) const;
  // Beyond that of its edge.
  double price_of_term(const Shapes& shapes, std::size_t term) const {
    return terms_.price_of_term(shapes, term);
  }

 private:
  const double* in_own_rows(const Column& column) const;
  Shapes narrowed(const Shapes& shapes, const LinkFit& fit) const;
  double noise_misfit(const Column& residual, double deviation) const;

  const Design& design_;
  Variable target_;
  const Variables& parents_;
  TermRegression terms_;
  mutable std::map<const Column*, Column> taken_;
};

class AdditiveScore final : public sparse::LocalScore {
 public:
  AdditiveScore(const Design& design, Variable target) : design_(design), target_(target) {}

  std::size_t effective_rows() const override { return design_.rows_of(target_).effective; }

  std::unique_ptr<sparse::FamilyFit> fit(const Variables& parents) const override {
    return std::make_unique<AdditiveFit>(design_, target_, parents);
  }

 private:
  const Design& design_;
  Variable target_;
};

}  // namespace paralingam::additive
