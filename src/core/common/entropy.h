// The two-moment approximation of a standardised column's negentropy.
#pragma once

#include "common/table.h"

namespace paralingam {

constexpr double kLog2 = 0.693147180559945309417;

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

constexpr double kLogCoshWeight = 79.047;
constexpr double kGaussWeight = 7.4129;
constexpr double kGaussianLogCosh = 0.37457;

// The entropy of a Gaussian less H(u).
PARALINGAM_HOST_DEVICE inline double negentropy(Moments moments) {
  const double excess = moments.log_cosh - kGaussianLogCosh;
  return kLogCoshWeight * excess * excess + kGaussWeight * moments.gauss * moments.gauss;
}

}  // namespace paralingam
