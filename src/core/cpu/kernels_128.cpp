#define PARALINGAM_VECTOR_BYTES 16
#define PARALINGAM_TARGET
#include "cpu/kernel_table.h"

const paralingam::Kernels& paralingam::kernels_128() {
#ifdef __SSE2__
  static constexpr Kernels kTable = kernel_table("sse2");
#elif defined(__ARM_NEON)
  static constexpr Kernels kTable = kernel_table("neon");
#else
  static constexpr Kernels kTable = kernel_table("generic");
#endif
  return kTable;
}
