#include "edges/active_set.h"

#include <algorithm>

namespace paralingam {

ActiveSet::ActiveSet(const Regression& regression, const Kernels& kernels, bool use_reflections)
    : regression_(regression),
      kernels_(kernels),
      use_reflections_(use_reflections),
      predictors_(regression.size()),
      rows_(use_reflections ? predictors_ : std::min<Index>(predictors_, 64), predictors_ + 2),
      products_(regression.triangle().transpose().triangularView<Eigen::Lower>() *
                regression.response()),
      product_slopes_(Eigen::VectorXd::Zero(predictors_)),
      rss_(regression.rss() + regression.response().squaredNorm()) {
  if (!use_reflections) return;
  rows_.leftCols(predictors_) = regression.triangle();
  rows_.col(t_column()) = regression.response();
  rows_.col(v_column()).setZero();
}

double ActiveSet::rss_at(double lambda) const {
  return rss_ + (lambda * rows_.col(v_column()).head(size())).squaredNorm();
}

Eigen::Matrix2Xd ActiveSet::solve() const {
  Eigen::Matrix2Xd solution = rows_.block(0, t_column(), size(), 2).transpose();
  for (Index k = size() - 1; k >= 0; --k) {
    const double* column = &packed_[triangle_size(k + 1)];
    const Eigen::Vector2d solved = solution.col(k) / column[k];
    solution.col(k) = solved;
    for (Index i = 0; i < k; ++i) solution.col(i) -= column[i] * solved;
  }
  return solution;
}

void ActiveSet::add(Index predictor, double signed_weight) {
  const Index row = size();
  if (use_reflections_) {
    reflect(predictor);
  } else {
    eliminate(predictor);
  }
  rows_(row, v_column()) = (signed_weight - product_slopes_(predictor)) / rows_(row, predictor);
  members_.push_back(predictor);
  pack_column(row);
  account_for(row, 1);
}

// One step of Cholesky's method, with the path choosing the pivot.
void ActiveSet::eliminate(Index predictor) {
  if (size() == rows_.rows()) {
    rows_.conservativeResize(std::min(2 * size(), predictors_), Eigen::NoChange);
  }
  const Positions& positions = regression_.predictors();
  const auto correlations = regression_.factor().correlations.col(positions[predictor]);
  auto row = rows_.row(size());
  for (Index k = 0; k < predictors_; ++k) row(k) = correlations(positions[k]);
  kernels_.subtract_rows(row.data(), predictors_, rows_.data(), rows_.data() + predictor,
                         rows_.cols(), size());
  row(t_column()) = products_(predictor);
  row.head(predictors_ + 1) *= 1 / std::sqrt(row(predictor));
}

void ActiveSet::reflect(Index predictor) {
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

void ActiveSet::remove(Index member) {
  members_.erase(members_.begin() + member);
  for (Index k = member; k < size(); ++k) {
    Eigen::JacobiRotation<double> rotation;
    rotation.makeGivens(rows_(k, members_[k]), rows_(k + 1, members_[k]));
    rows_.applyOnTheLeft(k, k + 1, rotation.adjoint());
    rows_(k + 1, members_[k]) = 0;
    pack_column(k);
  }
  account_for(size(), -1);
}

void ActiveSet::pack_column(Index member) {
  packed_.resize(triangle_size(member + 1));
  for (Index k = 0; k <= member; ++k) packed_.push_back(rows_(k, members_[member]));
}

// `row` has just come in (sign 1) or gone out (sign -1).
void ActiveSet::account_for(Index row, double sign) {
  if (use_reflections_) {
    const auto rest = rows_.bottomRows(predictors_ - size());
    products_.noalias() = rest.leftCols(predictors_).transpose() * rest.col(t_column());
    product_slopes_.noalias() =
        rows_.topLeftCorner(size(), predictors_).transpose() * rows_.col(v_column()).head(size());
    rss_ = regression_.rss() + rest.col(t_column()).squaredNorm();
    return;
  }
  const double t = rows_(row, t_column());
  products_ -= sign * t * rows_.row(row).head(predictors_).transpose();
  product_slopes_ += sign * rows_(row, v_column()) * rows_.row(row).head(predictors_).transpose();
  rss_ -= sign * t * t;
}

}  // namespace paralingam
