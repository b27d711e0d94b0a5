// A stand-in for the CUDA runtime that runs the real kernels on the CPU, for tests alone.
// It checks logic, not memory ordering, device arithmetic or speed.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>

#define __global__
#define __device__
#define __shared__ static
#define CUDART_VERSION 13000

struct dim3 {
  explicit dim3(unsigned count = 0) : x(count) {}
  unsigned x;
};

struct alignas(16) float4 {
  float x, y, z, w;
};

struct alignas(16) double2 {
  double x, y;
};

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorStubLibrary,
  cudaErrorInsufficientDriver,
  cudaErrorCallRequiresNewerDriver,
  cudaErrorUnsupportedPtxVersion,
  cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice,
  cudaErrorInvalidDeviceFunction,
  cudaErrorLaunchFailure
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
constexpr unsigned cudaHostAllocMapped = 2;
using cudaStream_t = void*;

struct cudaDeviceProp {
  const char* name;
  int major, minor;
  std::size_t totalGlobalMem;
};

struct cudaFuncAttributes {};

namespace shim {

struct Settings {
  // Blocks and threads run from the last to the first.
  bool reversed = false;
  int driver_version = 13000;
  cudaError_t device_count_status = cudaSuccess;
  cudaError_t kernel_image_status = cudaSuccess;
  // The call with this number fails, counting from 1. Calls that free memory are not counted.
  long failing_call = 0;
  long calls = 0;
  // Adds this to the result of each shuffle, as a card that computes wrongly might.
  double shuffle_error = 0;
};

extern Settings settings;
extern long live_allocations;

// Holds the work back until the next synchronisation, so that a missing one shows.
cudaError_t enqueue(std::function<void()> work);
void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel);
double exchange_in_warp(double value, unsigned lane_mask);

template <typename... Parameters, std::size_t... Indices>
std::function<void()> bind(void (*kernel)(Parameters...), void** arguments,
                           std::index_sequence<Indices...>) {
  return std::bind(kernel, *static_cast<Parameters*>(arguments[Indices])...);
}

}  // namespace shim

extern dim3 threadIdx, blockIdx;

void __syncthreads();

template <typename Real>
Real __shfl_xor_sync(unsigned, Real value, unsigned lane_mask) {
  return static_cast<Real>(shim::exchange_in_warp(value, lane_mask));
}

#define __log2f log2f

inline float __fdividef(float dividend, float divisor) { return dividend / divisor; }

template <typename T>
T atomicAdd(T* target, T value) {
  return std::exchange(*target, *target + value);
}

inline unsigned atomicCAS(unsigned* target, unsigned expected, unsigned value) {
  return std::exchange(*target, *target == expected ? value : *target);
}

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int device);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t width, std::size_t height,
                         cudaMemcpyKind kind);

inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, void (*)()) {
  return shim::settings.kernel_image_status;
}

template <typename... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                             void** arguments, std::size_t, cudaStream_t) {
  if (blocks.x == 0) return cudaErrorInvalidConfiguration;
  const auto bound = shim::bind(kernel, arguments, std::index_sequence_for<Parameters...>());
  return shim::enqueue([=] { shim::run_grid(blocks.x, threads.x, bound); });
}
