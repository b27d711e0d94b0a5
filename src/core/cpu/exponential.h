#pragma once

#include <array>
#include <cmath>

#include "common/entropy.h"
#include "cpu/simd.h"

namespace paralingam {
namespace {

// Past this |u|, exp(-2|u|) is far below a rounding, and clamping avoids subnormals.
constexpr double kLargestExponentiated = 20;

// For 2^f on [-1/2, 1/2]. It is exactly 1 at 0, so that padding rows are exact.
template <std::size_t Count>
constexpr std::array<double, Count> taylor_terms() {
  std::array<double, Count> terms{1};
  for (std::size_t k = 1; k < Count; ++k) terms[k] = terms[k - 1] * kLog2 / static_cast<double>(k);
  return terms;
}

// `rounded` has the power in its last bits.
template <typename Real>
PARALINGAM_INLINE Vector<Real> times_power_of_two(Vector<Real> value, Vector<Real> rounded) {
  return from_bits<Real>(to_bits<Real>(value) +
                         (to_bits<Real>(rounded) << Simd<Real>::kMantissaBits));
}

// values[k] = 2^(values[k] * rates[k % 2]). All advance in step, to hide the latency of the FMAs.
template <std::size_t Count>
PARALINGAM_INLINE void exponentiate(Doubles (&values)[Count], const double (&rates)[2]) {
  constexpr double kRounder = 0x1.8p52;
  constexpr std::array<double, 13> kTerms = taylor_terms<13>();
  Doubles rounded[Count];
  Doubles fraction[Count];
  PARALINGAM_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    rounded[k] = values[k] * rates[k % 2] + kRounder;
    fraction[k] = values[k] * rates[k % 2] - (rounded[k] - kRounder);
    values[k] = broadcast(kTerms.back());
  }
  PARALINGAM_UNROLL
  for (std::size_t term = kTerms.size() - 1; term > 0; --term) {
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < Count; ++k) {
      values[k] = values[k] * fraction[k] + kTerms[term - 1];
    }
  }
  PARALINGAM_UNROLL
  for (std::size_t k = 0; k < Count; ++k)
    values[k] = times_power_of_two<double>(values[k], rounded[k]);
}

// A product of factors of at least 1, so that a sum of logarithms needs only one.
template <typename Real>
struct LongProduct {
  Vector<Real> product = Real{1} - Vector<Real>{};
  Bits<Real> exponent = {};

  // Must be called before the product can overflow.
  PARALINGAM_INLINE void move_exponent() {
    const Bits<Real> one = to_bits<Real>(broadcast(Real{1}));
    const Bits<Real> excess = (to_bits<Real>(product) - one) >> Simd<Real>::kMantissaBits;
    exponent += excess;
    product = from_bits<Real>(to_bits<Real>(product) - (excess << Simd<Real>::kMantissaBits));
  }

  // Of all the lanes' factors, divided by 2^halvings.
  PARALINGAM_INLINE double logarithm(std::size_t halvings = 0) const {
    double mantissa = 1;
    double doublings = -static_cast<double>(halvings);
    for (std::size_t lane = 0; lane < kLanes<Real>; ++lane) {
      mantissa *= product[lane];
      doublings += static_cast<double>(exponent[lane]);
    }
    return doublings * kLog2 + std::log(mantissa);
  }
};

// Residuals in flight, with two exponentials each. Only AVX-512 has the registers for four.
constexpr std::size_t kAtOnce = kVectorBytes == 64 ? 4 : 2;

}  // namespace
}  // namespace paralingam
