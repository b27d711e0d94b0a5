#pragma once

#include <array>

#include "cpu/simd.h"
#include "order/entropy.h"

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
  static constexpr std::array<float, 6> kTerms = {1.0F,           0.6931469776F,   0.2402224208F,
                                                  0.05550733744F, 0.009671512688F, 0.001326472725F};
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

// `rounded` is kRounder plus the power, which leaves that in its last bits.
template <typename Real>
PARALINGAM_INLINE Vector<Real> times_power_of_two(Vector<Real> value, Vector<Real> rounded) {
  return from_bits<Real>(to_bits<Real>(value) +
                         (to_bits<Real>(rounded) << Simd<Real>::kMantissaBits));
}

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
  for (std::size_t k = 0; k < Count; ++k)
    values[k] = times_power_of_two<Real>(values[k], rounded[k]);
}

// Residuals in flight, with two exponentials each. Only AVX-512 has the registers for four.
constexpr std::size_t kAtOnce = kVectorBytes == 64 ? 4 : 2;

}  // namespace
}  // namespace paralingam
