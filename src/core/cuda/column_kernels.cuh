// Kernels that visit every column once: before the first iteration, and after the last.
#pragma once

#include "cuda/layout.cuh"

namespace paralingam::cuda {

struct ColumnStart {
  double factor;
  double first_value;
};

static __global__ void find_largest(Layout layout, unsigned columns, TwoSums<double>* partial) {
  const Segment segment = own_segment(layout);
  if (segment.item >= columns) return;
  const double* x = layout.exact_column(segment.item);
  double largest = 0;
  for (std::size_t row = segment.begin + lane(); row < segment.end; row += kWarp) {
    largest = fmax(largest, fabs(x[row]));
  }
  for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
    largest = fmax(largest, __shfl_xor_sync(kAllLanes, largest, distance));
  }
  if (lane() == 0) partial[segment.index] = {largest, 0};
}

static __global__ void choose_starts(Layout layout, unsigned columns,
                                     const TwoSums<double>* partial, ColumnStart* starts) {
  const std::size_t column = thread_index();
  if (column >= columns) return;
  double largest = 0;
  for (unsigned segment = 0; segment < layout.segments; ++segment) {
    largest = fmax(largest, partial[column * layout.segments + segment].first);
  }
  starts[column] = {unit_factor(largest), layout.exact[column * layout.stride]};
}

static __global__ void shift_columns(Layout layout, unsigned columns, const ColumnStart* starts) {
  const Segment segment = own_segment(layout);
  if (segment.item >= columns) return;
  double* x = layout.exact_column(segment.item);
  const auto [factor, first_value] = starts[segment.item];
  for (std::size_t row = segment.begin + lane(); row < segment.end; row += kWarp) {
    x[row] = x[row] * factor - first_value * factor;
  }
}

static __global__ void sum_powers(Layout layout, unsigned columns, TwoSums<double>* partial) {
  const Segment segment = own_segment(layout);
  if (segment.item >= columns) return;
  const double* x = layout.exact_column(segment.item);
  TwoSums<double> sums = {0, 0};
  for (std::size_t row = segment.begin + lane(); row < segment.end; row += kWarp) {
    const double square = x[row] * x[row];
    sums = {sums.first + square * x[row], sums.second + square * square};
  }
  sums = {warp_sum(sums.first), warp_sum(sums.second)};
  if (lane() == 0) partial[segment.index] = sums;
}

static __global__ void finish_shapes(Layout layout, unsigned columns,
                                     const TwoSums<double>* partial, Shape* shapes) {
  const std::size_t column = thread_index();
  if (column >= columns) return;
  const auto [third, fourth] =
      mean_of(partial + column * layout.segments, layout.segments, layout.rows);
  shapes[column] = {third, fourth};
}

}  // namespace paralingam::cuda
