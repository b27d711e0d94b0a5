#pragma once

#include "edges/active_set.h"

namespace paralingam {

// An active set that keeps the data's condition number, by Householder reflections. Each knot
// takes O(k^2) for k predictors.
class ReflectedSet final : public ActiveSet {
 public:
  explicit ReflectedSet(const Regression& regression);

  void add(Index predictor, double signed_weight, Forecast forecast) override;
  void remove(Index member) override;

 private:
  Index t_column() const { return predictors_; }
  Index v_column() const { return predictors_ + 1; }
  void reflect(Index predictor);
  void refresh();

  Index predictors_;
  // Row i holds column i of Q times every predictor, then t_i and v_i. The rows past the members'
  // hold what the members leave of the data.
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> rows_;
};

}  // namespace paralingam
