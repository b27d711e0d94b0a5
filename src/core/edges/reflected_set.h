#pragma once

#include "edges/active_set.h"

namespace paralingam {

// An active set that keeps the data's condition number, by Householder reflections. Each knot
// takes two passes over what the members leave of the other predictors.
class ReflectedSet final : public ActiveSet {
 public:
  ReflectedSet(const Regression& regression, const Kernels& kernels);

  void add(Index predictor, double signed_weight, Forecast forecast) override;
  void remove(Index member) override;

 private:
  void reflect_next_column();
  void sum_afresh();
  void solve();
  // Two weighted sums of the rows from `first` on, in the columns from `first` on.
  Eigen::MatrixX2d combine_rows(Index first, const Eigen::MatrixX2d& weights) const;
  RowRange columns_from(Index first) const;

  const Kernels& kernels_;
  Index predictors_;
  // Row i holds column i of Q times every predictor. The members' columns come first, so U is the
  // top left corner. The rows past the members' hold what the members leave of the data.
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> rows_;
  std::vector<double*> row_starts_;
  std::vector<Index> predictor_in_;
  // For each row.
  Eigen::VectorXd t_;
  Eigen::VectorXd v_;
};

}  // namespace paralingam
