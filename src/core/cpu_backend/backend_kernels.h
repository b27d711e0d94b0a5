#pragma once

#include <array>

#include "cpu/kernels.h"
#include "order/screening.h"

namespace paralingam {

struct FloatPair {
  const float* x;
  const float* y;

  __attribute__((always_inline)) void fetch(std::size_t row, std::size_t count) const {
    for (std::size_t k = 0; k < count; k += kColumnAlignment / sizeof(float)) {
      __builtin_prefetch(x + row + k, 0, 2);
      __builtin_prefetch(y + row + k, 0, 2);
    }
  }
};

// A column of either precision that will be needed next.
class Upcoming {
 public:
  template <typename Real>
  explicit Upcoming(const Real* column)
      : start_(reinterpret_cast<const char*>(column)), row_bytes_(sizeof(Real)) {}

  __attribute__((always_inline)) void fetch(std::size_t row, std::size_t count) const {
    for (std::size_t byte = 0; byte < count * row_bytes_; byte += kColumnAlignment) {
      __builtin_prefetch(start_ + row * row_bytes_ + byte, 0, 2);
    }
  }

 private:
  const char* start_;
  std::size_t row_bytes_;
};

// The shared kernels of one instruction set, and those that only this back end calls.
struct BackendKernels : Kernels {
  KernelError error;
  KernelError rough_error;

  // Each gives what its screen measures for x on y, then for y on x. Meanwhile it draws as many
  // rows of `upcoming` into the cache.
  using PairScreen = std::array<Moments, 2>(FloatPair pair, std::size_t rows, double c,
                                            FloatPair upcoming);
  PairScreen* screen_directly;
  PairScreen* screen_differences;
  // The difference screen with `rough_error`, which may give up the odd moment's digits for speed.
  PairScreen* screen_roughly;
  // Meanwhile draws the column `upcoming` into the cache.
  ColumnSummary (*summarize_column)(const float* x, std::size_t rows, double headroom,
                                    Upcoming upcoming);
  // x += stretch x - slope y. Gives the new mean of |x|^5.
  double (*take_step)(float* x, const float* y, std::size_t rows, Step step, Upcoming upcoming);

  double (*largest_magnitude)(const double* x, std::size_t rows);
  // target = source * factor - origin
  void (*scale_and_shift)(const double* source, double* target, std::size_t rows, double factor,
                          double origin);
  // Of a standardised column.
  Shape (*measure_shape)(const double* x, std::size_t rows);
  // Overwrites x, and its float32 copy unless that is null, with the standardised residual.
  void (*replace_by_residual)(double* x, float* copy, const double* y, std::size_t rows, Line line);
  // For j < i: row[j] = (row[j] - the sum of slopes[i] * slopes[j]) * gains[i] * gains[j], where
  // the sum is over `count` rows of slopes, `stride` apart.
  void (*update_correlations)(double* row, std::size_t i, const double* slopes, std::size_t stride,
                              std::size_t count, const double* gains);
};

BackendKernels backend_kernels_128();
BackendKernels backend_kernels_avx2();
BackendKernels backend_kernels_avx512();

inline BackendKernels backend_kernels([[maybe_unused]] const Kernels& shared) {
#ifdef PARALINGAM_WIDE_X86
  if (shared.vector_bytes == 64) return backend_kernels_avx512();
  if (shared.vector_bytes == 32) return backend_kernels_avx2();
#endif
  return backend_kernels_128();
}

}  // namespace paralingam
