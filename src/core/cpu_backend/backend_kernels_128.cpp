#define PARALINGAM_VECTOR_BYTES 16
#define PARALINGAM_TARGET
#include "cpu_backend/backend_kernel_table.h"

paralingam::BackendKernels paralingam::backend_kernels_128() {
  return backend_kernel_table(kernels_128());
}
