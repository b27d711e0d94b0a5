// How the residuals lie on the device, and how warps share them out.
//
// A warp takes one segment of the rows of one item (a pair or a column) and writes partial sums.
// A second kernel adds them in order. So the card fills for many short columns and for few long
// ones alike, and no sum depends on scheduling.
#pragma once

#include "cuda/runtime.cuh"
#include "order/backend.h"
#include "order/screening.h"

namespace paralingam::cuda {

// A lane loads four rows at once.
constexpr std::size_t kLaneRows = 4;
constexpr std::size_t kWarpRows = kLaneRows * kWarp;

struct Layout {
  std::size_t rows;
  // Between columns. Rows past the last are zero, up to a multiple of four.
  std::size_t stride;
  std::size_t segment_rows;
  unsigned segments;
  double* exact;
  float* rounded;
  ColumnSummary* summaries;
  double* correlations;

  __device__ double* exact_column(Variable variable) const { return exact + variable * stride; }
  __device__ float* rounded_column(Variable variable) const { return rounded + variable * stride; }
};

__device__ inline std::size_t thread_index() {
  return static_cast<std::size_t>(blockIdx.x) * kBlock + threadIdx.x;
}

__device__ inline unsigned lane() { return threadIdx.x % kWarp; }

__device__ inline std::size_t least(std::size_t a, std::size_t b) { return a < b ? a : b; }

struct Segment {
  // Where this warp's partial sums go.
  unsigned index;
  unsigned item;
  std::size_t begin;
  std::size_t end;
};

__device__ inline Segment own_segment(const Layout& layout) {
  const unsigned index = blockIdx.x * (kBlock / kWarp) + threadIdx.x / kWarp;
  const std::size_t begin = index % layout.segments * layout.segment_rows;
  return {index, index / layout.segments, begin, least(begin + layout.segment_rows, layout.rows)};
}

constexpr unsigned kAllLanes = 0xffffffff;

template <typename Real>
__device__ Real warp_sum(Real value) {
  for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, distance);
  }
  return value;
}

// Two partial sums, such as those of the entropy's moments.
template <typename Real>
struct TwoSums {
  Real first;
  Real second;
};

// Adds `count` partial sums in order, and divides by the rows.
template <typename Sums>
__device__ Moments mean_of(const Sums* partial, unsigned count, std::size_t rows) {
  Moments sum = {0, 0};
  for (unsigned k = 0; k < count; ++k) {
    sum.log_cosh += partial[k].first;
    sum.gauss += partial[k].second;
  }
  const double per_row = 1 / static_cast<double>(rows);
  return {sum.log_cosh * per_row, sum.gauss * per_row};
}

}  // namespace paralingam::cuda
