#include <stdexcept>

#include "cpu/kernels.h"

namespace paralingam {

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> supported;
#ifdef PARALINGAM_WIDE_X86
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    supported.push_back(&kernels_avx512());
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    supported.push_back(&kernels_avx2());
  }
#endif
  supported.push_back(&kernels_128());
  return supported;
}

const Kernels& find_kernels(std::string_view name) {
  for (const Kernels* kernels : supported_kernels()) {
    if (name.empty() || name == kernels->name) return *kernels;
  }
  throw std::invalid_argument("this processor has no SIMD level " + std::string(name));
}

}  // namespace paralingam
