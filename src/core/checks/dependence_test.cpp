#include "checks/dependence_test.h"

#include <algorithm>

#include "cpu/columns.h"
#include "edges/eigen.h"

namespace paralingam {
namespace {

constexpr std::array<double, 4> kFrequencies = {0.5, 1.2, 2, 3};
// Each feature is scaled by exp(-kDamping * frequency^2).
constexpr double kDamping = 0.08;
constexpr std::size_t kFeatures = 2 * kFrequencies.size();
// Of the weights in the tails.
constexpr double kSteepestDecay = 0.125;
constexpr double kLeastWeight = 1e-4;
// Both residuals' features for so many rows stay in the first-level cache.
constexpr std::size_t kChunkRows = 256;
// Features with less variance than this are rounding error.
constexpr double kLeastVariance = 1e-12;

using Row = Eigen::Matrix<double, kFeatures, 1>;
using Square = Eigen::Matrix<double, kFeatures, kFeatures>;
using Features = std::array<double*, kFeatures>;
using Column = Eigen::Map<Eigen::ArrayXd>;

// What one residual gives to the cumulants. A is the covariance of its features f.
struct Traces {
  // Of A, A^2 and A^3.
  double first = 0;
  double second = 0;
  double third = 0;
  // What E |f|^4 and E |f|^2 f'Af exceed a Gaussian's by. Spiky noise makes them large.
  double excess = 0;
  double weighted_excess = 0;
};

Features features_in(Columns<double>& columns, std::size_t residual) {
  Features features{};
  for (std::size_t k = 0; k < kFeatures; ++k) features[k] = columns[residual * kFeatures + k];
  return features;
}

void fill_features(const double* z, Eigen::Index rows, const Features& features) {
  for (std::size_t k = 0; k < kFrequencies.size(); ++k) {
    const double weight = std::exp(-kDamping * kFrequencies[k] * kFrequencies[k]);
    for (Eigen::Index row = 0; row < rows; ++row) {
      const double angle = kFrequencies[k] * z[row];
      features[2 * k][row] = weight * std::cos(angle);
      features[2 * k + 1][row] = weight * std::sin(angle);
    }
  }
  for (double* feature : features) Column(feature, rows) -= Column(feature, rows).mean();
}

// To second order, the error of a fitted slope acts through the rows far out in a heavy tail, and
// fades as 1 / sqrt(n). So those rows are weighted down, by as much as that calls for.
Eigen::ArrayXd tail_weights(const Eigen::ArrayXd& z) {
  const double excess = z.square().square().mean() - 3;
  const double decay =
      std::clamp(excess / (4 * std::sqrt(static_cast<double>(z.size()))), 0.0, kSteepestDecay);
  return (-decay * z.square()).exp().max(kLeastWeight);
}

// Leaves features that sum to zero, also when multiplied by z. To first order, the error of a
// fitted slope then leaves the statistic alone.
void remove_linear_part(const double* residual, Eigen::Index rows, const Features& whole,
                        const Features& curved) {
  Eigen::ArrayXd z = Eigen::Map<const Eigen::ArrayXd>(residual, rows);
  const Eigen::ArrayXd weights = tail_weights(z);
  const double total = weights.sum();
  z -= (weights * z).sum() / total;
  const double squares = (weights * z.square()).sum();
  for (std::size_t k = 0; k < kFeatures; ++k) {
    const Column feature(whole[k], rows);
    const double mean = (weights * feature).sum() / total;
    const double slope = (weights * z * (feature - mean)).sum() / squares;
    Column(curved[k], rows) = weights * (feature - mean - slope * z);
  }
}

Traces traces_of(const Features& features, std::size_t rows) {
  Square covariance = Square::Zero();
  Square weighted = Square::Zero();
  for (std::size_t row = 0; row < rows; ++row) {
    Row values;
    for (std::size_t k = 0; k < kFeatures; ++k) values(k) = features[k][row];
    const Square product = values * values.transpose();
    covariance += product;
    weighted += product.trace() * product;
  }
  covariance /= static_cast<double>(rows);
  weighted /= static_cast<double>(rows);
  if (covariance.trace() < kLeastVariance) return {};
  const Square square = covariance.lazyProduct(covariance);
  const Square excess = weighted - covariance.trace() * covariance - 2 * square;
  return {covariance.trace(), square.trace(), square.cwiseProduct(covariance).sum(), excess.trace(),
          excess.cwiseProduct(covariance).sum()};
}

double squared_products(const Features& left, const Features& right, std::size_t rows,
                        const Kernels& kernels) {
  Square products = Square::Zero();
  const std::size_t padded_rows = round_up(rows, kRowStep);
  for (std::size_t row = 0; row < padded_rows; row += kChunkRows) {
    double* tile = products.data();
    for (std::size_t a = 0; a < kFeatures; a += kTileRows) {
      for (std::size_t b = 0; b < kFeatures; b += kTileColumns) {
        kernels.add_products(&left[a], &right[b], row, std::min(row + kChunkRows, padded_rows),
                             tile);
        tile += kTileRows * kTileColumns;
      }
    }
  }
  return products.squaredNorm();
}

// The terms in 1 / n are what rare, large values add to a weighted sum of chi-squares.
DependenceTest test_of(double squares, const Traces& f, const Traces& g, double rows) {
  if (f.first == 0) return {};
  return {squares / rows, squares / (rows * rows * std::sqrt(f.second * g.second)),
          f.first * g.first * rows / (rows - 1),
          2 * f.second * g.second + std::max(0.0, f.excess * g.excess) / rows,
          8 * f.third * g.third + std::max(0.0, 12 * f.weighted_excess * g.weighted_excess) / rows};
}

}  // namespace

std::vector<DependenceTest> test_dependence(Table residuals, const std::vector<Pair>& pairs,
                                            const Kernels& kernels, ThreadPool& pool) {
  const std::size_t rows = residuals.rows;
  Columns<double> whole(rows, residuals.columns * kFeatures);
  std::vector<Traces> later_traces(residuals.columns);
  pool.run(residuals.columns, 1, [&](std::size_t j) {
    for (std::size_t k = 0; k < kFeatures; ++k) whole.clear_padding(j * kFeatures + k);
    fill_features(residuals.column(j), rows, features_in(whole, j));
    later_traces[j] = traces_of(features_in(whole, j), rows);
  });

  std::vector<std::vector<std::size_t>> pairs_from(residuals.columns);
  for (std::size_t k = 0; k < pairs.size(); ++k) pairs_from[pairs[k].first].push_back(k);
  std::vector<DependenceTest> tests(pairs.size());
  pool.run(residuals.columns, 1, [&](std::size_t i) {
    if (pairs_from[i].empty()) return;
    Columns<double> storage(rows, kFeatures);
    for (std::size_t k = 0; k < kFeatures; ++k) storage.clear_padding(k);
    const Features curved = features_in(storage, 0);
    remove_linear_part(residuals.column(i), rows, features_in(whole, i), curved);
    const Traces earlier_traces = traces_of(curved, rows);
    for (const std::size_t pair : pairs_from[i]) {
      pool.checkpoint();
      const Variable j = pairs[pair].second;
      tests[pair] = test_of(squared_products(curved, features_in(whole, j), rows, kernels),
                            earlier_traces, later_traces[j], static_cast<double>(rows));
    }
  });
  return tests;
}

}  // namespace paralingam
