#include "edges/adjustment.h"

#include <algorithm>

namespace paralingam {
namespace {

using Eigen::Index;

// As in R's lm().
constexpr double kAliasedShare = 1e-7;
// So many columns share each reading of the basis.
constexpr std::size_t kPanel = 8;

// Leaves `target` centred and of length 1, or 0 if the column is constant.
Units normalize(const double* source, Eigen::Ref<Eigen::VectorXd> target) {
  const Eigen::Map<const Eigen::ArrayXd> values(source, target.size());
  const double factor = unit_factor(values.abs().maxCoeff());
  // Eigen would sum `target` itself in an order that depends on its address.
  const auto shifted = values * factor - values(0) * factor;
  const double mean = shifted.mean();
  target = shifted - mean;
  const double length = target.norm();
  if (length == 0) return {values(0), 0};
  target /= length;
  return {values(0) + mean / factor,
          length / std::sqrt(static_cast<double>(target.size())) / factor};
}

}  // namespace

CovariateBasis::CovariateBasis(Table covariates, ThreadPool& pool)
    : rows_(static_cast<Index>(covariates.rows)),
      basis_(round_up(covariates.rows, kProductStep), covariates.columns),
      triangle_(Eigen::MatrixXd::Zero(basis_.cols(), basis_.cols())) {
  basis_.bottomRows(basis_.rows() - rows_).setZero();
  for (std::size_t k = 0; k < covariates.columns; ++k) {
    auto column = basis_.col(rank_).head(rows_);
    units_.push_back(normalize(covariates.column(k), column));
    triangle_.col(rank_).setZero();
    // The second pass removes what rounding left of the first.
    for (int pass = 0; pass < 2; ++pass) {
      pool.checkpoint();
      const Eigen::VectorXd products = columns().transpose() * column;
      column.noalias() -= columns() * products;
      triangle_.col(rank_).head(rank_) += products;
    }
    const double share = column.norm();
    is_aliased_.push_back(share < kAliasedShare);
    if (is_aliased_.back()) continue;
    column /= share;
    triangle_(rank_, rank_) = share;
    ++rank_;
  }
}

std::vector<const double*> CovariateBasis::padded_from(std::size_t first_row) const {
  std::vector<const double*> columns(rank_);
  for (Index k = 0; k < rank_; ++k) columns[k] = basis_.col(k).data() + first_row;
  return columns;
}

Eigen::VectorXd CovariateBasis::slopes(const Eigen::VectorXd& products) const {
  const Eigen::VectorXd solved =
      triangle_.topLeftCorner(rank_, rank_).triangularView<Eigen::Upper>().solve(products);
  Eigen::VectorXd slopes = Eigen::VectorXd::Zero(basis_.cols());
  for (Index k = 0, kept = 0; k < slopes.size(); ++k) {
    if (!is_aliased_[k]) slopes(k) = solved(kept++) / units_[k].deviation;
  }
  return slopes;
}

Adjustment adjust(Table table, const CovariateBasis& basis, double* residuals, ThreadPool& pool) {
  Adjustment result = {std::vector<Units>(table.columns), std::vector<double>(table.columns),
                       Eigen::MatrixXd(basis.units().size(), table.columns)};
  Eigen::Map<Eigen::MatrixXd> all(residuals, static_cast<Index>(table.rows), result.slopes.cols());
  const double root_rows = std::sqrt(static_cast<double>(table.rows));
  pool.run(divide_up(table.columns, kPanel), 1, [&](std::size_t task) {
    const auto first = static_cast<Index>(task * kPanel);
    auto panel = all.middleCols(first, std::min<Index>(kPanel, all.cols() - first));
    for (Index k = 0; k < panel.cols(); ++k) {
      pool.checkpoint();
      result.units[first + k] = normalize(table.column(first + k), panel.col(k));
    }
    const Eigen::MatrixXd products = basis.columns().transpose() * panel;
    pool.checkpoint();
    panel.noalias() -= basis.columns() * products;
    for (Index k = 0; k < panel.cols(); ++k) {
      const double deviation = result.units[first + k].deviation;
      const double share = result.shares[first + k] = panel.col(k).norm();
      panel.col(k) *= share < kDeterminedShare ? 0 : root_rows * deviation;
      result.slopes.col(first + k) = basis.slopes(products.col(k)) * deviation;
    }
  });
  return result;
}

}  // namespace paralingam
