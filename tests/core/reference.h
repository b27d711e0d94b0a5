// The definition of the order, as plainly as it can be written, in double precision.
#pragma once

#include <vector>

#include "simulate.h"

namespace paralingam::testing {

using Column = std::vector<double>;

std::vector<Column> standardised_columns(const Data& data);

// Divides by the deviation about the mean, and returns it.
double standardise(Column& x);
double correlation(const Column& x, const Column& y);
Column residual(const Column& x, const Column& y);
double entropy(const Column& u);

// I(x, y). A variable is determined once less than its `least` share of it is left.
double reference_statistic(const Column& x, const Column& y, double x_least = 1e-9,
                           double y_least = 1e-9);

Variables reference_order(const std::vector<Data>& groups);

inline Variables reference_order(const Data& data) {
  return reference_order(std::vector<Data>{data});
}

}  // namespace paralingam::testing
