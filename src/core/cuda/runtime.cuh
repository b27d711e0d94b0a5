// Checked CUDA calls, and memory that frees itself.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <type_traits>

#include "cuda/device.h"

namespace paralingam::cuda {

constexpr unsigned kWarp = 32;
constexpr unsigned kBlock = 256;

inline DeviceProblem problem_of(cudaError_t status) {
  switch (status) {
    case cudaErrorStubLibrary:
      return DeviceProblem::kNoDriver;
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
      return DeviceProblem::kOldDriver;
    case cudaErrorSystemDriverMismatch:
      return DeviceProblem::kDriverMismatch;
    case cudaErrorCompatNotSupportedOnDevice:
      return DeviceProblem::kCompatibilityUnsupported;
    case cudaErrorSystemNotReady:
      return DeviceProblem::kSystemNotReady;
    case cudaErrorInitializationError:
      return DeviceProblem::kNotStarted;
    case cudaErrorNoDevice:
      return DeviceProblem::kNoDevice;
    case cudaErrorDevicesUnavailable:
      return DeviceProblem::kBusy;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorJitCompilerNotFound:
      return DeviceProblem::kNoCode;
    case cudaErrorMemoryAllocation:
      return DeviceProblem::kOutOfMemory;
    default:
      return DeviceProblem::kFailed;
  }
}

// `setting` is what else the user needs to make sense of an error.
inline void check(cudaError_t status, const std::string& setting = "") {
  if (status == cudaSuccess) return;
  throw DeviceError(problem_of(status), "CUDA error " + std::to_string(status) + ": " +
                                            cudaGetErrorString(status) +
                                            (setting.empty() ? "" : "; " + setting));
}

inline void synchronize() { check(cudaStreamSynchronize(nullptr)); }

// Runs `kernel` on at least `threads` threads, in blocks of kBlock.
template <typename... Parameters>
void launch(void (*kernel)(Parameters...), std::size_t threads,
            std::common_type_t<Parameters>... arguments) {
  void* addresses[] = {&arguments...};
  const dim3 blocks(static_cast<unsigned>(divide_up(threads, kBlock)));
  // Up to CUDA 12.4 this takes a `const T*`, from which no function type can be deduced.
  check(cudaLaunchKernel<void(Parameters...)>(kernel, blocks, dim3(kBlock), addresses, 0, nullptr));
}

// Freeing fails only after an earlier failure, which has been thrown already.
struct FreeOnDevice {
  void operator()(void* memory) const { cudaFree(memory); }
};

struct FreePinned {
  void operator()(void* memory) const {
    cudaStreamSynchronize(nullptr);
    cudaFreeHost(memory);
  }
};

template <typename T>
using DeviceArray = std::unique_ptr<T[], FreeOnDevice>;

// Host memory that kernels can write to. Results come back this way, without a copy to wait for.
template <typename T>
using PinnedArray = std::unique_ptr<T[], FreePinned>;

template <typename T>
DeviceArray<T> device_array(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, std::max<std::size_t>(count, 1) * sizeof(T)));
  return DeviceArray<T>(static_cast<T*>(memory));
}

template <typename T>
PinnedArray<T> pinned_array(std::size_t count) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocMapped));
  return PinnedArray<T>(static_cast<T*>(memory));
}

template <typename T>
void clear(T* device, std::size_t count) {
  check(cudaMemsetAsync(device, 0, count * sizeof(T), nullptr));
}

template <typename T>
void download(T* host, const T* device, std::size_t count) {
  check(cudaMemcpyAsync(host, device, count * sizeof(T), cudaMemcpyDeviceToHost, nullptr));
  synchronize();
}

// The longest step from one line to the next that cudaMemcpy2D accepts, in bytes.
inline std::size_t greatest_pitch() {
  int device = 0;
  int pitch = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&pitch, cudaDevAttrMaxPitch, device));
  return pitch;
}

// A list that the host sends to kernels. The stream must be synchronised between two sends.
template <typename T>
class Upload {
 public:
  explicit Upload(std::size_t capacity)
      : staged_(pinned_array<T>(capacity)), device_(device_array<T>(capacity)) {}

  const T* send(const T* items, std::size_t count) {
    std::copy_n(items, count, staged_.get());
    check(cudaMemcpyAsync(device_.get(), staged_.get(), count * sizeof(T), cudaMemcpyHostToDevice,
                          nullptr));
    return device_.get();
  }

 private:
  PinnedArray<T> staged_;
  DeviceArray<T> device_;
};

}  // namespace paralingam::cuda
