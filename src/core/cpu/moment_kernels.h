// The two moments of the entropy, in float32 and in double from one source.
//
// log cosh u = |u| + log(1 + exp(-2|u|)) - log 2, which cannot overflow. The factors under the
// logarithm are multiplied up, and the product's exponent is moved into an integer after each
// block, so that a column needs one logarithm.
#pragma once

#include <algorithm>

#include "cpu/exponential.h"
#include "cpu/kernels.h"

namespace paralingam {
namespace {

template <typename Real>
struct Sums {
  Vector<Real> magnitude;
  Vector<Real> gauss;
};

// The moments of gain * t for one residual t. The gain enters only the exponents and the totals.
template <typename Real>
struct Accumulator {
  Sums<Real> step;
  Sums<Real> block;
  Sums<double> column;
  Vector<Real> product;
  Bits<Real> exponent;

  PARALINGAM_INLINE void end_step() {
    block.magnitude += step.magnitude;
    block.gauss += step.gauss;
  }

  PARALINGAM_INLINE void end_block() {
    column.magnitude += in_double(block.magnitude);
    column.gauss += in_double(block.gauss);
    block = Sums<Real>{};
    const Bits<Real> one = to_bits<Real>(broadcast(Real{1}));
    const Bits<Real> excess = (to_bits<Real>(product) - one) >> Simd<Real>::kMantissaBits;
    exponent += excess;
    product = from_bits<Real>(to_bits<Real>(product) - (excess << Simd<Real>::kMantissaBits));
  }

  PARALINGAM_INLINE Moments finish(std::size_t rows, std::size_t padded_rows, double gain) const {
    double mantissa = 1;
    double doublings = -static_cast<double>(padded_rows);
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      mantissa *= product[lane];
      doublings += static_cast<double>(exponent[lane]);
    }
    const auto n = static_cast<double>(rows);
    return {(gain * total(column.magnitude) + doublings * kLog2 + std::log(mantissa)) / n,
            gain * total(column.gauss) / n};
  }
};

enum class Source { kColumn, kResidual, kBothResiduals };

template <Source kSource, typename Real>
PARALINGAM_INLINE Vector<Real> residual(const Real* x, const Real* y, Real slope, bool reversed) {
  if constexpr (kSource == Source::kColumn) return load(x);
  return reversed ? load(y) - slope * load(x) : load(x) - slope * load(y);
}

template <Source kSource, typename Real, typename Next>
PARALINGAM_INLINE std::array<Moments, 2> moments(const Real* x, const Real* y, std::size_t rows,
                                                 Real slope, double gain, Next upcoming) {
  constexpr std::size_t kResiduals = kSource == Source::kBothResiduals ? 2 : 1;
  constexpr std::size_t kStep = 4 * kLanes<Real>;
  constexpr std::size_t kBlock = 4 * kStep;
  const Real rates[2] = {static_cast<Real>(-2 * gain / kLog2),
                         static_cast<Real>(-gain * gain / (2 * kLog2))};
  const Vector<Real> largest = broadcast(static_cast<Real>(Exponential<Real>::kLargestU / gain));
  const std::size_t padded_rows = round_up(rows, kStep);

  Accumulator<Real> sums[kResiduals] = {};
  PARALINGAM_UNROLL
  for (Accumulator<Real>& sum : sums) sum.product = broadcast(Real{1});
  for (std::size_t block = 0; block < padded_rows; block += kBlock) {
    const std::size_t block_end = std::min(block + kBlock, padded_rows);
    for (std::size_t row = block; row < block_end; row += kStep) {
      if constexpr (sizeof(Real) == sizeof(float)) upcoming.fetch(row, kStep);
      PARALINGAM_UNROLL
      for (std::size_t first = 0; first < 4 * kResiduals; first += kAtOnce) {
        Vector<Real> t[kAtOnce];
        Vector<Real> powers[2 * kAtOnce];
        PARALINGAM_UNROLL
        for (std::size_t k = 0; k < kAtOnce; ++k) {
          const std::size_t offset = row + (first + k) / kResiduals * kLanes<Real>;
          t[k] = residual<kSource>(x + offset, y + offset, slope, k % kResiduals == 1);
          const Vector<Real> size = magnitude<Real>(t[k]);
          Sums<Real>& step = sums[k % kResiduals].step;
          step.magnitude = first + k < kResiduals ? size : step.magnitude + size;
          powers[2 * k] = size < largest ? size : largest;
          powers[2 * k + 1] = powers[2 * k] * powers[2 * k];
        }
        exponentiate<Real>(powers, rates);
        PARALINGAM_UNROLL
        for (std::size_t k = 0; k < kAtOnce; ++k) {
          Accumulator<Real>& sum = sums[k % kResiduals];
          sum.product += sum.product * powers[2 * k];
          const Vector<Real> gauss = t[k] * powers[2 * k + 1];
          sum.step.gauss = first + k < kResiduals ? gauss : sum.step.gauss + gauss;
        }
      }
      PARALINGAM_UNROLL
      for (Accumulator<Real>& sum : sums) sum.end_step();
    }
    PARALINGAM_UNROLL
    for (Accumulator<Real>& sum : sums) sum.end_block();
  }
  std::array<Moments, 2> result{};
  PARALINGAM_UNROLL
  for (std::size_t k = 0; k < kResiduals; ++k) result[k] = sums[k].finish(rows, padded_rows, gain);
  return result;
}

PARALINGAM_TARGET inline Moments exact_moments(const double* x, const double* y, std::size_t rows,
                                               Line line) {
  return moments<Source::kResidual>(x, y, rows, line.slope, inverse_deviation(line),
                                    Upcoming(x))[0];
}

}  // namespace
}  // namespace paralingam
