#include "cpu/kernels.h"

#ifdef PARALINGAM_WIDE_X86

#define PARALINGAM_VECTOR_BYTES 32
#define PARALINGAM_TARGET __attribute__((target("avx2,fma")))
#include "cpu/kernel_table.h"

const paralingam::Kernels& paralingam::kernels_avx2() {
  static constexpr Kernels kTable = kernel_table("avx2");
  return kTable;
}

#endif
