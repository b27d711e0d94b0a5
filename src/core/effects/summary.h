// One effect over the replicates of a bootstrap.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace paralingam {

// R's default quantile, or 0 if there are no values. It reorders them.
inline double quantile_of(std::vector<double>& values, double probability) {
  if (values.empty()) return 0;
  const double rank = 1 + static_cast<double>(values.size() - 1) * probability;
  const double whole = std::floor(rank);
  const auto low = values.begin() + (static_cast<std::ptrdiff_t>(whole) - 1);
  std::nth_element(values.begin(), low, values.end());
  return rank == whole ? *low
                       : *low + (rank - whole) * (*std::min_element(low + 1, values.end()) - *low);
}

// `unit` is of the values' order of magnitude, and keeps their squares in range.
inline double deviation_of(const std::vector<double>& values, double unit) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double squares = 0;
  for (const double value : values) {
    const double distance = (value - mean) / unit;
    squares += distance * distance;
  }
  return unit * std::sqrt(squares / (count - 1));
}

}  // namespace paralingam
