#pragma once

#include "sparse/equation_score.h"
#include "sparse/sample.h"

namespace paralingam::sparse {

// One standardised variable regressed on some others, from their correlations in its own rows.
class LeastSquares final : public FamilyFit {
 public:
  LeastSquares(const Sample& sample, Variable target, const Variables& parents);

  // n log(variance), as if the noise were Gaussian.
  double quick_misfit() const override;
  // That, less what the shape of the noise adds to the likelihood.
  double misfit() const override;
  bool is_exact() const override { return variance_ <= kLeastVariance; }
  std::vector<Removal> removals() const override;
  std::vector<Offer> offers(double least_gain, std::size_t most,
                            const IsOpen& is_open) const override;

  // Corrects the coefficients by the rows, which keep the digits that correlations lose.
  FittedEquation refined_equation();

 private:
  double effective_rows() const;
  // The parents, and then the target.
  Variable member(std::size_t k) const { return k < parents_.size() ? parents_[k] : target_; }
  const double* correlations(std::size_t k) const {
    return own_ != nullptr ? own_correlations_[k]->data() : sample_.correlations(member(k));
  }
  // Takes a member's column to unit variance in the equation's rows.
  double factor(std::size_t k) const {
    return own_ != nullptr ? own_->factor(sample_.slot(member(k))) : 1;
  }
  // From the rows, with their padding.
  std::vector<double> residual() const;
  void refine();
  // Adds the solution for these products with the parents to the coefficients. Returns the
  // variance that it explains.
  double add_solution(const std::vector<double>& products);

  const Sample& sample_;
  Variable target_;
  const Variables& parents_;
  const OwnRows* own_;
  std::vector<OwnRows::Correlations> own_correlations_;
  // As in PartialScan.
  std::vector<double> whitener_;
  std::vector<double> weights_;
  double unbounded_variance_;
  // Of the residual. It is at least kLeastVariance.
  double variance_;
};

// A linear equation with additive noise of any shape.
std::unique_ptr<EquationScore> make_least_squares_score(const Sample& sample, Variable target);

}  // namespace paralingam::sparse
