// The two moments of the entropy, in float32 and in double from one source.
//
// log cosh u = |u| + log(1 + exp(-2|u|)) - log 2, which cannot overflow. The factors under the
// logarithm are multiplied up, and the product's exponent is moved into an integer after each
// block, so that a column needs one logarithm.
#pragma once

#include <algorithm>

#include "cpu/kernels.h"
#include "cpu/simd.h"

namespace paralingam {
namespace {

// Polynomials for 2^f on [-1/2, 1/2]. Each is exactly 1 at 0, so that padding rows are exact.
// Past kLargestU both exponentials are far below a rounding, and clamping avoids subnormals.
template <typename Real>
struct Exponential;

template <>
struct Exponential<float> {
  static constexpr float kLargestU = 10;
  static constexpr float kRounder = 0x1.8p23F;
  // Minimax, with a relative error of 1.54 roundings.
  static constexpr std::array<float, 6> kTerms = {
      1.0F, 0.6931469776F, 0.2402224208F, 0.05550733744F, 0.009671512688F, 0.001326472725F};
};

template <std::size_t Count>
constexpr std::array<double, Count> taylor_terms() {
  std::array<double, Count> terms{1};
  for (std::size_t k = 1; k < Count; ++k) terms[k] = terms[k - 1] * kLog2 / static_cast<double>(k);
  return terms;
}

template <>
struct Exponential<double> {
  static constexpr double kLargestU = 20;
  static constexpr double kRounder = 0x1.8p52;
  static constexpr std::array<double, 13> kTerms = taylor_terms<13>();
};

// values[k] = 2^(values[k] * rates[k % 2]). All advance in step, to hide the latency of the FMAs.
template <typename Real, std::size_t Count>
PARALINGAM_INLINE void exponentiate(Vector<Real> (&values)[Count], const Real (&rates)[2]) {
  using Terms = Exponential<Real>;
  Vector<Real> rounded[Count];
  Vector<Real> fraction[Count];
  PARALINGAM_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    rounded[k] = values[k] * rates[k % 2] + Terms::kRounder;
    fraction[k] = values[k] * rates[k % 2] - (rounded[k] - Terms::kRounder);
    values[k] = broadcast(Terms::kTerms.back());
  }
  PARALINGAM_UNROLL
  for (std::size_t term = Terms::kTerms.size() - 1; term > 0; --term) {
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < Count; ++k) {
      values[k] = values[k] * fraction[k] + Terms::kTerms[term - 1];
    }
  }
  PARALINGAM_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    const Bits<Real> exponent = to_bits<Real>(rounded[k]) << Simd<Real>::kMantissaBits;
    values[k] = from_bits<Real>(to_bits<Real>(values[k]) + exponent);
  }
}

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

template <Source kSource, typename Real>
PARALINGAM_INLINE std::array<Moments, 2> moments(const Real* x, const Real* y, std::size_t rows,
                                                 Real slope, double gain, const double* upcoming) {
  constexpr std::size_t kResiduals = kSource == Source::kBothResiduals ? 2 : 1;
  // AVX-512 has the registers for eight exponentials at once, the others for four.
  constexpr std::size_t kAtOnce = kVectorBytes == 64 ? 4 : 2;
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
      if constexpr (kSource == Source::kColumn) {
        PARALINGAM_UNROLL
        for (std::size_t k = 0; k < kStep; k += 8) __builtin_prefetch(upcoming + row + k, 0, 2);
      }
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

PARALINGAM_TARGET inline std::array<Moments, 2> screen_pair(const float* x, const float* y,
                                                            std::size_t rows, double c) {
  return moments<Source::kBothResiduals>(x, y, rows, static_cast<float>(c),
                                         1 / std::sqrt(1 - c * c), nullptr);
}

PARALINGAM_TARGET inline Moments screen_column(const float* x, std::size_t rows,
                                               const double* upcoming) {
  return moments<Source::kColumn>(x, x, rows, 0.0F, 1, upcoming)[0];
}

PARALINGAM_TARGET inline Moments exact_moments(const double* x, const double* y, std::size_t rows,
                                               Line line) {
  return moments<Source::kResidual>(x, y, rows, line.slope, inverse_deviation(line), nullptr)[0];
}

}  // namespace
}  // namespace paralingam
