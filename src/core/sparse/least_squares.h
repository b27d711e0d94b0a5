#pragma once

#include "sparse/sample.h"

namespace paralingam::sparse {

struct Offer {
  Variable candidate;
  // By how much it would lower n log(variance).
  float gain;
};

// One standardised variable regressed on some others, from their correlations.
class LeastSquares {
 public:
  LeastSquares(const Sample& sample, Variable target, const Variables& parents);

  // Of the residual. It is at least kLeastVariance.
  double variance() const { return variance_; }
  double coefficient(std::size_t k) const { return -weights_[k]; }
  // For each parent, by how much the variance would rise without it.
  std::vector<double> rises() const;
  // By how much n log(variance) would then rise.
  double loss(double rise) const;

  // Of the open candidates that would gain more than `least_gain`, the `most` best, best first.
  std::vector<Offer> offers(double least_gain, std::size_t most,
                            const std::function<bool(Variable)>& is_open) const;

  // From the rows, with their padding.
  std::vector<double> residual() const;
  // Corrects the coefficients by the rows, which keep the digits that correlations lose.
  void refine();

 private:
  std::vector<const double*> columns() const;
  // Adds the solution for these products with the parents to the coefficients. Returns the
  // variance that it explains.
  double add_solution(const std::vector<double>& products);

  const Sample& sample_;
  Variable target_;
  const Variables& parents_;
  // As in PartialScan.
  std::vector<double> whitener_;
  std::vector<double> weights_;
  double unbounded_variance_;
  double variance_;
};

}  // namespace paralingam::sparse
