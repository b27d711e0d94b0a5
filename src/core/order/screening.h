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

#include "order/pair_test.h"

namespace paralingam {

constexpr double kFloatRounding = 0x1p-24;
// The most that correlation_tolerance() gives.
constexpr double kCorrelationTolerance = 1e-8;
// A back end may take slopes from the correlations for a while, as long as each residual's weights
// on the columns that it started from add up to no more than this, in size.
constexpr double kMostDeferredGrowth = 8;
// Float32 cancels in x - c y when sqrt(1 - c^2) is under this.
constexpr double kLeastScreenedDeviation = 4e-3;
// A residual's deviation that comes from correlations is right to well within this factor.
constexpr double kHeadroomMargin = 1.01;
// The difference screen is slower, and past this correlation I is usually large.
constexpr double kLargestDifferencedCorrelation = 0.06;

inline double rounding_of_a_correlation(std::size_t rows) {
  return 0x1p-53 * (96 + static_cast<double>(rows) / 1024);
}

// The most that an updated correlation may be off by. Residuals measures it again before then.
// Between independent variables I shrinks with the rows, so a tall table needs more digits.
inline double correlation_tolerance(std::size_t rows) {
  return std::fmin(kCorrelationTolerance, std::fmax(5e-4 / static_cast<double>(rows),
                                                    2048 * rounding_of_a_correlation(rows)));
}

// What a back end keeps of each column, measured in float32.
struct ColumnSummary {
  Moments moments;
  // The mean of |x|^5.
  double fifth_power;
  // The column's deviation, over that under which it would be determined.
  double headroom;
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

// Counting d in units of sqrt(24) takes the constants out of the series.
constexpr double kStepUnit = 4.898979485566356196;

// In roundings of d: 4 from forming it, 6 from forming m, 4 from the products and 18 from the sums.
constexpr double kStepError = 32;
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

PARALINGAM_HOST_DEVICE inline Screen choose_screen(double c, const ColumnSummary& x,
                                                   const ColumnSummary& y) {
  const double variance = 1 - c * c;
  const double headroom = x.headroom < y.headroom ? x.headroom : y.headroom;
  // Past the second limit, a pair could be determined without float32 cancelling.
  if (variance <= kLeastScreenedDeviation * kLeastScreenedDeviation ||
      variance * headroom * headroom < kHeadroomMargin * kHeadroomMargin) {
    return Screen::kNone;
  }
  const bool is_tighter = std::fabs(c) < kLargestDifferencedCorrelation &&
                          series_remainder(std::fabs(c), x, y).log_cosh < 8 * kFloatRounding;
  return is_tighter ? Screen::kDifference : Screen::kDirect;
}

struct DeviationBounds {
  double least;
  double most;
};

// Of one standardised variable's residual on another, from their updated correlation.
inline DeviationBounds residual_deviation(double c) {
  constexpr double kVarianceError = 2.1 * kCorrelationTolerance;
  return {std::sqrt(greater(1 - c * c - kVarianceError, 0)),
          std::sqrt(greater(1 - c * c + kVarianceError, 0))};
}

inline bool is_surely_determined(double deviation, double headroom) {
  return kHeadroomMargin * deviation * headroom < 1;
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

// What the arithmetic and the series of a screen, which is not kNone, add to what it measures.
PARALINGAM_HOST_DEVICE inline Moments screen_error(Screen screen, double c, const ColumnSummary& x,
                                                   const ColumnSummary& y,
                                                   const KernelError& kernel) {
  const double k = 1 + gain_less_one(c);
  if (screen == Screen::kDirect) {
    // Rounding x costs k; rounding y, c and their product costs 3 k |c|; the subtraction costs 1.
    const double rounding = kFloatRounding * (k * (1 + 3 * std::fabs(c)) + 1);
    return kernel.moment + Moments{rounding, rounding};
  }
  const double spread = k - 1 + k * std::fabs(c);
  const double rounding = kFloatRounding * spread;
  const double cube = third_power_bound(greater(x.fifth_power, y.fifth_power));
  const double third_order = spread * spread * spread * cube * (1.0 / 24);
  return series_remainder(spread, x, y) +
         Moments{(kStepError + kernel.slope.log_cosh) * rounding +
                     kernel.third_derivative.log_cosh * third_order,
                 (kStepError + kernel.slope.gauss) * rounding +
                     kernel.third_derivative.gauss * third_order};
}

// What a back end's short cuts have added to the errors of a column since it was fresh.
struct Wear {
  // To the root mean square error of its float32 copy.
  double staleness = 0;
  // To the error of its summary, against the moments of that copy.
  Moments drift = {0, 0};
};

inline Wear worse(Wear a, Wear b) {
  return {greater(a.staleness, b.staleness),
          {greater(a.drift.log_cosh, b.drift.log_cosh), greater(a.drift.gauss, b.drift.gauss)}};
}

// I(x, y), from what the chosen screen, which is not kNone, measured for x on y and for y on x.
PARALINGAM_HOST_DEVICE inline Estimate screened_pair(double c, const ColumnSummary& x,
                                                     const ColumnSummary& y, Moments xy, Moments yx,
                                                     const KernelError& kernel, Wear wear = {},
                                                     double tolerance = kCorrelationTolerance) {
  const double k = 1 + gain_less_one(c);
  const double spread = k - 1 + k * std::fabs(c);
  const Screen screen = choose_screen(c, x, y);
  const Moments summary_error =
      Moments{kFloatRounding, kFloatRounding} + kernel.moment + wear.drift;
  // A wrong c moves both x - c y and k.
  const double error = tolerance * (k + k * k * std::fabs(c)) * 1.01;
  // Stale copies move both ends of a step alike, but for the step itself and for the bend of the
  // integrand over it. The second derivatives are at most 1 and 1.39.
  Moments step_error =
      screen_error(screen, c, x, y, kernel) +
      Moments{error + 2 * spread * wear.staleness, error + 2.4 * spread * wear.staleness};
  if (screen == Screen::kDirect) {
    step_error = step_error + summary_error;
    xy = xy - x.moments;
    yx = yx - y.moments;
  }
  const Moments column_error = summary_error + Moments{wear.staleness, wear.staleness};
  const Estimate of_x = negentropy_gain(x.moments, column_error, xy, step_error);
  const Estimate of_y = negentropy_gain(y.moments, column_error, yx, step_error);
  return {pair_statistic(of_x.value, of_y.value), of_x.error + of_y.error};
}

}  // namespace paralingam
