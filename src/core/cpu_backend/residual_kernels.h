// Take roots out of columns and of their correlations. BackendKernels says what each does.
#pragma once

#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

PARALINGAM_TARGET inline void replace_by_residual(double* x, float* copy, const double* y,
                                                  std::size_t rows, Line line) {
  const double gain = inverse_deviation(line);
  std::size_t row = 0;
  for (; row + kDoubles <= rows; row += kDoubles) {
    const Doubles t = (load(x + row) - line.slope * load(y + row) - line.mean) * gain;
    store(x + row, t);
    if (copy != nullptr) store(copy + row, __builtin_convertvector(t, HalfFloats));
  }
  for (; row < rows; ++row) {
    x[row] = (x[row] - line.slope * y[row] - line.mean) * gain;
    if (copy != nullptr) copy[row] = static_cast<float>(x[row]);
  }
}

template <std::size_t Vectors>
PARALINGAM_INLINE void update_some_correlations(double* row, std::size_t i, std::size_t j,
                                                const double* slopes, std::size_t stride,
                                                std::size_t count, const double* gains) {
  Doubles explained[Vectors] = {};
  for (std::size_t k = 0; k < count; ++k, slopes += stride) {
    PARALINGAM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      explained[v] += slopes[i] * load(slopes + j + v * kDoubles);
    }
  }
  PARALINGAM_UNROLL
  for (std::size_t v = 0; v < Vectors; ++v, j += kDoubles) {
    store(row + j, (load(row + j) - explained[v]) * gains[i] * load(gains + j));
  }
}

PARALINGAM_TARGET inline void update_correlations(double* row, std::size_t i, const double* slopes,
                                                  std::size_t stride, std::size_t count,
                                                  const double* gains) {
  std::size_t j = 0;
  for (; j + 8 * kDoubles <= i; j += 8 * kDoubles) {
    update_some_correlations<8>(row, i, j, slopes, stride, count, gains);
  }
  for (; j + kDoubles <= i; j += kDoubles) {
    update_some_correlations<1>(row, i, j, slopes, stride, count, gains);
  }
  for (; j < i; ++j) {
    double explained = 0;
    for (std::size_t k = 0; k < count; ++k) {
      explained += slopes[k * stride + i] * slopes[k * stride + j];
    }
    row[j] = (row[j] - explained) * gains[i] * gains[j];
  }
}

}  // namespace
}  // namespace paralingam
