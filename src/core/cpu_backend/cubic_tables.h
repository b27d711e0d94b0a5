// The entropy's integrands and their slopes as cubics in |u|, one for each of 32 intervals.
#pragma once

#include <array>
#include <cstddef>

#include "order/screening.h"

namespace paralingam {

constexpr std::size_t kIntervals = 32;
// For the integrands, interval k is centred on k / kIntervalsPerUnit.
constexpr float kIntervalsPerUnit = 5;
constexpr float kLargestTabled = 6.29F;

// The slopes bend most near 0, and their errors decide how many tests a close contest takes. So
// their intervals widen: eight to each doubling of |u| + kSlopeOffset. The five bits of that float
// from kSlopeIndexShift up number them.
constexpr float kSlopeOffset = 0.5F;
constexpr int kSlopeIndexShift = 20;
constexpr float kLargestSloped = 7.49F;

// By power of |u|, then by interval.
using CubicTable = std::array<std::array<float, kIntervals>, 4>;

struct alignas(64) CubicTables {
  // Their last interval holds their asymptotes, and has no end.
  CubicTable log_cosh;
  CubicTable bell;
  // Their cubic terms are tripled: see cubic_mean() in lookup_kernels.h.
  CubicTable tanh;
  CubicTable gauss_slope;
};

const CubicTables& cubic_tables();

// Over a width of 0.2, a cubic through Chebyshev's points is off by 8.8 roundings times the fourth
// derivative, and its second derivative by 0.0042 times that. With a unit variance, at most 1 row
// in 37 is past 6.1. In roundings, where each cubic's share includes evaluating it and is checked
// by a test:
//   log cosh, whose mean is under 0.44: 18 from the cubic, or 85 past 6.1; 7 relative ones from the
//     sums; and 2 from the gain.
//   u exp(-u^2 / 2), which is under 0.61: 27 from the cubic; 7 relative ones; and 2 from the gain.
//   tanh: 18 from the cubic.
//   (1 - u^2) exp(-u^2 / 2): 160 from the cubic.
constexpr KernelError kTabledKernelError = {
    {26 * kFloatRounding, 34 * kFloatRounding}, {18, 160}, {0.008, 0.04}};

}  // namespace paralingam
