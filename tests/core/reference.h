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

// I(x, y). The shares are what is left of each variable's original deviation.
double reference_statistic(const Column& x, const Column& y, double x_share = 1,
                           double y_share = 1);

Variables reference_order(const std::vector<Data>& groups);

inline Variables reference_order(const Data& data) {
  return reference_order(std::vector<Data>{data});
}

}  // namespace paralingam::testing
