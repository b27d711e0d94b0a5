// Products of many columns with many, in double. Kernels says what each gives. A tile of results
// stays in registers, and the rows go in chunks so that one side stays in the first-level cache.
#pragma once

#include <algorithm>

#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

// The sums, and the operands of one side, fill the registers.
constexpr std::size_t kTileWidth = 4;
constexpr std::size_t kCrossHeight = kVectorBytes == 64 ? 6 : 3;
constexpr std::size_t kCrossChunk = 512;

// Halving the vector at each step is shorter than adding its lanes in turn.
template <std::size_t Bytes, typename Packed>
PARALINGAM_INLINE double folded(Packed vector) {
  if constexpr (Bytes == 2 * sizeof(double)) {
    return vector[0] + vector[1];
  } else {
    typename Simd<double, Bytes / 2>::Vector halves[2];
    std::memcpy(halves, &vector, Bytes);
    return folded<Bytes / 2>(halves[0] + halves[1]);
  }
}

template <std::size_t Height, std::size_t Width>
PARALINGAM_INLINE void add_cross_tile(const double* const* left, const double* const* right,
                                      RowRange rows, double* sums, std::size_t stride) {
  Doubles tile[Height][Width] = {};
  for (std::size_t row = rows.begin; row < rows.end; row += kDoubles) {
    Doubles values[Height];
    PARALINGAM_UNROLL
    for (std::size_t a = 0; a < Height; ++a) values[a] = load(left[a] + row);
    PARALINGAM_UNROLL
    for (std::size_t b = 0; b < Width; ++b) {
      const Doubles other = load(right[b] + row);
      PARALINGAM_UNROLL
      for (std::size_t a = 0; a < Height; ++a) tile[a][b] += values[a] * other;
    }
  }
  PARALINGAM_UNROLL
  for (std::size_t a = 0; a < Height; ++a) {
    PARALINGAM_UNROLL
    for (std::size_t b = 0; b < Width; ++b)
      sums[a * stride + b] += folded<kVectorBytes>(tile[a][b]);
  }
}

template <std::size_t Height>
PARALINGAM_TARGET void add_cross_strips(ColumnList left, ColumnList right, RowRange rows,
                                        double* sums, std::size_t stride) {
  for (; left.count >= Height; left = left.from(Height), sums += Height * stride) {
    std::size_t b = 0;
    for (; b + kTileWidth <= right.count; b += kTileWidth) {
      add_cross_tile<Height, kTileWidth>(left.columns, right.columns + b, rows, sums + b, stride);
    }
    for (; b < right.count; ++b) {
      add_cross_tile<Height, 1>(left.columns, right.columns + b, rows, sums + b, stride);
    }
  }
  if constexpr (Height > 1) {
    add_cross_strips<(Height == 6 ? 4 : (Height + 1) / 2)>(left, right, rows, sums, stride);
  }
}

PARALINGAM_TARGET inline void add_cross_products(ColumnList left, ColumnList right, RowRange rows,
                                                 double* sums, std::size_t stride) {
  // A chunk of so many columns stays in the second-level cache.
  constexpr std::size_t kPanel = 64;
  for (std::size_t row = rows.begin; row < rows.end; row += kCrossChunk) {
    for (std::size_t b = 0; b < right.count; b += kPanel) {
      add_cross_strips<kCrossHeight>(left, {right.columns + b, std::min(kPanel, right.count - b)},
                                     {row, std::min(row + kCrossChunk, rows.end)}, sums + b,
                                     stride);
    }
  }
}

constexpr std::size_t kTargetsAtOnce = kVectorBytes == 64 ? 6 : 3;

template <std::size_t Targets, std::size_t Vectors>
PARALINGAM_INLINE void subtract_tile(double* const* targets, ColumnList sources,
                                     const double* weights, std::size_t stride, std::size_t row) {
  Doubles tile[Targets][Vectors];
  PARALINGAM_UNROLL
  for (std::size_t j = 0; j < Targets; ++j) {
    PARALINGAM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) tile[j][v] = load(targets[j] + row + v * kDoubles);
  }
  for (std::size_t k = 0; k < sources.count; ++k) {
    Doubles weight[Targets];
    PARALINGAM_UNROLL
    for (std::size_t j = 0; j < Targets; ++j) weight[j] = broadcast(weights[j * stride + k]);
    PARALINGAM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      const Doubles source = load(sources.columns[k] + row + v * kDoubles);
      PARALINGAM_UNROLL
      for (std::size_t j = 0; j < Targets; ++j) tile[j][v] -= weight[j] * source;
    }
  }
  PARALINGAM_UNROLL
  for (std::size_t j = 0; j < Targets; ++j) {
    PARALINGAM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) store(targets[j] + row + v * kDoubles, tile[j][v]);
  }
}

template <std::size_t Targets>
PARALINGAM_TARGET void subtract_strips(double* const* targets, std::size_t count,
                                       ColumnList sources, const double* weights,
                                       std::size_t stride, RowRange rows) {
  for (; count >= Targets; count -= Targets, targets += Targets, weights += Targets * stride) {
    std::size_t row = rows.begin;
    for (; row + kTileWidth * kDoubles <= rows.end; row += kTileWidth * kDoubles) {
      subtract_tile<Targets, kTileWidth>(targets, sources, weights, stride, row);
    }
    for (; row < rows.end; row += kDoubles) {
      subtract_tile<Targets, 1>(targets, sources, weights, stride, row);
    }
  }
  if constexpr (Targets > 1) {
    subtract_strips<(Targets == 6 ? 4 : (Targets + 1) / 2)>(targets, count, sources, weights,
                                                            stride, rows);
  }
}

PARALINGAM_TARGET inline void subtract_products(double* const* targets, std::size_t count,
                                                ColumnList sources, const double* weights,
                                                std::size_t stride, RowRange rows) {
  constexpr std::size_t kPanel = 64;
  for (std::size_t row = rows.begin; row < rows.end; row += kCrossChunk) {
    for (std::size_t k = 0; k < sources.count; k += kPanel) {
      subtract_strips<kTargetsAtOnce>(
          targets, count, {sources.columns + k, std::min(kPanel, sources.count - k)}, weights + k,
          stride, {row, std::min(row + kCrossChunk, rows.end)});
    }
  }
}

}  // namespace
}  // namespace paralingam
