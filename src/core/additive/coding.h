// How a variable was recorded, and so how it may enter equations.
#pragma once

#include <cmath>
#include <vector>

namespace paralingam::additive {

enum class Measurement { kContinuous, kOrdered, kNominal };

struct Coding {
  Measurement measurement = Measurement::kContinuous;
  // May a term in it be other than a line? That in an ordered variable then follows its levels.
  bool may_curve = false;
  // Of a curve in a continuous variable, in its own units: the two outer ones, and then the inner.
  std::vector<double> knots = {};
  // The scales that it may have: powers of its value plus `shift`, of which 0 is the logarithm.
  std::vector<double> powers = {1};
  double shift = 0;
  // A value at or beyond one of these says only that it is so.
  double lower = -HUGE_VAL;
  double upper = HUGE_VAL;
  // If its values often tie, each stands for all that lies between the borders on either side.
  std::vector<double> borders = {};

  double on_scale(double value, double power) const {
    if (power == 1) return value;
    return power == 0 ? std::log(value + shift) : std::pow(value + shift, power);
  }

  double log_slope(double value, double power) const {
    if (power == 1) return 0;
    return (power - 1) * std::log(value + shift) + (power == 0 ? 0 : std::log(power));
  }
};

}  // namespace paralingam::additive
