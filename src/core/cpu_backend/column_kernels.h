// Plain passes over one column. BackendKernels says what each does.
#pragma once

#include <algorithm>

#include "cpu/linear_kernels.h"
#include "cpu_backend/backend_kernels.h"

namespace paralingam {
namespace {

PARALINGAM_TARGET inline double largest_magnitude(const double* x, std::size_t rows) {
  Doubles largest = {};
  std::size_t row = 0;
  for (; row + kDoubles <= rows; row += kDoubles) {
    const Doubles size = magnitude<double>(load(x + row));
    largest = size > largest ? size : largest;
  }
  double result = 0;
  for (std::size_t lane = 0; lane < kDoubles; ++lane) result = std::max(result, +largest[lane]);
  for (; row < rows; ++row) result = std::max(result, std::fabs(x[row]));
  return result;
}

PARALINGAM_TARGET inline void scale_and_shift(const double* source, double* target,
                                              std::size_t rows, double factor, double origin) {
  std::size_t row = 0;
  for (; row + kDoubles <= rows; row += kDoubles) {
    store(target + row, load(source + row) * factor - origin);
  }
  for (; row < rows; ++row) target[row] = source[row] * factor - origin;
}

PARALINGAM_TARGET inline Shape measure_shape(const double* x, std::size_t rows) {
  Doubles cubes = {};
  Doubles fourth_powers = {};
  for (std::size_t row = 0; row < rows; row += kDoubles) {
    const Doubles value = load(x + row);
    const Doubles square = value * value;
    cubes += square * value;
    fourth_powers += square * square;
  }
  const auto n = static_cast<double>(rows);
  return {total(cubes) / n, total(fourth_powers) / n};
}

PARALINGAM_INLINE Vector<float> fifth_power(Vector<float> x) {
  return magnitude<float>(x) * ((x * x) * (x * x));
}

// Added last, a small step costs one rounding of x.
PARALINGAM_TARGET inline double take_step(float* x, const float* y, std::size_t rows, Step step,
                                          Upcoming upcoming) {
  Doubles fifth_powers = {};
  for (std::size_t row = 0; row < rows; row += kRowStep) {
    upcoming.fetch(row, kRowStep);
    Vector<float> sum = {};
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kRowStep; k += kLanes<float>) {
      const Vector<float> start = load(x + row + k);
      const Vector<float> end = start + (step.stretch * start - step.slope * load(y + row + k));
      store(x + row + k, end);
      sum += fifth_power(end);
    }
    fifth_powers += in_double(sum);
  }
  return total(fifth_powers) / static_cast<double>(rows);
}

}  // namespace
}  // namespace paralingam
