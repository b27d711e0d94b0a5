#pragma once

#include "cpu/kernels.h"
#include "edges/factor.h"

namespace paralingam {

// The linear algebra of one lasso path. Let the active predictors be Q U, with Q orthonormal.
// Row i holds column i of Q times every predictor, then t_i = Q_i' y, then v_i, where U' v is the
// signed penalty weights. At any lambda, then,
//
//   the coefficients are U^-1 (t - lambda v),
//   the predictors' products with the residual are products() + lambda * product_slopes(),
//   the residual sum of squares is rss() + lambda^2 v'v.
//
// A row normally comes from the correlations, in O(k m). That squares the condition number, so
// near-collinear predictors get Householder reflections instead, in O(k^2).
class ActiveSet {
 public:
  ActiveSet(const Regression& regression, const Kernels& kernels, bool use_reflections);

  // In the order in which they came in, as indices into the regression's predictors.
  const std::vector<Index>& members() const { return members_; }
  Index size() const { return static_cast<Index>(members_.size()); }
  const Eigen::VectorXd& products() const { return products_; }
  const Eigen::VectorXd& product_slopes() const { return product_slopes_; }
  double rss() const { return rss_; }
  double rss_at(double lambda) const;

  // Row 0 is the members' least-squares coefficients, and row 1 their shrinkage for each lambda.
  Eigen::Matrix2Xd solve() const;

  void add(Index predictor, double signed_weight);
  void remove(Index member);

 private:
  using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Index t_column() const { return predictors_; }
  Index v_column() const { return predictors_ + 1; }
  void eliminate(Index predictor);
  void reflect(Index predictor);
  void account_for(Index row, double sign);
  void pack_column(Index member);

  const Regression& regression_;
  const Kernels& kernels_;
  bool use_reflections_;
  Index predictors_;
  // With reflections, the rows past the members' hold what the members leave of the data.
  Rows rows_;
  // U, column after column.
  std::vector<double> packed_;
  std::vector<Index> members_;
  Eigen::VectorXd products_;
  Eigen::VectorXd product_slopes_;
  double rss_;
};

}  // namespace paralingam
