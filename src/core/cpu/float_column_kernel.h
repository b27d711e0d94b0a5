// Sums in double of many long float32 columns, whose time is that of reading them.
#pragma once

#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

PARALINGAM_INLINE Doubles load_widened(const float* source) {
  Doubles wide;
  PARALINGAM_UNROLL
  for (std::size_t lane = 0; lane < kDoubles; ++lane) wide[lane] = source[lane];
  return wide;
}

template <std::size_t Count>
PARALINGAM_INLINE void add_float_group(double* target, const float* const* sources,
                                       const double* weights, std::size_t rows) {
  Doubles factors[Count];
  const float* columns[Count];
  PARALINGAM_UNROLL
  for (std::size_t k = 0; k < Count; ++k) {
    factors[k] = broadcast(weights[k]);
    columns[k] = sources[k];
  }
  for (std::size_t row = 0; row < rows; row += kDoubles) {
    Doubles sum = load(target + row);
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < Count; ++k) sum += factors[k] * load_widened(columns[k] + row);
    store(target + row, sum);
  }
}

PARALINGAM_TARGET inline void add_float_columns(double* target, const float* const* sources,
                                                const double* weights, std::size_t count,
                                                std::size_t rows) {
  // The processor prefetches only so many streams.
  constexpr std::size_t kStreams = 8;
  std::size_t k = 0;
  for (; k + kStreams <= count; k += kStreams) {
    add_float_group<kStreams>(target, sources + k, weights + k, rows);
  }
  for (; k < count; ++k) add_float_group<1>(target, sources + k, weights + k, rows);
}

}  // namespace
}  // namespace paralingam
