// The float32 screens of order/screening.h, for vectors too short to hold a table.
//
// With a unit variance, an error of a (1 + u^2) has a mean of 2 a. So the approximations are
// minimax with that weight, which lets them be rougher where rows are few.
#pragma once

#include <algorithm>

#include "cpu/exponential.h"
#include "cpu_backend/column_kernels.h"

namespace paralingam {
namespace {

using Floats = Vector<float>;

// In roundings:
//   log cosh: 9 from the polynomial, 6 from evaluating it, and 2 from the product and the sums.
//   u exp(-u^2 / 2), which is under 0.61: 54 from bell() and 16 from the sum, both relative; 3 from
//     the argument; and 1 from the clamp.
//   tanh: a root mean square of 7 from the rational function, and 12 from evaluating it.
constexpr KernelError kKernelError = {{17 * kFloatRounding, 47 * kFloatRounding}, {19, 55}};
// Leaving out the third derivative is an error of its greatest size.
constexpr KernelError kRoughKernelError = {kKernelError.moment, {19, 1270}, {0, 3}};

// Rows that are summed in float32.
constexpr std::size_t kFloatBlock = 16 * kLanes<float>;
// Vectors of residuals that advance together, to hide the latency of the multiply-adds.
constexpr std::size_t kInFlight = 4;
constexpr std::size_t kPairStep = kInFlight / 2 * kLanes<float>;

enum class Bell { kFine, kRough };

template <Bell kBell>
constexpr double kBellUnit = kBell == Bell::kFine ? 0.009570105737 : 0.05517171173;
constexpr double kBellRate = -0.5 / kLog2;

// 2^(rate s) in units of kBellUnit, by a polynomial within 43.6 roundings, or the rough one within
// 1255. Evaluating it adds at most 10. This moment weighs little in the entropy.
template <Bell kBell>
PARALINGAM_INLINE Floats bell(Floats s, float rate) {
  constexpr float kRounder = 0x1.8p23F;
  const Floats rounded = s * rate + kRounder;
  const Floats f = s * rate - (rounded - kRounder);
  const Floats power =
      kBell == Bell::kFine
          ? (((f + 5.84297324F) * f + 25.1039492F) * f + 72.4257216F) * f + 104.491976F
          : ((f + 4.39738447F) * f + 12.5655153F) * f + 18.1239268F;
  return times_power_of_two<float>(power, rounded);
}

// The moments of u = gain * t. The gain enters only the coefficients and the totals.
// Past kLargestCoshed, log cosh u goes on with a slope of 1.
class DirectSums {
 public:
  static constexpr double kLargestCoshed = 5.5;

  struct Terms {
    PARALINGAM_INLINE explicit Terms(double gain)
        : largest(broadcast(static_cast<float>(kLargestCoshed / gain))),
          rate(static_cast<float>(kBellRate * gain * gain)) {
      constexpr std::array<double, 6> kCosh = {4.999974003e-01, 4.167171583e-02, 1.386451809e-03,
                                               2.523777553e-05, 2.419440131e-07, 3.198927881e-09};
      double power = 1;
      for (std::size_t k = 0; k < kCosh.size(); ++k) {
        power *= gain * gain;
        cosh[k] = broadcast(static_cast<float>(kCosh[k] * power));
      }
    }

    Floats largest;
    Floats cosh[6];
    float rate;
  };

  template <std::size_t kSums>
  PARALINGAM_INLINE static void add(const Floats (&t)[kInFlight], const Terms& terms,
                                    DirectSums (&sums)[kSums]) {
    Floats s[kInFlight];
    Floats cosh[kInFlight];
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kInFlight; ++k) {
      const Floats size = magnitude<float>(t[k]);
      const Floats kept = size < terms.largest ? size : terms.largest;
      sums[k % kSums].excess_ += size - kept;
      s[k] = kept * kept;
      cosh[k] = terms.cosh[5];
    }
    PARALINGAM_UNROLL
    for (std::size_t term = 5; term > 0; --term) {
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) cosh[k] = cosh[k] * s[k] + terms.cosh[term - 1];
    }
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kInFlight; ++k) {
      sums[k % kSums].cosh_.product *= cosh[k] * s[k] + 1.0F;
      sums[k % kSums].gauss_ += t[k] * bell<Bell::kFine>(s[k], terms.rate);
    }
  }

  PARALINGAM_INLINE void end_block() {
    cosh_.move_exponent();
    total_excess_ += in_double(excess_);
    total_gauss_ += in_double(gauss_);
    excess_ = gauss_ = Floats{};
  }

  PARALINGAM_INLINE Moments finish(std::size_t rows, double gain) const {
    const auto n = static_cast<double>(rows);
    return {(cosh_.logarithm() + gain * total(total_excess_)) / n,
            gain * kBellUnit<Bell::kFine> * total(total_gauss_) / n};
  }

 private:
  // A block's factors, each under 2^7, cannot overflow.
  LongProduct<float> cosh_;
  Floats excess_ = {};
  Floats gauss_ = {};
  Doubles total_excess_ = {};
  Doubles total_gauss_ = {};
};

PARALINGAM_TARGET inline std::array<Moments, 2> screen_directly(FloatPair pair, std::size_t rows,
                                                                double c, FloatPair upcoming) {
  const auto [x, y] = pair;
  const double gain = 1 / std::sqrt(1 - c * c);
  const auto slope = static_cast<float>(c);
  const DirectSums::Terms terms(gain);
  DirectSums sums[2];
  for (std::size_t block = 0; block < rows; block += kFloatBlock) {
    for (std::size_t row = block; row < std::min(block + kFloatBlock, rows); row += kPairStep) {
      upcoming.fetch(row, kPairStep);
      Floats t[kInFlight];
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) {
        const std::size_t offset = row + k / 2 * kLanes<float>;
        t[k] = load((k % 2 == 0 ? x : y) + offset) - slope * load((k % 2 == 0 ? y : x) + offset);
      }
      DirectSums::add(t, terms, sums);
    }
    sums[0].end_block();
    sums[1].end_block();
  }
  return {sums[0].finish(rows, gain), sums[1].finish(rows, gain)};
}

PARALINGAM_TARGET inline ColumnSummary summarize_column(const float* x, std::size_t rows,
                                                        double headroom, Upcoming upcoming) {
  const DirectSums::Terms terms(1);
  DirectSums sums[1];
  Doubles fifth_powers = {};
  for (std::size_t block = 0; block < rows; block += kFloatBlock) {
    Floats fifths = {};
    for (std::size_t row = block; row < std::min(block + kFloatBlock, rows);
         row += kInFlight * kLanes<float>) {
      upcoming.fetch(row, kInFlight * kLanes<float>);
      Floats t[kInFlight];
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) t[k] = load(x + row + k * kLanes<float>);
      fifths += (fifth_power(t[0]) + fifth_power(t[1])) + (fifth_power(t[2]) + fifth_power(t[3]));
      DirectSums::add(t, terms, sums);
    }
    sums[0].end_block();
    fifth_powers += in_double(fifths);
  }
  return {sums[0].finish(rows, 1), total(fifth_powers) / static_cast<double>(rows), headroom};
}

// Past this, tanh and the other derivatives have all but stopped changing.
constexpr float kLargestMiddle = 6.5F;

// tanh(m) / m, for s = m^2.
PARALINGAM_INLINE Floats tanh_quotient(Floats s) {
  const Floats above = (11.41556535F * s + 718.9431233F) * s + 6289.563810F;
  const Floats below = ((s + 139.7525104F) * s + 2963.532343F) * s + 6476.809271F;
  return 0.02890944836F + above / below;
}

// The step d is `unit` times e = y - tilt x, which takes one multiply-add.
template <Bell kBell>
PARALINGAM_INLINE std::array<Moments, 2> differences(FloatPair pair, std::size_t rows, double c,
                                                     FloatPair upcoming) {
  const auto [x, y] = pair;
  const double deviation = std::sqrt(1 - c * c);
  const double unit = -c / deviation;
  const auto tilt = static_cast<float>(c / (1 + deviation));
  const auto half_unit = static_cast<float>(unit / 2);
  // In its series, each first derivative weighs this much more than the third.
  const auto lead = static_cast<float>(24 / std::max(unit * unit, 1e-16));
  // GCC makes single instructions of the clamps only if it cannot see their limits.
  const volatile float limit = kLargestMiddle;
  const Floats largest = broadcast<float>(limit);
  const Floats smallest = -largest;

  Doubles log_cosh[2] = {};
  Doubles gauss[2] = {};
  for (std::size_t block = 0; block < rows; block += kFloatBlock) {
    Floats block_log_cosh[2] = {};
    Floats block_gauss[2] = {};
    for (std::size_t row = block; row < std::min(block + kFloatBlock, rows); row += kPairStep) {
      upcoming.fetch(row, kPairStep);
      Floats e[kInFlight];
      Floats em[kInFlight];
      Floats s[kInFlight];
      Floats t[kInFlight];
      Floats b[kInFlight];
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) {
        const std::size_t offset = row + k / 2 * kLanes<float>;
        const Floats target = load((k % 2 == 0 ? x : y) + offset);
        e[k] = load((k % 2 == 0 ? y : x) + offset) - tilt * target;
        Floats m = target + half_unit * e[k];
        m = m < largest ? m : largest;
        m = m > smallest ? m : smallest;
        em[k] = e[k] * m;
        s[k] = m * m;
      }
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) t[k] = em[k] * tanh_quotient(s[k]);
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) {
        b[k] = e[k] * bell<kBell>(s[k], static_cast<float>(kBellRate));
      }
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kInFlight; ++k) {
        const Floats square = e[k] * e[k];
        block_log_cosh[k % 2] += t[k] * (t[k] * t[k] + (lead / 2 - square));
        if constexpr (kBell == Bell::kFine) {
          const Floats bend = (s[k] - 3.0F) * (s[k] - 3.0F) - 6.0F;
          block_gauss[k % 2] += b[k] * ((lead - lead * s[k]) - square * bend);
        } else {
          block_gauss[k % 2] += b[k] * (1.0F - s[k]);
        }
      }
    }
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < 2; ++k) {
      log_cosh[k] += in_double(block_log_cosh[k]);
      gauss[k] += in_double(block_gauss[k]);
    }
  }
  const double per_row = unit / static_cast<double>(rows);
  const double even = 2 * per_row / lead;
  const double odd = kBellUnit<kBell> * per_row / (kBell == Bell::kFine ? lead : 1);
  return {Moments{even * total(log_cosh[0]), odd * total(gauss[0])},
          Moments{even * total(log_cosh[1]), odd * total(gauss[1])}};
}

PARALINGAM_TARGET inline std::array<Moments, 2> screen_differences(FloatPair pair, std::size_t rows,
                                                                   double c, FloatPair upcoming) {
  return differences<Bell::kFine>(pair, rows, c, upcoming);
}

PARALINGAM_TARGET inline std::array<Moments, 2> screen_roughly(FloatPair pair, std::size_t rows,
                                                               double c, FloatPair upcoming) {
  return differences<Bell::kRough>(pair, rows, c, upcoming);
}

}  // namespace
}  // namespace paralingam
