// The pair test, for every back end.
#pragma once

#include <cmath>

#include "common/entropy.h"

namespace paralingam {

// The true value is within `error` of `value`.
struct Estimate {
  double value;
  double error;
};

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
