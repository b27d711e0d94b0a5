// The two float32 screens of a pair and their error bounds, for every back end.
//
// Both concern u = k (x - c y), where k = 1 / sqrt(1 - c^2), and the same with x and y swapped.
// The direct screen measures the moments of u, with an error of about 1e-6. Between nearly
// uncorrelated variables I is not much more than that allows, so the difference screen measures
// how far each moment moves from x to u, with an error in proportion to c.
//
// The bounds use that x, y and u have unit variance, so that their mean magnitudes are at most 1,
// and that both integrands have slopes within [-1, 1].
#pragma once

#include "order/entropy.h"

namespace paralingam {

constexpr double kFloatRounding = 0x1p-24;
// The most that an updated correlation may be off by. Residuals measures it again before then.
constexpr double kCorrelationTolerance = 1e-8;
// A back end may take slopes from the correlations for a while, as long as each residual's weights
// on the columns that it started from add up to no more than this, in size.
constexpr double kMostDeferredGrowth = 8;
// Float32 cancels in x - c y when sqrt(1 - c^2) is under this.
constexpr double kLeastScreenedDeviation = 4e-3;
// The difference screen is slower, and past this correlation I is usually large.
constexpr double kLargestDifferencedCorrelation = 0.06;

// What a back end keeps of each column, measured in float32.
struct ColumnSummary {
  Moments moments;
  // The mean of |x|^5.
  double fifth_power;
  // What is left of the column's original deviation.
  double share;
};

enum class Screen { kNone, kDirect, kDifference };

// Unlike std::fmax(), this is no call, and unlike std::max() it is there on a device.
PARALINGAM_HOST_DEVICE inline double greater(double a, double b) { return a > b ? a : b; }

// Written as a quotient, k - 1 does not cancel.
PARALINGAM_HOST_DEVICE inline double gain_less_one(double c) {
  const double deviation = std::sqrt(1 - c * c);
  return c * c / (deviation * (1 + deviation));
}

// With d = u - x and m = x + d / 2, f(u) - f(x) = d f'(m) + d^3 f'''(m) / 24 + d^5 f^(5) / 1920.
// The fifth derivative is at most 4.1 for log cosh and 15 for the other. `spread` is
// |k - 1| + |k c|, which by Minkowski's inequality bounds any norm of d against those of x and y.
PARALINGAM_HOST_DEVICE inline Moments series_remainder(double spread, const ColumnSummary& x,
                                                       const ColumnSummary& y) {
  const double fifth =
      spread * spread * spread * spread * spread * greater(x.fifth_power, y.fifth_power);
  return {fifth * (4.2 / 1920), fifth * (15.1 / 1920)};
}

// With a unit variance, the mean of |x|^3 is at most the cube root of the mean of |x|^5. Its
// tangent at 2.5^3 is quicker, and lies above it.
PARALINGAM_HOST_DEVICE inline double third_power_bound(double fifth_power) {
  return fifth_power < 64 ? (5 + 0.16 * fifth_power) * (1.0 / 3) : std::cbrt(fifth_power);
}

// Kernels count d in units of sqrt(24), which takes the constants out of the series.
constexpr double kStepUnit = 4.898979485566356196;

// What a kernel's tanh m and exp(-m^2 / 2) may add to a step, in roundings of d.
constexpr double kStepTanhError = 19;
constexpr double kStepBellError = 54;

// What a back end's arithmetic adds.
struct KernelError {
  // To a moment that it measures directly.
  Moments moment;
  // To f'(m), in roundings.
  Moments slope = {kStepTanhError, kStepBellError};
  // To f'''(m).
  Moments third_derivative = {0, 0};
};

// d = stretch x - slope y, in units of `unit`.
struct Step {
  PARALINGAM_HOST_DEVICE explicit Step(double c, double unit = kStepUnit)
      : stretch(static_cast<float>(gain_less_one(c) / unit)),
        slope(static_cast<float>(c * (1 + gain_less_one(c)) / unit)) {}

  float stretch;
  float slope;
};

// The first two terms of that series for log cosh, in units of 2 kStepUnit, given tanh m.
template <typename Floats>
PARALINGAM_HOST_DEVICE __attribute__((always_inline)) inline void add_log_cosh_step(
    const Floats& d, const Floats& tanh, Floats& sum) {
  const Floats first = d * tanh;
  sum += first * (first * first + (0.5F - d * d));
}

// Those for u exp(-u^2 / 2), in units of kStepUnit, given m^2 and exp(-m^2 / 2).
template <typename Floats>
PARALINGAM_HOST_DEVICE __attribute__((always_inline)) inline void add_gauss_step(
    const Floats& d, const Floats& square, const Floats& bell, Floats& sum) {
  sum += d * bell * ((1.0F - square) - d * d * ((square - 3.0F) * (square - 3.0F) - 6.0F));
}

PARALINGAM_HOST_DEVICE inline Screen choose_screen(double c, const ColumnSummary& x,
                                                   const ColumnSummary& y) {
  // Past the second limit, a pair could be determined without float32 cancelling.
  if (1 - c * c <= kLeastScreenedDeviation * kLeastScreenedDeviation ||
      (x.share < y.share ? x.share : y.share) * kLeastScreenedDeviation < 2 * kDeterminedShare) {
    return Screen::kNone;
  }
  const bool is_tighter = std::fabs(c) < kLargestDifferencedCorrelation &&
                          series_remainder(std::fabs(c), x, y).log_cosh < 8 * kFloatRounding;
  return is_tighter ? Screen::kDifference : Screen::kDirect;
}

// weight * ((start + step)^2 - start^2)
PARALINGAM_HOST_DEVICE inline Estimate square_gain(double weight, Estimate start, Estimate step) {
  const double end = std::fabs(start.value + step.value) + start.error;
  return {weight * step.value * (2 * start.value + step.value),
          weight * (step.error * (2 * end + step.error) + 2 * std::fabs(step.value) * start.error)};
}

// The negentropy that `column` gains when its moments move by `step`.
PARALINGAM_HOST_DEVICE inline Estimate negentropy_gain(Moments column, Moments column_error,
                                                       Moments step, Moments step_error) {
  const Estimate even =
      square_gain(kLogCoshWeight, {column.log_cosh - kGaussianLogCosh, column_error.log_cosh},
                  {step.log_cosh, step_error.log_cosh});
  const Estimate odd =
      square_gain(kGaussWeight, {column.gauss, column_error.gauss}, {step.gauss, step_error.gauss});
  return {even.value + odd.value, even.error + odd.error};
}

// I(x, y), from what the chosen screen, which is not kNone, measured for x on y and for y on x.
// The float32 copies may be off by a root mean square of `staleness`, beyond their own rounding.
PARALINGAM_HOST_DEVICE inline Estimate screened_pair(double c, const ColumnSummary& x,
                                                     const ColumnSummary& y, Moments xy, Moments yx,
                                                     const KernelError& kernel,
                                                     double staleness = 0) {
  const double k = 1 + gain_less_one(c);
  const double spread = k - 1 + k * std::fabs(c);
  const Moments summary_error = {kFloatRounding + kernel.moment.log_cosh,
                                 kFloatRounding + kernel.moment.gauss};
  // A wrong c moves both x - c y and k.
  const double error = kCorrelationTolerance * (k + k * k * std::fabs(c)) * 1.01;
  // Stale copies move both ends of a step alike, but for the step itself and for the bend of the
  // integrand over it. The second derivatives are at most 1 and 1.39.
  Moments step_error = {error + 2 * spread * staleness, error + 2.4 * spread * staleness};
  if (choose_screen(c, x, y) == Screen::kDirect) {
    // Rounding x costs k; rounding y, c and their product costs 3 k |c|; the subtraction costs 1.
    const double rounding = kFloatRounding * (k * (1 + 3 * std::fabs(c)) + 1);
    step_error.log_cosh += rounding + kernel.moment.log_cosh + summary_error.log_cosh;
    step_error.gauss += rounding + kernel.moment.gauss + summary_error.gauss;
    xy = {xy.log_cosh - x.moments.log_cosh, xy.gauss - x.moments.gauss};
    yx = {yx.log_cosh - y.moments.log_cosh, yx.gauss - y.moments.gauss};
  } else {
    const double cube = third_power_bound(greater(x.fifth_power, y.fifth_power));
    const double third_order = spread * spread * spread * cube * (1.0 / 24);
    const Moments remainder = series_remainder(spread, x, y);
    // In roundings of d: 4 from forming it, 6 from forming m, 4 from the products and 18 from the
    // sums.
    step_error.log_cosh += (32 + kernel.slope.log_cosh) * kFloatRounding * spread +
                           kernel.third_derivative.log_cosh * third_order + remainder.log_cosh;
    step_error.gauss += (32 + kernel.slope.gauss) * kFloatRounding * spread +
                        kernel.third_derivative.gauss * third_order + remainder.gauss;
  }
  const Moments column_error = {summary_error.log_cosh + staleness,
                                summary_error.gauss + staleness};
  const Estimate of_x = negentropy_gain(x.moments, column_error, xy, step_error);
  const Estimate of_y = negentropy_gain(y.moments, column_error, yx, step_error);
  return {pair_statistic(of_x.value, of_y.value), of_x.error + of_y.error};
}

}  // namespace paralingam
