// Compiled once for each instruction set: see simd.h.
#pragma once

#include "cpu/difference_kernel.h"
#include "cpu/linear_kernels.h"
#include "cpu/moment_kernels.h"
#include "cpu/product_kernels.h"
#include "cpu/regression_kernels.h"
#include "cpu/tanh_kernel.h"
#include "cpu/wave_kernels.h"

namespace paralingam {
namespace {

constexpr Kernels kernel_table(const char* name) {
  return {name,
          screen_directly,
          screen_differences,
          summarize_column,
          exact_moments,
          residual_sums,
          replace_by_residual,
          add_products,
          add_cross_products,
          subtract_products,
          update_correlations,
          subtract_rows,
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
