#pragma once

#include "sparse/equation_score.h"
#include "sparse/linear_fit.h"

namespace paralingam::sparse {

// One standardised variable regressed on some others, from their correlations in its own rows.
class LeastSquares final : public LinearFit {
 public:
  LeastSquares(const Sample& sample, Variable target, const Variables& parents);

  // Gathering a candidate's correlations takes about as long as scanning so many.
  static constexpr std::size_t kGatheringCost = 16;

  Offer best_of(const Variables& candidates, double least_gain) const override;

  // Corrects the coefficients by the rows, which keep the digits that correlations lose.
  FittedEquation refined_equation();

 private:
  std::vector<double> rises() const override;
  void explain(double* explained, double* peaks) const override;
  std::vector<double> residual() const override;

  const double* correlations(std::size_t k) const {
    return own_ != nullptr ? own_correlations_[k]->data() : sample_.correlations(member(k));
  }
  // Takes a member's column to unit variance in the equation's rows.
  double factor(std::size_t k) const {
    return own_ != nullptr ? own_->factor(sample_.slot(member(k))) : 1;
  }
  void refine();
  // Adds the solution for these products with the parents to the coefficients. Returns the
  // variance that it explains.
  double add_solution(const std::vector<double>& products);

  const OwnRows* own_;
  std::vector<OwnRows::Correlations> own_correlations_;
  // As in PartialScan.
  std::vector<double> whitener_;
};

// A linear equation with additive noise of any shape.
std::unique_ptr<EquationScore> make_least_squares_score(const Sample& sample, Variable target);

}  // namespace paralingam::sparse
