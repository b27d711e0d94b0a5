// The two moments of the entropy, in double. log cosh u = |u| + log(1 + exp(-2|u|)) - log 2, which
// cannot overflow.
#pragma once

#include <algorithm>

#include "cpu/exponential.h"
#include "cpu/kernels.h"

namespace paralingam {
namespace {

struct MomentSums {
  Doubles magnitude;
  Doubles gauss;

  PARALINGAM_INLINE void add(MomentSums part) {
    magnitude += part.magnitude;
    gauss += part.gauss;
  }
};

// The gain enters only the exponents and the totals.
PARALINGAM_TARGET inline Moments exact_moments(const double* x, const double* y, std::size_t rows,
                                               Line line) {
  constexpr std::size_t kStep = 4 * kLanes<double>;
  constexpr std::size_t kBlock = 4 * kStep;
  const double gain = inverse_deviation(line);
  const double rates[2] = {-2 * gain / kLog2, -gain * gain / (2 * kLog2)};
  const Doubles largest = broadcast(kLargestExponentiated / gain);
  const std::size_t padded_rows = round_up(rows, kStep);

  LongProduct<double> factors;
  MomentSums column = {};
  for (std::size_t first = 0; first < padded_rows; first += kBlock) {
    MomentSums block = {};
    for (std::size_t row = first; row < std::min(first + kBlock, padded_rows); row += kStep) {
      MomentSums step = {};
      PARALINGAM_UNROLL
      for (std::size_t part = 0; part < kStep; part += kAtOnce * kLanes<double>) {
        Doubles t[kAtOnce];
        Doubles powers[2 * kAtOnce];
        PARALINGAM_UNROLL
        for (std::size_t k = 0; k < kAtOnce; ++k) {
          const std::size_t offset = row + part + k * kLanes<double>;
          t[k] = load(x + offset) - line.slope * load(y + offset);
          const Doubles size = magnitude<double>(t[k]);
          step.magnitude = part + k == 0 ? size : step.magnitude + size;
          powers[2 * k] = size < largest ? size : largest;
          powers[2 * k + 1] = powers[2 * k] * powers[2 * k];
        }
        exponentiate(powers, rates);
        PARALINGAM_UNROLL
        for (std::size_t k = 0; k < kAtOnce; ++k) {
          factors.product += factors.product * powers[2 * k];
          const Doubles gauss = t[k] * powers[2 * k + 1];
          step.gauss = part + k == 0 ? gauss : step.gauss + gauss;
        }
      }
      block.add(step);
    }
    column.add(block);
    factors.move_exponent();
  }
  const auto n = static_cast<double>(rows);
  return {(gain * total(column.magnitude) + factors.logarithm(padded_rows)) / n,
          gain * total(column.gauss) / n};
}

}  // namespace
}  // namespace paralingam
