// What is known of the rows in which variables were perturbed.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/table.h"

namespace paralingam::sparse {

// Ascending.
using RowNumbers = std::vector<std::size_t>;

// An equation with fewer rows than this beyond its covariates gets no parents.
constexpr std::size_t kLeastOwnRows = 4;

// What `kept` of `all` rows are worth, if those are worth `effective`.
inline std::size_t effective_share(std::size_t effective, std::size_t kept, std::size_t all) {
  return std::max(kLeastOwnRows, effective * kept / std::max<std::size_t>(all, 1));
}

// Fewer rows than this say nothing of the shape of the noise.
constexpr std::size_t kLeastShapeRows = 10;

// Takes out the mean of the first `count` values, and gives their deviation.
inline double centered_deviation(double* values, std::size_t count) {
  const auto n = static_cast<double>(count);
  const double mean = std::accumulate(values, values + count, 0.0) / n;
  double squares = 0;
  for (std::size_t k = 0; k < count; ++k) {
    values[k] -= mean;
    squares += values[k] * values[k];
  }
  return std::sqrt(squares / n);
}

// What is taken off the price of the edge from `parent`.
struct Discount {
  Variable parent;
  double amount;
};

struct Experiments {
  bool is_perturbed(Variable variable) const {
    return variable < perturbed.size() && !perturbed[variable].empty();
  }

  // 1 in the rows of a condition, and 0 in the others of so many.
  std::vector<double> indicator(std::size_t condition, std::size_t rows) const {
    std::vector<double> column(rows, 0);
    for (const std::size_t row : conditions[condition]) column[row] = 1;
    return column;
  }

  // Each list is by variable, or empty. Its equation leaves out the rows that perturbed it.
  std::vector<RowNumbers> perturbed;
  // What is added to the price of the edges from it.
  std::vector<double> surcharges;
  // Of the edges into it, ascending by parent.
  std::vector<std::vector<Discount>> discounts;
  // The rows of each condition that may shift a variable. In the search, their indicators are
  // given variables that follow the table's.
  std::vector<RowNumbers> conditions;
  // By row, or empty. A condition with too few rows for a shift makes outliers, which would pass
  // for the shape of the noise, and so reward the graph that leaves them unexplained.
  std::vector<char> is_outlying;
};

}  // namespace paralingam::sparse
