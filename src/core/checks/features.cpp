#include "checks/features.h"

#include <algorithm>

namespace paralingam {
namespace {

// Each feature is scaled by exp(-kDamping * frequency^2).
constexpr double kDamping = 0.08;
// Of the weights in the tails.
constexpr double kSteepestDecay = 0.125;
constexpr double kLeastWeight = 1e-4;
// Features with less variance than this are rounding error.
constexpr double kLeastFeatureVariance = 1e-12;

auto standardized_rows(ScaledColumn column, RowRange rows) {
  const Eigen::Map<const Eigen::ArrayXd> values(column.values + rows.begin, rows.end - rows.begin);
  return (values * column.factor - column.mean) * column.gain;
}

double damping_of(std::size_t feature) {
  const double frequency = kWaveFrequencies[feature / 2];
  return std::exp(-kDamping * frequency * frequency);
}

// To second order, the error of a fitted slope acts through the rows far out in a heavy tail, and
// fades as 1 / sqrt(n). So those rows are weighted down, by as much as that calls for.
double tail_decay(ScaledColumn z) {
  const double excess = standardized_rows(z, {0, z.rows}).square().square().mean() - 3;
  return std::clamp(excess / (4 * std::sqrt(static_cast<double>(z.rows))), 0.0, kSteepestDecay);
}

}  // namespace

Features features_in(const Columns<double>& columns, std::size_t first_row) {
  Features features{};
  for (std::size_t k = 0; k < kWaves; ++k) features[k] = columns[k] + first_row;
  return features;
}

ScaledColumn scaled_column(const double* values, std::size_t rows) {
  ScaledColumn column = {values, rows};
  column.factor = unit_factor(standardized_rows(column, {0, rows}).abs().maxCoeff());
  column.mean = values[0] * column.factor;
  column.mean += standardized_rows(column, {0, rows}).mean();
  const double deviation = std::sqrt(standardized_rows(column, {0, rows}).square().mean());
  column.gain = deviation > 0 ? 1 / deviation : 0;
  return column;
}

// The padding has no weight.
struct FeatureMap::Chunk {
  alignas(kColumnAlignment) double z[kFeatureRows];
  alignas(kColumnAlignment) double weights[kFeatureRows];
  std::size_t first_row;
  RowRange padded;
};

void FeatureMap::read(RowRange rows, Chunk& chunk) const {
  const std::size_t count = rows.end - rows.begin;
  chunk.first_row = rows.begin;
  chunk.padded = padded_chunk(rows);
  Eigen::Map<Eigen::ArrayXd>(chunk.z, count) = standardized_rows(residual_, rows);
  std::fill(chunk.z + count, chunk.z + chunk.padded.end, 0);
  context_.kernels.weigh_tails(chunk.z, chunk.padded.end, decay_, kLeastWeight, chunk.weights);
  std::fill(chunk.weights + count, chunk.weights + chunk.padded.end, 0);
}

void FeatureMap::take_steps(Step first, Step last, const Chunk& chunk,
                            const Features& features) const {
  const Kernels& kernels = context_.kernels;
  const auto is_due = [&](Step step) { return first <= step && step <= last; };
  if (is_due(Step::kRaw)) kernels.fill_waves(chunk.z, chunk.padded.end, features.data());
  if (is_due(Step::kLevelled)) {
    kernels.level_waves(chunk.z, chunk.weights, chunk.padded.end, levels_.data(), features.data());
  }
  if (is_due(Step::kAdjusted) && !projections_.empty()) {
    const std::vector<const double*> basis = context_.covariates.padded_from(chunk.first_row);
    kernels.subtract_products(features.data(), kWaves, {basis.data(), basis.size()},
                              projections_.data(), basis.size(), chunk.padded);
  }
}

void FeatureMap::fill(RowRange rows, const Features& features) const {
  Chunk chunk;
  read(rows, chunk);
  take_steps(Step::kRaw, Step::kAdjusted, chunk, features);
}

// Calls use(chunk, features) with the features after `step`. Kept ones have had the step before.
template <typename Use>
void FeatureMap::for_each_chunk(Step step, const Columns<double>* kept, const Use& use) const {
  const Columns<double> scratch(kFeatureRows, kept ? 0 : kWaves);
  // Without covariates, no pass ends at the levelled features.
  const Step first = step == Step::kAdjusted && projections_.empty() ? Step::kLevelled : step;
  Chunk chunk;
  for (std::size_t row = 0; row < residual_.rows; row += kFeatureRows) {
    context_.pool.checkpoint();
    read({row, std::min(row + kFeatureRows, residual_.rows)}, chunk);
    const Features features = kept ? features_in(*kept, row) : features_in(scratch);
    take_steps(kept ? first : Step::kRaw, step, chunk, features);
    use(chunk, features);
  }
}

// Features are to sum to zero, and the earlier residual's also when multiplied by it. To first
// order, the error of a fitted slope then leaves the statistic alone.
void FeatureMap::find_levels(PairSide side, const Columns<double>* kept) {
  // Weighted sums of each wave, and then of its product with z.
  double sums[2][kWaves] = {};
  double total = 0;
  // Of z and of its square.
  double powers[2] = {};
  for_each_chunk(Step::kRaw, kept, [&](const Chunk& chunk, const Features& waves) {
    using Values = Eigen::Map<const Eigen::ArrayXd>;
    const Kernels& kernels = context_.kernels;
    const Values weights(chunk.weights, chunk.padded.end);
    const double* const z = chunk.z;
    alignas(kColumnAlignment) double weighted[kFeatureRows];
    const double* const left[] = {chunk.weights, weighted};
    total += weights.sum();
    if (side == PairSide::kEarlier) {
      Eigen::Map<Eigen::ArrayXd>(weighted, weights.size()) = weights * Values(z, weights.size());
      kernels.add_cross_products({left, 2}, {&z, 1}, chunk.padded, powers, 1);
    }
    kernels.add_cross_products({left, side == PairSide::kEarlier ? 2U : 1U}, {waves.data(), kWaves},
                               chunk.padded, sums[0], kWaves);
  });
  const double center = powers[0] / total;
  const double squares = powers[1] - center * powers[0];
  for (std::size_t k = 0; k < kWaves; ++k) {
    const double slope = squares > 0 ? (sums[1][k] - center * sums[0][k]) / squares : 0;
    levels_[k] = {sums[0][k] / total - slope * center, slope, damping_of(k)};
  }
}

// The errors of the covariates' slopes move both residuals along the same few columns. Where noise
// has a spike, as at zero, that would pass for dependence.
void FeatureMap::find_projections(const Columns<double>* kept) {
  projections_.resize(kWaves * context_.covariates.columns().cols());
  if (projections_.empty()) return;
  for_each_chunk(Step::kLevelled, kept, [&](const Chunk& chunk, const Features& features) {
    const std::vector<const double*> basis = context_.covariates.padded_from(chunk.first_row);
    context_.kernels.add_cross_products({features.data(), kWaves}, {basis.data(), basis.size()},
                                        chunk.padded, projections_.data(), basis.size());
  });
}

void FeatureMap::find_traces(const Columns<double>* kept) {
  FeatureProducts covariance = FeatureProducts::Zero();
  // The excesses need E |f|^2 ff'.
  FeatureProducts weighted = FeatureProducts::Zero();
  for_each_chunk(Step::kAdjusted, kept, [&](const Chunk& chunk, const Features& features) {
    context_.kernels.add_wave_moments(features.data(), chunk.padded.end, covariance.data(),
                                      weighted.data());
  });
  covariance /= static_cast<double>(residual_.rows);
  weighted /= static_cast<double>(residual_.rows);
  if (!(covariance.trace() >= kLeastFeatureVariance)) return;
  const FeatureProducts square = covariance.lazyProduct(covariance);
  const FeatureProducts excess = weighted - covariance.trace() * covariance - 2 * square;
  traces_ = {covariance.trace(), square.trace(), square.cwiseProduct(covariance).sum(),
             excess.trace(), excess.cwiseProduct(covariance).sum()};
}

FeatureMap::FeatureMap(ScaledColumn residual, PairSide side, const TestContext& context,
                       const Columns<double>* kept)
    : residual_(residual),
      context_(context),
      decay_(side == PairSide::kEarlier ? tail_decay(residual) : 0) {
  find_levels(side, kept);
  if (side == PairSide::kEarlier) find_projections(kept);
  find_traces(kept);
}

}  // namespace paralingam
