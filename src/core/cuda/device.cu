#include "cuda/runtime.cuh"

namespace paralingam {
namespace {

__global__ void prove_loadable() {}

std::string dotted(int major, int minor) {
  return std::to_string(major) + "." + std::to_string(minor);
}

std::string version_text(int version) { return dotted(version / 1000, version % 1000 / 10); }

// Every other call gives the same error for a missing driver as for an old one.
std::string driver_version() {
  int version = 0;
  cuda::check(cudaDriverGetVersion(&version));
  if (version == 0) throw DeviceError(DeviceProblem::kNoDriver, "");
  return version_text(version);
}

std::string versions(const std::string& driver) {
  return "driver for CUDA " + driver + ", built with " + cuda_version();
}

}  // namespace

std::string cuda_version() { return version_text(CUDART_VERSION); }

int count_devices() {
  const std::string setting = versions(driver_version());
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), setting);
  if (count == 0) cuda::check(cudaErrorNoDevice, setting);
  return count;
}

DeviceInfo open_device(int index) {
  cudaDeviceProp card{};
  cuda::check(cudaGetDeviceProperties(&card, index));
  DeviceInfo info = {index, card.name, dotted(card.major, card.minor), driver_version(),
                     card.totalGlobalMem};
  const std::string setting = versions(info.driver) + "; card " + std::to_string(index) + ", " +
                              info.name + ", compute capability " + info.capability;
  cuda::check(cudaSetDevice(index), setting);
  cudaFuncAttributes attributes{};
  cuda::check(cudaFuncGetAttributes(&attributes, prove_loadable), setting);
  return info;
}

// An error that poisons the context, ours or another library's, comes back from all later work.
void resume_device(int index) {
  cuda::check(cudaSetDevice(index));
  cuda::synchronize();
}

}  // namespace paralingam
