// The arithmetic of standardising and regressing out, on the CPU and on a device.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/table.h"

namespace paralingam {

// A residual under this share of its variable's deviation is an exact dependence.
constexpr double kDeterminedShare = 1e-9;

// x = slope y + mean + deviation * (a standardised residual), where y is standardised.
struct Line {
  double slope;
  double mean;
  double deviation;
};

// Sums of t, t^2 and t y over the rows, where t = x - slope y - mean.
struct ResidualSums {
  double plain;
  double squared;
  double crossed;
};

// Corrects `line` by the sums of its residual. False means that the deviation came from a
// cancelling subtraction, so the corrected line should be measured and refined once more.
PARALINGAM_HOST_DEVICE inline bool refine(Line& line, ResidualSums sums, std::size_t rows) {
  const double per_row = 1 / static_cast<double>(rows);
  const double slope = sums.crossed * per_row;
  const double mean = sums.plain * per_row;
  const double square = sums.squared * per_row;
  const double variance = square - slope * slope - mean * mean;
  line = {line.slope + slope, line.mean + mean, variance > 0 ? std::sqrt(variance) : 0};
  return 2 * variance >= square;
}

PARALINGAM_HOST_DEVICE inline double inverse_deviation(Line line) {
  return line.deviation > 0 ? 1 / line.deviation : 0;
}

// An exact factor that brings a column near 1, so that squares neither overflow nor underflow.
PARALINGAM_HOST_DEVICE inline double unit_factor(double largest_magnitude) {
  int exponent = 0;
  std::frexp(largest_magnitude, &exponent);
  return std::ldexp(1.0, exponent < -1000 ? 1000 : exponent > 1000 ? -1000 : -exponent);
}

struct Shape {
  double skewness;
  double kurtosis;
};

// A column's mean and deviation (divisor n) in its own units.
struct Units {
  double mean;
  double deviation;
  // The table's tolerance, as a share of that deviation. At 1, the column is constant.
  double tolerance = 0;

  // With less than this share of its deviation left, the column is determined.
  double least_share() const { return std::max(kDeterminedShare, std::nextafter(tolerance, 1.0)); }
};

// `line` was fitted to factor * (x - first value), which takes a large offset out exactly.
inline Units original_units(Line line, double factor, double first_value, double tolerance) {
  const double deviation = line.deviation / factor;
  return {(line.mean + first_value * factor) / factor, deviation,
          tolerance > 0 ? std::min(tolerance / deviation, 1.0) : 0};
}

}  // namespace paralingam
