// Compiled once for each instruction set: see cpu/simd.h.
#pragma once

#include "cpu_backend/column_kernels.h"
#include "cpu_backend/residual_kernels.h"

#if PARALINGAM_VECTOR_BYTES == 64
#include "cpu_backend/lookup_kernels.h"
#else
#include "cpu_backend/polynomial_kernels.h"
#endif

namespace paralingam {
namespace {

constexpr BackendKernels backend_kernel_table(const Kernels& shared) {
  return {shared,
          kKernelError,
          kRoughKernelError,
          screen_directly,
          screen_differences,
          screen_roughly,
          summarize_column,
          take_step,
          largest_magnitude,
          scale_and_shift,
          measure_shape,
          replace_by_residual,
          update_correlations};
}

}  // namespace
}  // namespace paralingam
