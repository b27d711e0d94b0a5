#include "cpu/kernels.h"

#ifdef PARALINGAM_WIDE_X86

#define PARALINGAM_VECTOR_BYTES 32
#define PARALINGAM_TARGET __attribute__((target("avx2,fma")))
#include "cpu_backend/backend_kernel_table.h"

paralingam::BackendKernels paralingam::backend_kernels_avx2() {
  return backend_kernel_table(kernels_avx2());
}

#endif
