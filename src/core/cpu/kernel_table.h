// Compiled once for each instruction set: see simd.h.
#pragma once

#include "cpu/column_kernels.h"
#include "cpu/linear_kernels.h"
#include "cpu/moment_kernels.h"
#include "cpu/path_kernels.h"
#include "cpu/product_kernels.h"
#include "cpu/regression_kernels.h"
#include "cpu/tanh_kernel.h"
#include "cpu/wave_kernels.h"

#if PARALINGAM_VECTOR_BYTES == 64
#include "cpu/lookup_kernels.h"
#else
#include "cpu/polynomial_kernels.h"
#endif

namespace paralingam {
namespace {

constexpr Kernels kernel_table(const char* name) {
  return {name,
          kKernelError,
          kRoughKernelError,
          screen_directly,
          screen_differences,
          screen_roughly,
          summarize_column,
          take_step,
          exact_moments,
          largest_magnitude,
          scale_and_shift,
          measure_shape,
          residual_sums,
          replace_by_residual,
          add_cross_products,
          subtract_products,
          update_correlations,
          take_row,
          find_entry,
          combine_columns,
          scan_candidates,
          fill_waves,
          weigh_tails,
          level_waves,
          add_wave_moments,
          replace_by_tanh};
}

}  // namespace
}  // namespace paralingam
