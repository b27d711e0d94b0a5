#include "cpu/kernels.h"

#ifdef PARALINGAM_WIDE_X86

#define PARALINGAM_VECTOR_BYTES 64
#define PARALINGAM_TARGET __attribute__((target("avx512f,avx512dq,fma")))
#include "cpu_backend/backend_kernel_table.h"

paralingam::BackendKernels paralingam::backend_kernels_avx512() {
  return backend_kernel_table(kernels_avx512());
}

#endif
