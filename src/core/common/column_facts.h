#pragma once

#include <algorithm>
#include <cmath>

#include "common/table.h"

namespace paralingam {

// What must be known of a column before it may go into a Table.
struct ColumnFacts {
  std::size_t missing = 0;
  std::size_t infinite = 0;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  bool is_two_valued = true;
  // Each value is one more than the last.
  bool is_counter = true;

  // Values such as 0.3 and 0.1 + 0.2 differ by rounding alone.
  bool is_constant() const {
    return greatest - least <= 0x1p-50 * std::max(std::fabs(least), std::fabs(greatest));
  }
};

inline ColumnFacts facts_of(const double* x, std::size_t rows) {
  ColumnFacts facts;
  for (std::size_t row = 0; row < rows; ++row) {
    if (!std::isfinite(x[row])) {
      ++(std::isnan(x[row]) ? facts.missing : facts.infinite);
      continue;
    }
    if (facts.least < facts.greatest && x[row] != facts.least && x[row] != facts.greatest) {
      facts.is_two_valued = false;
    }
    if (row > 0 && x[row] != x[row - 1] + 1) facts.is_counter = false;
    facts.least = std::min(facts.least, x[row]);
    facts.greatest = std::max(facts.greatest, x[row]);
  }
  return facts;
}

// With divisor n, and without the missing cells. `factor` brings the column near 1.
inline double deviation_of(const double* x, std::size_t rows, double least, double factor) {
  const auto mean_of = [&](auto term) {
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      if (std::isnan(x[row])) continue;
      sum += term(x[row] * factor - least * factor);
      ++count;
    }
    return sum / static_cast<double>(count);
  };
  const double mean = mean_of([](double value) { return value; });
  return std::sqrt(mean_of([&](double value) { return (value - mean) * (value - mean); })) / factor;
}

// How a column's least or greatest value stands to the rest.
struct Extreme {
  std::size_t count = 0;
  // To the nearest other value.
  double gap = HUGE_VAL;
};

inline Extreme extreme_of(const double* x, std::size_t rows, double value) {
  Extreme extreme;
  for (std::size_t row = 0; row < rows; ++row) {
    const double distance = std::fabs(x[row] - value);
    if (distance < extreme.gap) {
      if (distance > 0) extreme.gap = distance;
      extreme.count += distance == 0;
    }
  }
  return extreme;
}

}  // namespace paralingam
