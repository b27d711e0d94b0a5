#include "cuda/runtime.cuh"

namespace paralingam {
namespace {

__global__ void prove_loadable() {}

std::string dotted(int major, int minor) {
  return std::to_string(major) + "." + std::to_string(minor);
}

std::string version_text(int version) { return dotted(version / 1000, version % 1000 / 10); }

}  // namespace

std::string cuda_version() { return version_text(CUDART_VERSION); }

DeviceInfo open_device() {
  // Every other call gives the same error for a missing driver as for an old one.
  int driver = 0;
  cuda::check(cudaDriverGetVersion(&driver));
  if (driver == 0) throw DeviceError(DeviceProblem::kNoDriver, "");
  std::string found = "driver for CUDA " + version_text(driver) + ", built with " + cuda_version();
  try {
    int count = 0;
    cuda::check(cudaGetDeviceCount(&count));
    if (count == 0) cuda::check(cudaErrorNoDevice);
    cudaDeviceProp card{};
    cuda::check(cudaGetDeviceProperties(&card, 0));
    DeviceInfo info = {card.name, dotted(card.major, card.minor), version_text(driver),
                       card.totalGlobalMem};
    found += "; " + info.name + ", compute capability " + info.capability;
    cudaFuncAttributes attributes{};
    cuda::check(cudaFuncGetAttributes(&attributes, prove_loadable));
    return info;
  } catch (const DeviceError& error) {
    throw DeviceError(error.problem(), std::string(error.what()) + " (" + found + ")");
  }
}

}  // namespace paralingam
