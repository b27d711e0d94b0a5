// The float32 screens of order/screening.h, for vectors too short to hold a table.
#pragma once

#include <algorithm>

#include "cpu/exponential.h"
#include "cpu/kernels.h"
#include "cpu/moment_kernels.h"

namespace paralingam {
namespace {

using Floats = Vector<float>;

// What the float32 kernels' own arithmetic adds to a moment, in roundings, for a unit variance.
//   log cosh: 6 from summing |u| four at a time, 4 sums to a block; 2 from each factor of the
//     product; and half of the exponential's error, which is 1.6 from the polynomial, 3 from
//     evaluating it and 1 from its argument.
//   u exp(-u^2 / 2), which is under 0.61: 7 from the sum and 4.6 from the exponential, both
//     relative, and 3 from the argument.
constexpr KernelError kKernelError = {{11 * kFloatRounding, 11 * kFloatRounding}};

PARALINGAM_TARGET inline std::array<Moments, 2> screen_directly(FloatPair pair, std::size_t rows,
                                                                double c, FloatPair upcoming) {
  const auto [x, y] = pair;
  return moments<Source::kBothResiduals>(x, y, rows, static_cast<float>(c),
                                         1 / std::sqrt(1 - c * c), upcoming);
}

PARALINGAM_TARGET inline ColumnSummary summarize_column(const float* x, std::size_t rows,
                                                        double share, Upcoming upcoming) {
  Doubles fifth_powers = {};
  for (std::size_t row = 0; row < rows; row += kRowStep) {
    Vector<float> sum = {};
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kRowStep; k += kLanes<float>) {
      const Vector<float> size = magnitude<float>(load(x + row + k));
      sum += size * (size * size) * (size * size);
    }
    fifth_powers += in_double(sum);
  }
  return {moments<Source::kColumn>(x, x, rows, 0.0F, 1, upcoming)[0],
          total(fifth_powers) / static_cast<double>(rows), share};
}

// Past this, tanh is within 4 roundings of 1, and the other derivatives have vanished.
constexpr float kLargestMiddle = 8;

// A minimax rational function, within 2.2 roundings. Evaluating it adds at most 12.
PARALINGAM_INLINE Floats rational_tanh(Floats m, Floats s) {
  const Floats above = ((46.6625733F * s + 12124.7803F) * s + 532781.942F) * s + 4125729.82F;
  const Floats below = (((s + 977.910954F) * s + 98043.0416F) * s + 1908016.42F) * s + 4125732.46F;
  return m * above / below;
}

constexpr double kBellUnit = 0.009570105737;

// exp(-s / 2) in units of kBellUnit, by a minimax polynomial within 43.6 roundings. Evaluating it
// adds at most 10. This moment weighs little in the entropy, so it can be the rougher one.
PARALINGAM_INLINE Floats bell(Floats s) {
  constexpr auto kRate = static_cast<float>(-0.5 / kLog2);
  const Floats rounded = s * kRate + Exponential<float>::kRounder;
  const Floats f = s * kRate - (rounded - Exponential<float>::kRounder);
  const Floats power = (((f + 5.84297324F) * f + 25.1039492F) * f + 72.4257216F) * f + 104.491976F;
  return times_power_of_two<float>(power, rounded);
}

PARALINGAM_TARGET inline std::array<Moments, 2> screen_differences(FloatPair pair, std::size_t rows,
                                                                   double c, FloatPair upcoming) {
  const auto [x, y] = pair;
  // Residuals in flight. The spills of eight cost less than the waiting of fewer.
  constexpr std::size_t kCount = 8;
  constexpr std::size_t kStep = kCount / 2 * kLanes<float>;
  constexpr std::size_t kBlock = 16 * kLanes<float>;
  const Step step(c);
  // GCC makes single instructions of the clamps only if it cannot see their limits.
  const volatile float limit = kLargestMiddle;
  const Floats largest = broadcast<float>(limit);
  const Floats smallest = -largest;
  const std::size_t padded_rows = round_up(rows, kStep);

  Doubles log_cosh[2] = {};
  Doubles gauss[2] = {};
  for (std::size_t block = 0; block < padded_rows; block += kBlock) {
    const std::size_t block_end = std::min(block + kBlock, padded_rows);
    Floats block_log_cosh[2] = {};
    Floats block_gauss[2] = {};
    for (std::size_t row = block; row < block_end; row += kStep) {
      upcoming.fetch(row, kStep);
      Floats d[kCount];
      Floats m[kCount];
      Floats s[kCount];
      Floats t[kCount];
      Floats b[kCount];
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kCount; ++k) {
        const std::size_t offset = row + k / 2 * kLanes<float>;
        const Floats target = load((k % 2 == 0 ? x : y) + offset);
        d[k] = step.stretch * target - step.slope * load((k % 2 == 0 ? y : x) + offset);
        m[k] = target + static_cast<float>(kStepUnit / 2) * d[k];
        m[k] = m[k] < largest ? m[k] : largest;
        m[k] = m[k] > smallest ? m[k] : smallest;
        s[k] = m[k] * m[k];
      }
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kCount; ++k) t[k] = rational_tanh(m[k], s[k]);
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kCount; ++k) b[k] = bell(s[k]);
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kCount; ++k) {
        add_log_cosh_step(d[k], t[k], block_log_cosh[k % 2]);
        add_gauss_step(d[k], s[k], b[k], block_gauss[k % 2]);
      }
    }
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < 2; ++k) {
      log_cosh[k] += in_double(block_log_cosh[k]);
      gauss[k] += in_double(block_gauss[k]);
    }
  }
  const double unit = kStepUnit / static_cast<double>(rows);
  return {Moments{2 * unit * total(log_cosh[0]), kBellUnit * unit * total(gauss[0])},
          Moments{2 * unit * total(log_cosh[1]), kBellUnit * unit * total(gauss[1])}};
}

}  // namespace
}  // namespace paralingam
