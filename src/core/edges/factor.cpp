#include "edges/factor.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace paralingam {
namespace {

Eigen::Map<const Eigen::VectorXd> loadings_of(const CausalOrder& order, Variable variable) {
  const std::vector<double>& loadings = order.loadings[variable];
  return {loadings.data(), static_cast<Index>(loadings.size())};
}

}  // namespace

Factor::Factor(const CausalOrder& order, ThreadPool& pool) {
  const auto size = static_cast<Index>(order.free.size());
  triangle.setZero(size, size);
  for (Index k = 0; k < size; ++k) {
    triangle.col(k).head(k) = loadings_of(order, order.free[k]);
    triangle(k, k) = order.share[order.free[k]];
  }
  inverse.setIdentity(size, size);
  correlations.resize(size, size);
  constexpr Index kWidth = 32;
  const std::size_t panels = divide_up(size, kWidth);
  pool.run(panels, 1, [&](std::size_t task) {
    const Index first = static_cast<Index>(panels - 1 - task) * kWidth;
    const Index width = std::min(kWidth, size - first);
    const Index end = first + width;
    const auto leading = triangle.topLeftCorner(end, end).triangularView<Eigen::Upper>();
    leading.solveInPlace(inverse.block(0, first, end, width));
    correlations.block(0, first, end, width).noalias() =
        leading.transpose() * triangle.block(0, first, end, width);
    correlations.block(first, 0, width, first) =
        correlations.block(0, first, first, width).transpose().eval();
  });
  inflation = inverse.colwise().squaredNorm();
  std::partial_sum(inflation.data(), inflation.data() + size, inflation.data());
}

Regression::Regression(const Factor& factor, const CausalOrder& order, Variable target,
                       Positions predictors)
    : factor_(factor),
      predictors_(std::move(predictors)),
      response_(loadings_of(order, target)),
      rss_(order.share[target] * order.share[target]) {
  if (size() > 0 && predictors_.back() >= size()) triangulate();
  rss_ += response_.tail(response_.size() - size()).squaredNorm();
  response_.conservativeResize(size());
  coefficients_ = response_;
  if (size() > 0) triangle().triangularView<Eigen::Upper>().solveInPlace(coefficients_);
}

// A chosen column is zero below its old place, so each reflection spans only the rows between.
void Regression::triangulate() {
  rotated_.resize(response_.size(), size() + 1);
  for (Index k = 0; k < size(); ++k) {
    rotated_.col(k) = factor_.triangle.col(predictors_[k]).head(response_.size());
  }
  rotated_.col(size()) = response_;
  Eigen::VectorXd workspace(size() + 1);
  for (Index k = 0; k < size(); ++k) {
    const Index span = predictors_[k] - k + 1;
    auto column = rotated_.col(k).segment(k, span);
    double tau = 0;
    double diagonal = 0;
    column.makeHouseholderInPlace(tau, diagonal);
    rotated_.block(k, k + 1, span, size() - k)
        .applyHouseholderOnTheLeft(column.tail(span - 1), tau, workspace.data());
    column.setZero();
    column(0) = diagonal;
  }
  response_ = rotated_.col(size());
}

Equation equation_of(const Regression& regression) {
  const double* first = regression.coefficients().data();
  return {regression.predictors(), {first, first + regression.size()}, regression.rss()};
}

Positions earlier_positions(const CausalOrder& order, Variable target) {
  Positions positions(order.loadings[target].size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace paralingam
