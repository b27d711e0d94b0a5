#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#ifdef __CUDACC__
#define PARALINGAM_HOST_DEVICE __host__ __device__
#else
#define PARALINGAM_HOST_DEVICE
#endif

namespace paralingam {

// A column number. Offsets into n x p and p x p arrays are always std::size_t.
using Variable = std::uint32_t;
using Variables = std::vector<Variable>;

constexpr Variable kNoVariable = std::numeric_limits<Variable>::max();
constexpr double kUnbounded = HUGE_VAL;

struct Pair {
  Variable first;
  Variable second;
};

// Borrowed, column-major data: finite, with no constant column.
struct Table {
  const double* values;
  std::size_t rows;
  std::size_t columns;
  // Values are trusted only to within this, in their own units.
  double tolerance = 0;

  const double* column(std::size_t index) const { return values + index * rows; }
};

// Groups of rows with the same columns, which share one order. Usually there is one.
using Tables = std::vector<Table>;

PARALINGAM_HOST_DEVICE constexpr std::size_t divide_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step;
}

PARALINGAM_HOST_DEVICE constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return divide_up(count, step) * step;
}

// Symmetric matrices are stored as their strict lower triangle, row after row.
PARALINGAM_HOST_DEVICE constexpr std::size_t triangle_size(std::size_t side) {
  return side * (side - 1) / 2;
}

PARALINGAM_HOST_DEVICE constexpr std::size_t triangle_index(std::size_t i, std::size_t j) {
  return i > j ? triangle_size(i) + j : triangle_size(j) + i;
}

}  // namespace paralingam
