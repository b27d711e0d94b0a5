// Pair tests in float32. Their loops hold no double, which most cards run 64 times slower.
#pragma once

#include "cuda/kernel_error.h"
#include "cuda/layout.cuh"

namespace paralingam::cuda {

// Kahan's sum, so that the bound does not grow with the segment.
struct CompensatedSum {
  float sum = 0;
  float lost = 0;

  __device__ void add(float term) {
    const float corrected = term - lost;
    const float next = sum + corrected;
    lost = (next - sum) - corrected;
    sum = next;
  }
};

// One lane's sums for the moments of gain * t. Rows of zeros add nothing.
class LaneMoments {
 public:
  __device__ explicit LaneMoments(float gain)
      : gain_(gain),
        decay_(gain * static_cast<float>(-2 / kLog2)),
        spread_(gain * gain * static_cast<float>(-0.5 / kLog2)) {}

  __device__ void add(float4 t) {
    const float terms[4] = {t.x, t.y, t.z, t.w};
    float product = 1;
    float gauss = 0;
    for (const float term : terms) {
      product = fmaf(product, exp2f(fabsf(term) * decay_), product);
      gauss = fmaf(term, exp2f(term * term * spread_), gauss);
    }
    const float magnitude = (fabsf(t.x) + fabsf(t.y)) + (fabsf(t.z) + fabsf(t.w));
    log_cosh_.add(fmaf(gain_, magnitude, (__log2f(product) - 4) * static_cast<float>(kLog2)));
    gauss_.add(gain_ * gauss);
  }

  __device__ TwoSums<float> warp_total() const {
    return {warp_sum(log_cosh_.sum), warp_sum(gauss_.sum)};
  }

 private:
  float gain_;
  float decay_;
  float spread_;
  CompensatedSum log_cosh_;
  CompensatedSum gauss_;
};

// One lane's sums for x on y in the direct screen.
class DirectScreen {
 public:
  __device__ explicit DirectScreen(double c)
      : slope_(static_cast<float>(c)), moments_(1 / sqrtf(static_cast<float>(1 - c * c))) {}

  __device__ void add(float4 x, float4 y) {
    moments_.add({fmaf(-slope_, y.x, x.x), fmaf(-slope_, y.y, x.y), fmaf(-slope_, y.z, x.z),
                  fmaf(-slope_, y.w, x.w)});
  }

  __device__ TwoSums<float> warp_total() const { return moments_.warp_total(); }

 private:
  float slope_;
  LaneMoments moments_;
};

// The same in the difference screen.
class DifferenceScreen {
 public:
  __device__ explicit DifferenceScreen(double c) : step_(c) {}

  __device__ void add(float4 x, float4 y) {
    const float targets[4] = {x.x, x.y, x.z, x.w};
    const float regressors[4] = {y.x, y.y, y.z, y.w};
    float log_cosh = 0;
    float gauss = 0;
    for (int k = 0; k < 4; ++k) {
      const float d = step_.stretch * targets[k] - step_.slope * regressors[k];
      const float middle = targets[k] + kUnit / 2 * d;
      const float square = middle * middle;
      const float decay = exp2f(fabsf(middle) * static_cast<float>(-2 / kLog2));
      const float tanh = copysignf(__fdividef(1 - decay, 1 + decay), middle);
      const float bell = exp2f(square * static_cast<float>(-0.5 / kLog2));
      // The first two terms of the series in order/screening.h.
      const float first = d * tanh;
      log_cosh += first * (first * first + (0.5F - d * d));
      gauss += d * bell * ((1.0F - square) - d * d * ((square - 3.0F) * (square - 3.0F) - 6.0F));
    }
    log_cosh_.add(log_cosh);
    gauss_.add(gauss);
  }

  __device__ TwoSums<float> warp_total() const {
    return {2 * kUnit * warp_sum(log_cosh_.sum), kUnit * warp_sum(gauss_.sum)};
  }

 private:
  static constexpr auto kUnit = static_cast<float>(kStepUnit);

  Step step_;
  CompensatedSum log_cosh_;
  CompensatedSum gauss_;
};

// Rows [begin, end) of a pair, for a whole warp, and where their sums go. 4 divides `begin`.
struct PairRows {
  Pair pair;
  std::size_t begin;
  std::size_t end;
  TwoSums<float>* forward;
  TwoSums<float>* backward;
};

template <typename LaneScreen>
__device__ void run_screen(const Layout& layout, const PairRows& rows, LaneScreen forward) {
  const auto* x = reinterpret_cast<const float4*>(layout.rounded_column(rows.pair.first));
  const auto* y = reinterpret_cast<const float4*>(layout.rounded_column(rows.pair.second));
  LaneScreen backward = forward;
  const auto quads = static_cast<unsigned>(divide_up(rows.end, 4));
#pragma unroll 2
  for (auto quad = static_cast<unsigned>(rows.begin / 4) + lane(); quad < quads; quad += kWarp) {
    const float4 first = x[quad];
    const float4 second = y[quad];
    forward.add(first, second);
    backward.add(second, first);
  }
  const TwoSums<float> forward_total = forward.warp_total();
  const TwoSums<float> backward_total = backward.warp_total();
  if (lane() != 0) return;
  *rows.forward = forward_total;
  *rows.backward = backward_total;
}

// Leaves the sums unwritten if the pair cannot be screened.
__device__ inline void screen_rows(const Layout& layout, const PairRows& rows) {
  const auto [i, j] = rows.pair;
  const double c = layout.correlations[triangle_index(i, j)];
  const Screen screen = choose_screen(c, layout.summaries[i], layout.summaries[j]);
  if (screen == Screen::kDirect) run_screen(layout, rows, DirectScreen(c));
  if (screen == Screen::kDifference) run_screen(layout, rows, DifferenceScreen(c));
}

__device__ inline Estimate statistic_of(const Layout& layout, Pair pair,
                                        const TwoSums<float>* forward,
                                        const TwoSums<float>* backward, unsigned parts) {
  const double c = layout.correlations[triangle_index(pair.first, pair.second)];
  const ColumnSummary x = layout.summaries[pair.first];
  const ColumnSummary y = layout.summaries[pair.second];
  if (choose_screen(c, x, y) == Screen::kNone) return {0, kUnbounded};
  return screened_pair(c, x, y, mean_of(forward, parts, layout.rows),
                       mean_of(backward, parts, layout.rows),
                       {{kCudaKernelError, kCudaKernelError}});
}

// `partial` holds all forward sums, then all backward ones.
static __global__ void screen_segments(Layout layout, const Pair* pairs, unsigned count,
                                       TwoSums<float>* partial) {
  const Segment segment = own_segment(layout);
  if (segment.item >= count) return;
  screen_rows(layout, {pairs[segment.item], segment.begin, segment.end, partial + segment.index,
                       partial + std::size_t{count} * layout.segments + segment.index});
}

static __global__ void finish_screens(Layout layout, const Pair* pairs, unsigned count,
                                      const TwoSums<float>* partial, Estimate* statistics) {
  const std::size_t k = thread_index();
  if (k >= count) return;
  statistics[k] = statistic_of(layout, pairs[k], partial + k * layout.segments,
                               partial + (count + k) * layout.segments, layout.segments);
}

}  // namespace paralingam::cuda
