#pragma once

#include "cuda/regression_kernels.cuh"

namespace paralingam::cuda {

constexpr unsigned kTile = 32;
constexpr unsigned kTileCells = kTile * kTile;

// The products of up to kTile variables with those same ones and all that follow them, in
// `tiles` tiles, each cut into `splits` ranges of rows.
struct Strip {
  const Variable* variables;
  unsigned height;
  unsigned width;
  unsigned tiles;
  unsigned splits;
  std::size_t split_rows;
};

// One block for each split of each tile, and one thread for four of its cells.
static __global__ void multiply_tiles(Layout layout, Strip strip, double* partial) {
  // The extra column keeps a warp's reads out of each other's memory banks.
  __shared__ double left[kTile][kTile + 1];
  __shared__ double right[kTile][kTile + 1];
  constexpr unsigned kWarps = kBlock / kWarp;
  const unsigned first_right = blockIdx.x / strip.splits * kTile;
  const std::size_t begin = blockIdx.x % strip.splits * strip.split_rows;
  const std::size_t end = least(begin + strip.split_rows, layout.rows);
  const unsigned warp = threadIdx.x / kWarp;

  double sums[kTile / kWarps] = {};
  for (std::size_t chunk = begin; chunk < end; chunk += kTile) {
    const std::size_t row = chunk + lane();
    const auto value = [&](unsigned position, unsigned limit) {
      return position < limit && row < end ? layout.exact_column(strip.variables[position])[row]
                                           : 0;
    };
    for (unsigned k = warp; k < kTile; k += kWarps) {
      left[k][lane()] = value(k, strip.height);
      right[k][lane()] = value(first_right + k, strip.width);
    }
    __syncthreads();
    for (unsigned k = 0; k < kTile / kWarps; ++k) {
      double sum = 0;
      for (unsigned i = 0; i < kTile; ++i) sum += left[warp + k * kWarps][i] * right[lane()][i];
      sums[k] += sum;
    }
    __syncthreads();
  }
  for (unsigned k = 0; k < kTile / kWarps; ++k) {
    partial[std::size_t{blockIdx.x} * kTileCells + std::size_t{warp + k * kWarps} * kTile +
            lane()] = sums[k];
  }
}

static __global__ void finish_correlations(Layout layout, Strip strip, const double* partial) {
  const std::size_t tile = thread_index() / kTileCells;
  const std::size_t cell = thread_index() % kTileCells;
  const std::size_t a = cell / kTile;
  const std::size_t b = tile * kTile + cell % kTile;
  if (a >= strip.height || b >= strip.width || a >= b) return;
  double sum = 0;
  for (unsigned split = 0; split < strip.splits; ++split) {
    sum += partial[(tile * strip.splits + split) * kTileCells + cell];
  }
  layout.correlations[triangle_index(strip.variables[a], strip.variables[b])] =
      sum / static_cast<double>(layout.rows);
}

// The paper's update, with one block for each row of the triangle.
static __global__ void update_correlations(Layout layout, Regressions job) {
  const Variable i = job.pairs[blockIdx.x].first;
  const Line own = job.lines[blockIdx.x].line;
  for (unsigned k = threadIdx.x; k < blockIdx.x; k += kBlock) {
    const Line other = job.lines[k].line;
    const double deviations = own.deviation * other.deviation;
    double& c = layout.correlations[triangle_index(i, job.pairs[k].first)];
    c = deviations > 0 ? (c - own.slope * other.slope) / deviations : 0;
  }
}

}  // namespace paralingam::cuda
