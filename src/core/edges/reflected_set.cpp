#include "edges/reflected_set.h"

#include <numeric>
#include <utility>

namespace paralingam {

ReflectedSet::ReflectedSet(const Regression& regression, const Kernels& kernels)
    : kernels_(kernels),
      predictors_(regression.size()),
      predictor_in_(predictors_),
      t_(regression.response()),
      v_(Eigen::VectorXd::Zero(predictors_)) {
  clear(regression);
  rows_.setZero(predictors_, width_);
  rows_.leftCols(predictors_) = regression.triangle();
  for (Index row = 0; row < predictors_; ++row) row_starts_.push_back(&rows_(row, 0));
  std::iota(predictor_in_.begin(), predictor_in_.end(), 0);
  sum_afresh();
  solve();
}

void ReflectedSet::add(Index predictor, double signed_weight, Forecast /*forecast*/) {
  const Index row = size();
  const Index column =
      std::find(predictor_in_.begin(), predictor_in_.end(), predictor) - predictor_in_.begin();
  rows_.col(row).swap(rows_.col(column));
  std::swap(predictor_in_[row], predictor_in_[column]);
  reflect_next_column();
  v_(row) = (signed_weight - slopes_[predictor]) / rows_(row, row);
  for (Index k = row; k < predictors_; ++k) slopes_[predictor_in_[k]] += v_(row) * rows_(row, k);
  members_.push_back(predictor);
  solve();
}

void ReflectedSet::remove(Index member) {
  const auto move_to_end = [&, end = size()](auto* first) {
    std::rotate(first + member, first + member + 1, first + end);
  };
  for (Index row = 0; row < size(); ++row) move_to_end(row_starts_[row]);
  move_to_end(predictor_in_.data());
  members_.erase(members_.begin() + member);
  for (Index k = member; k < size(); ++k) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(rows_(k, k), rows_(k + 1, k));
    rows_.rightCols(width_ - k).applyOnTheLeft(k, k + 1, rotation.adjoint());
    t_.applyOnTheLeft(k, k + 1, rotation.adjoint());
    v_.applyOnTheLeft(k, k + 1, rotation.adjoint());
    rows_(k + 1, k) = 0;
  }
  sum_afresh();
  solve();
}

// Updating the products would cancel digits. So the pass that the reflection needs anyway takes
// them afresh, with the new residual reflected back to the rows as they still are.
void ReflectedSet::reflect_next_column() {
  const Index row = size();
  const Index count = predictors_ - row;
  Eigen::VectorXd normal = rows_.col(row).tail(count);
  double tau = 0;
  double diagonal = 0;
  normal.makeHouseholderInPlace(tau, diagonal);
  normal(0) = 1;
  const auto reflect = [&](auto vector) { vector -= tau * normal.dot(vector) * normal; };
  reflect(t_.tail(count));

  Eigen::MatrixX2d weights(count, 2);
  weights.col(0) = tau * normal;
  weights.col(1) = t_.tail(count);
  weights(0, 1) = 0;
  reflect(weights.col(1));
  Eigen::MatrixX2d sums = combine_rows(row, weights);
  const double* change = sums.data();
  kernels_.subtract_products(&row_starts_[row], count, {&change, 1}, normal.data(), 1,
                             columns_from(row));
  rows_.col(row).tail(count).setZero();
  rows_(row, row) = diagonal;
  sums(row, 1) = 0;
  for (Index k = row; k < predictors_; ++k) products_[predictor_in_[k]] = sums(k, 1);
}

void ReflectedSet::sum_afresh() {
  const Index rest = predictors_ - size();
  Eigen::MatrixX2d weights = Eigen::MatrixX2d::Zero(predictors_, 2);
  weights.col(0).tail(rest) = t_.tail(rest);
  weights.col(1).head(size()) = v_.head(size());
  const Eigen::MatrixX2d sums = combine_rows(0, weights);
  for (Index k = 0; k < predictors_; ++k) {
    products_[predictor_in_[k]] = sums(k, 0);
    slopes_[predictor_in_[k]] = sums(k, 1);
  }
}

void ReflectedSet::solve() {
  regression_->factor().pool.checkpoint();
  rss_ = regression_->rss() + t_.tail(predictors_ - size()).squaredNorm();
  v_squared_ = v_.head(size()).squaredNorm();
  const auto triangle = rows_.topLeftCorner(size(), size()).triangularView<Eigen::Upper>();
  Eigen::VectorXd::Map(products_ + width_, size()) = triangle.solve(-t_.head(size()));
  Eigen::VectorXd::Map(slopes_ + width_, size()) = triangle.solve(v_.head(size()));
}

Eigen::MatrixX2d ReflectedSet::combine_rows(Index first, const Eigen::MatrixX2d& weights) const {
  Eigen::MatrixX2d sums = Eigen::MatrixX2d::Zero(width_, 2);
  double* const targets[] = {sums.col(0).data(), sums.col(1).data()};
  const auto count = static_cast<std::size_t>(weights.rows());
  kernels_.subtract_products(targets, 2, {&row_starts_[first], count}, weights.data(), count,
                             columns_from(first));
  return -sums;
}

// The members' columns that this takes in are zero below the members' rows.
RowRange ReflectedSet::columns_from(Index first) const {
  return {first / kProductStep * kProductStep, static_cast<std::size_t>(width_)};
}

}  // namespace paralingam
