// The pair test, for every back end.
#pragma once

#include <cmath>

#include "common/table.h"

namespace paralingam {

constexpr double kLog2 = 0.693147180559945309417;
constexpr double kUnbounded = HUGE_VAL;

// Means of log cosh u and of u exp(-u^2 / 2).
struct Moments {
  double log_cosh;
  double gauss;
};

PARALINGAM_HOST_DEVICE inline Moments operator+(Moments a, Moments b) {
  return {a.log_cosh + b.log_cosh, a.gauss + b.gauss};
}

PARALINGAM_HOST_DEVICE inline Moments operator-(Moments a, Moments b) {
  return {a.log_cosh - b.log_cosh, a.gauss - b.gauss};
}

// The true value is within `error` of `value`.
struct Estimate {
  double value;
  double error;
};

constexpr double kLogCoshWeight = 79.047;
constexpr double kGaussWeight = 7.4129;
constexpr double kGaussianLogCosh = 0.37457;

// The entropy of a Gaussian less H(u).
PARALINGAM_HOST_DEVICE inline double negentropy(Moments moments) {
  const double excess = moments.log_cosh - kGaussianLogCosh;
  return kLogCoshWeight * excess * excess + kGaussWeight * moments.gauss * moments.gauss;
}

// Half the size of the negentropy's slope in each moment.
inline Moments sensitivity(Moments moments) {
  return {kLogCoshWeight * std::fabs(moments.log_cosh - kGaussianLogCosh),
          kGaussWeight * std::fabs(moments.gauss)};
}

// I(i, j), from the negentropy that x_i and x_j each gain by being regressed on the other.
PARALINGAM_HOST_DEVICE inline double pair_statistic(double gain_of_i, double gain_of_j) {
  return gain_of_j - gain_of_i;
}

}  // namespace paralingam
