#include "cpu/kernels.h"

#ifdef PARALINGAM_WIDE_X86

#define PARALINGAM_VECTOR_BYTES 64
#define PARALINGAM_TARGET __attribute__((target("avx512f,avx512dq,fma")))
#include "cpu/kernel_table.h"

const paralingam::Kernels& paralingam::kernels_avx512() {
  static constexpr Kernels kTable = kernel_table("avx512");
  return kTable;
}

#endif
