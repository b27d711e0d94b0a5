// Fits lines to pairs in double, then either settles their residuals or stores them.
// A pair without a second variable is a column alone, whose line has no slope.
#pragma once

#include "cuda/screen_kernels.cuh"

namespace paralingam::cuda {

struct FittedLine {
  Line line;
  bool is_final;
};

struct Regressions {
  const Pair* pairs;
  unsigned count;
  FittedLine* lines;
};

// Reads the residual of one regression. A column alone is regressed on itself with slope 0.
struct ResidualReader {
  double* x;
  const double* y;
  bool has_regressor;
  Line line;

  __device__ ResidualReader(const Layout& layout, Pair pair, Line fitted)
      : x(layout.exact_column(pair.first)),
        y(pair.second == kNoVariable ? x : layout.exact_column(pair.second)),
        has_regressor(pair.second != kNoVariable),
        line(fitted) {}

  __device__ double of(double target, double regressor) const {
    return target - line.slope * regressor - line.mean;
  }
};

static __global__ void sum_residuals(Layout layout, Regressions job, bool is_first_pass,
                                     ResidualSums* partial) {
  const Segment segment = own_segment(layout);
  if (segment.item >= job.count) return;
  const FittedLine fitted = is_first_pass ? FittedLine{} : job.lines[segment.item];
  if (fitted.is_final) return;
  const ResidualReader reader(layout, job.pairs[segment.item], fitted.line);
  ResidualSums sums = {0, 0, 0};
#pragma unroll 8
  for (std::size_t row = segment.begin + lane(); row < segment.end; row += kWarp) {
    const double regressor = reader.y[row];
    const double t = reader.of(reader.x[row], regressor);
    sums = {sums.plain + t, sums.squared + t * t, sums.crossed + t * regressor};
  }
  sums = {warp_sum(sums.plain), warp_sum(sums.squared),
          reader.has_regressor ? warp_sum(sums.crossed) : 0};
  if (lane() == 0) partial[segment.index] = sums;
}

static __global__ void refine_lines(Layout layout, Regressions job, bool is_first_pass,
                                    const ResidualSums* partial) {
  const std::size_t k = thread_index();
  if (k >= job.count) return;
  FittedLine fitted = is_first_pass ? FittedLine{} : job.lines[k];
  if (fitted.is_final) return;
  ResidualSums sums = {0, 0, 0};
  for (unsigned segment = 0; segment < layout.segments; ++segment) {
    const ResidualSums part = partial[k * layout.segments + segment];
    sums = {sums.plain + part.plain, sums.squared + part.squared, sums.crossed + part.crossed};
  }
  fitted.is_final = refine(fitted.line, sums, layout.rows);
  job.lines[k] = fitted;
}

static __global__ void settle_segments(Layout layout, Regressions job, TwoSums<double>* partial) {
  const Segment segment = own_segment(layout);
  if (segment.item >= job.count) return;
  const ResidualReader reader(layout, job.pairs[segment.item], job.lines[segment.item].line);
  const double gain = inverse_deviation(reader.line);
  TwoSums<double> sums = {0, 0};
  // Each factor is at least 1/2, so the product of a block cannot underflow.
  constexpr std::size_t kBlockRows = std::size_t{64} * kWarp;
  for (std::size_t block = segment.begin; block < segment.end; block += kBlockRows) {
    const std::size_t end = least(block + kBlockRows, segment.end);
    double product = 1;
    for (std::size_t row = block + lane(); row < end; row += kWarp) {
      const double u = gain * reader.of(reader.x[row], reader.y[row]);
      product *= 0.5 + 0.5 * exp(-2 * fabs(u));
      sums = {sums.first + fabs(u), sums.second + u * exp(-0.5 * u * u)};
    }
    sums.first += log(product);
  }
  sums = {warp_sum(sums.first), warp_sum(sums.second)};
  if (lane() == 0) partial[segment.index] = sums;
}

static __global__ void finish_settling(Layout layout, Regressions job,
                                       const TwoSums<double>* partial, ExactResidual* results) {
  const std::size_t k = thread_index();
  if (k >= job.count) return;
  const Moments moments = mean_of(partial + k * layout.segments, layout.segments, layout.rows);
  results[k] = {negentropy(moments), job.lines[k].line.deviation};
}

struct ColumnSums {
  float first;
  float second;
  float fifth_power;
};

// One visit gives the standardised residual, its float32 copy and the sums for its entropy.
static __global__ void replace_segments(Layout layout, Regressions job, ColumnSums* partial) {
  const Segment segment = own_segment(layout);
  if (segment.item >= job.count) return;
  const Pair pair = job.pairs[segment.item];
  const ResidualReader reader(layout, pair, job.lines[segment.item].line);
  const double gain = inverse_deviation(reader.line);
  LaneMoments moments(1);
  CompensatedSum fifth_powers;
  for (std::size_t row = segment.begin + kLaneRows * lane(); row < segment.end; row += kWarpRows) {
    auto* x = reinterpret_cast<double2*>(reader.x + row);
    const auto* y = reinterpret_cast<const double2*>(reader.y + row);
    const double2 x0 = x[0], x1 = x[1], y0 = y[0], y1 = y[1];
    const auto standardised = [&](unsigned offset, double target, double regressor) {
      return row + offset < segment.end ? gain * reader.of(target, regressor) : 0;
    };
    const double2 low = {standardised(0, x0.x, y0.x), standardised(1, x0.y, y0.y)};
    const double2 high = {standardised(2, x1.x, y1.x), standardised(3, x1.y, y1.y)};
    x[0] = low;
    x[1] = high;
    const float4 copy = {static_cast<float>(low.x), static_cast<float>(low.y),
                         static_cast<float>(high.x), static_cast<float>(high.y)};
    *reinterpret_cast<float4*>(layout.rounded_column(pair.first) + row) = copy;
    moments.add(copy);
    const auto fifth = [](float value) { return fabsf(value) * (value * value) * (value * value); };
    fifth_powers.add(fifth(copy.x) + fifth(copy.y) + fifth(copy.z) + fifth(copy.w));
  }
  const TwoSums<float> total = moments.warp_total();
  const float fifth_total = warp_sum(fifth_powers.sum);
  if (lane() == 0) partial[segment.index] = {total.first, total.second, fifth_total};
}

static __global__ void finish_replacing(Layout layout, Regressions job, const ColumnSums* partial,
                                        Line* lines) {
  const std::size_t k = thread_index();
  if (k >= job.count) return;
  const auto [target, regressor] = job.pairs[k];
  const Line line = job.lines[k].line;
  const ColumnSums* own = partial + k * layout.segments;
  double fifth_powers = 0;
  for (unsigned segment = 0; segment < layout.segments; ++segment) {
    fifth_powers += own[segment].fifth_power;
  }
  ColumnSummary& summary = layout.summaries[target];
  summary = {mean_of(own, layout.segments, layout.rows),
             fifth_powers / static_cast<double>(layout.rows),
             regressor == kNoVariable ? 1 : summary.headroom * line.deviation};
  lines[k] = line;
}

}  // namespace paralingam::cuda
