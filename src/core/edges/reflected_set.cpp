#include "edges/reflected_set.h"

namespace paralingam {

ReflectedSet::ReflectedSet(const Regression& regression)
    : predictors_(regression.size()), rows_(predictors_, predictors_ + 2) {
  clear(regression);
  rows_.leftCols(predictors_) = regression.triangle();
  rows_.col(t_column()) = regression.response();
  rows_.col(v_column()).setZero();
  refresh();
}

void ReflectedSet::add(Index predictor, double signed_weight, Forecast /*forecast*/) {
  reflect(predictor);
  rows_(size(), v_column()) = (signed_weight - slopes_[predictor]) / rows_(size(), predictor);
  members_.push_back(predictor);
  refresh();
}

void ReflectedSet::remove(Index member) {
  members_.erase(members_.begin() + member);
  for (Index k = member; k < size(); ++k) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(rows_(k, members_[k]), rows_(k + 1, members_[k]));
    rows_.applyOnTheLeft(k, k + 1, rotation.adjoint());
    rows_(k + 1, members_[k]) = 0;
  }
  refresh();
}

void ReflectedSet::reflect(Index predictor) {
  auto rest = rows_.bottomLeftCorner(predictors_ - size(), predictors_ + 1);
  Eigen::VectorXd essential(rest.rows() - 1);
  Eigen::VectorXd workspace(rest.cols());
  double tau = 0;
  double diagonal = 0;
  rest.col(predictor).makeHouseholder(essential, tau, diagonal);
  rest.applyHouseholderOnTheLeft(essential, tau, workspace.data());
  rest.col(predictor).setZero();
  rest(0, predictor) = diagonal;
}

// Sums are taken afresh, since updating them would cancel digits.
void ReflectedSet::refresh() {
  regression_->factor().pool.checkpoint();
  const auto rest = rows_.bottomRows(predictors_ - size());
  const auto v = rows_.col(v_column()).head(size());
  Eigen::VectorXd::Map(products_, predictors_).noalias() =
      rest.leftCols(predictors_).transpose() * rest.col(t_column());
  Eigen::VectorXd::Map(slopes_, predictors_).noalias() =
      rows_.topLeftCorner(size(), predictors_).transpose() * v;
  rss_ = regression_->rss() + rest.col(t_column()).squaredNorm();
  v_squared_ = v.squaredNorm();
  for (Index i = size() - 1; i >= 0; --i) {
    double product = -rows_(i, t_column());
    double slope = v(i);
    for (Index k = size() - 1; k > i; --k) {
      product -= rows_(i, members_[k]) * products_[width_ + k];
      slope -= rows_(i, members_[k]) * slopes_[width_ + k];
    }
    products_[width_ + i] = product / rows_(i, members_[i]);
    slopes_[width_ + i] = slope / rows_(i, members_[i]);
  }
}

}  // namespace paralingam
