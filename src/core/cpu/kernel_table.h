// Compiled once for each instruction set: see simd.h.
#pragma once

#include "cpu/float_column_kernel.h"
#include "cpu/linear_kernels.h"
#include "cpu/logistic_kernel.h"
#include "cpu/moment_kernels.h"
#include "cpu/path_kernels.h"
#include "cpu/product_kernels.h"
#include "cpu/regression_kernels.h"
#include "cpu/tanh_kernel.h"
#include "cpu/wave_kernels.h"

namespace paralingam {
namespace {

constexpr Kernels kernel_table(const char* name) {
  return {name,
          kVectorBytes,
          exact_moments,
          residual_sums,
          add_cross_products,
          subtract_products,
          take_row,
          find_entry,
          combine_columns,
          add_float_columns,
          scan_candidates,
          logistic_terms,
          fill_waves,
          weigh_tails,
          level_waves,
          add_wave_moments,
          replace_by_tanh};
}

}  // namespace
}  // namespace paralingam
