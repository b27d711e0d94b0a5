// The pair test and the error bound of its float32 screen, for every back end.
#pragma once

#include <cmath>

#include "common/table.h"

namespace paralingam {

constexpr double kLog2 = 0.693147180559945309417;
constexpr double kFloatRounding = 0x1p-24;
constexpr double kUnbounded = HUGE_VAL;

// A residual under this share of its variable's deviation is an exact dependence.
constexpr double kDeterminedShare = 1e-9;
// The most that an updated correlation may be off by. Residuals measures it again before then.
constexpr double kCorrelationTolerance = 1e-8;
// Float32 cancels in x_i - c x_j when sqrt(1 - c^2) is under this.
constexpr double kLeastScreenedDeviation = 4e-3;

// Means of log cosh u and of u exp(-u^2 / 2).
struct Moments {
  double log_cosh;
  double gauss;
};

// The true value is within `error` of `value`.
struct Estimate {
  double value;
  double error;
};

// The entropy of a Gaussian less H(u), given moments that are each within `moment_error`.
PARALINGAM_HOST_DEVICE inline Estimate negentropy(Moments moments, double moment_error = 0) {
  constexpr double kEvenWeight = 79.047;
  constexpr double kOddWeight = 7.4129;
  const double even = std::fabs(moments.log_cosh - 0.37457);
  const double odd = std::fabs(moments.gauss);
  return {kEvenWeight * even * even + kOddWeight * odd * odd,
          moment_error *
              (kEvenWeight * (2 * even + moment_error) + kOddWeight * (2 * odd + moment_error))};
}

// I(i, j) from the negentropies of x_i, x_j, r_ij and r_ji.
PARALINGAM_HOST_DEVICE inline Estimate pair_statistic(Estimate i, Estimate j, Estimate ij,
                                                      Estimate ji) {
  return {(i.value - ij.value) - (j.value - ji.value), i.error + j.error + ij.error + ji.error};
}

// `share` is what is left of the column's original deviation. Once it is so small that a pair
// could be determined without float32 cancelling, no screen of that column is trusted.
PARALINGAM_HOST_DEVICE inline Estimate screened_column(Moments moments, double share,
                                                       double kernel_error) {
  if (share * kLeastScreenedDeviation < 2 * kDeterminedShare) return {0, kUnbounded};
  return negentropy(moments, kFloatRounding + kernel_error);
}

PARALINGAM_HOST_DEVICE inline bool can_screen(double correlation) {
  return 1 - correlation * correlation > kLeastScreenedDeviation * kLeastScreenedDeviation;
}

// The error of either moment of u = k (x_i - c x_j), k = 1 / sqrt(1 - c^2), that the kernel's
// inputs cause. Both integrands have slopes within [-1, 1], so it is at most the mean error of u,
// and the mean of |x_i|, |x_j| or |u| is at most 1. Rounding x_i costs k; rounding x_j, c and
// their product costs 3 k |c|; the subtraction costs 1. A wrong c moves both x_i - c x_j and k.
PARALINGAM_HOST_DEVICE inline double residual_input_error(double correlation) {
  const double k = 1 / std::sqrt(1 - correlation * correlation);
  return kFloatRounding * (k * (1 + 3 * std::fabs(correlation)) + 1) +
         kCorrelationTolerance * (k + k * k);
}

// `kernel_error` bounds what the back end's own arithmetic adds to a moment.
PARALINGAM_HOST_DEVICE inline Estimate screened_pair(Estimate i, Estimate j, Moments ij, Moments ji,
                                                     double correlation, double kernel_error) {
  if (!can_screen(correlation)) return {0, kUnbounded};
  const double moment_error = residual_input_error(correlation) + kernel_error;
  return pair_statistic(i, j, negentropy(ij, moment_error), negentropy(ji, moment_error));
}

}  // namespace paralingam
