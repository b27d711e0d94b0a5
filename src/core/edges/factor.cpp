#include "edges/factor.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace paralingam {
namespace {

Eigen::Map<const Eigen::VectorXd> loadings_of(const CausalOrder& order, Variable variable) {
  const std::vector<double>& loadings = order.loadings[variable];
  return {loadings.data(), static_cast<Index>(loadings.size())};
}

// Columns are worked on in panels of this many, a multiple of kProductStep.
constexpr Index kPanelWidth = 32;

struct Panel {
  Index first;
  Index width;

  Index end() const { return first + width; }
};

Panel panel_from(Index first, Index size) { return {first, std::min(kPanelWidth, size - first)}; }

template <typename Matrix>
auto columns_of(Matrix& matrix, Panel panel) {
  std::array<decltype(matrix.data()), kPanelWidth> columns = {};
  for (Index k = 0; k < panel.width; ++k) columns[k] = matrix.col(panel.first + k).data();
  return columns;
}

// Back substitution, a block of rows at a time.
void invert_panel(Factor& factor, Panel panel, const Kernels& kernels) {
  factor.inverse.middleCols(panel.first, panel.width).setZero();
  factor.inverse.diagonal().segment(panel.first, panel.width).setOnes();
  const auto solved = columns_of(factor.inverse, panel);
  for (Index first = panel.first; first >= 0; first -= kPanelWidth) {
    const Panel block = panel_from(first, panel.end());
    const auto known = columns_of(factor.triangle, block);
    for (Index k = block.width - 1; k >= 0; --k) {
      // The columns before a row's own are zero in it.
      for (Index j = std::max<Index>(first + k - panel.first, 0); j < panel.width; ++j) {
        const double value = solved[j][first + k] /= known[k][first + k];
        for (Index i = first; i < first + k; ++i) solved[j][i] -= value * known[k][i];
      }
    }
    if (first == 0) return;
    kernels.subtract_products(
        solved.data(), panel.width, {known.data(), static_cast<std::size_t>(block.width)},
        solved[0] + first, factor.inverse.rows(), {0, static_cast<std::size_t>(first)});
    factor.pool.checkpoint();
  }
}

// Of the panel's columns with all up to its end, and the reverse.
void correlate_panel(Factor& factor, Panel panel, const Kernels& kernels) {
  factor.correlations.block(0, panel.first, panel.end(), panel.width).setZero();
  const auto own = columns_of(factor.triangle, panel);
  for (Index first = 0; first <= panel.first; first += kPanelWidth) {
    const Panel block = panel_from(first, panel.end());
    const auto others = columns_of(factor.triangle, block);
    auto sums = factor.correlations.block(first, panel.first, block.width, panel.width);
    kernels.add_cross_products({own.data(), static_cast<std::size_t>(panel.width)},
                               {others.data(), static_cast<std::size_t>(block.width)},
                               {0, round_up(block.end(), kProductStep)}, sums.data(),
                               factor.correlations.rows());
    if (first == panel.first) return;
    factor.correlations.block(panel.first, first, panel.width, block.width) = sums.transpose();
    factor.pool.checkpoint();
  }
}

}  // namespace

Factor::Factor(const CausalOrder& order, const Kernels& kernels, ThreadPool& threads)
    : pool(threads) {
  const auto size = static_cast<Index>(order.free.size());
  triangle.resize(round_up(size, kProductStep), size);
  inverse.resize(triangle.rows(), size);
  correlations.resize(size, size);
  inflation.resize(size);
  const std::size_t panels = divide_up(size, kPanelWidth);
  pool.run(panels, 1, [&](std::size_t task) {
    const Panel panel = panel_from(static_cast<Index>(task) * kPanelWidth, size);
    triangle.middleCols(panel.first, panel.width).setZero();
    for (Index k = panel.first; k < panel.end(); ++k) {
      triangle.col(k).head(k) = loadings_of(order, order.free[k]);
      triangle(k, k) = order.share[order.free[k]];
    }
  });
  pool.run(panels, 1, [&](std::size_t task) {
    const Panel panel = panel_from(static_cast<Index>(panels - 1 - task) * kPanelWidth, size);
    invert_panel(*this, panel, kernels);
    correlate_panel(*this, panel, kernels);
    for (Index k = panel.first; k < panel.end(); ++k) {
      inflation(k) = inverse.col(k).head(k + 1).squaredNorm();
    }
  });
  std::partial_sum(inflation.data(), inflation.data() + size, inflation.data());
}

Regression::Regression(const Factor& factor, const CausalOrder& order, Variable target,
                       Positions predictors)
    : factor_(factor),
      predictors_(std::move(predictors)),
      response_(loadings_of(order, target)),
      target_position_(response_.size()),
      rss_(order.share[target] * order.share[target]) {
  if (size() == target_position_ && !order.is_determined(target)) {
    // The target's column of the inverse came from the same back substitution.
    coefficients_ = -order.share[target] * factor.inverse.col(size()).head(size());
    return;
  }
  if (!takes_first_columns()) triangulate();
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
    if (k % kPanelWidth == kPanelWidth - 1) factor_.pool.checkpoint();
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
