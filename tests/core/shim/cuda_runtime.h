// A stand-in for the CUDA runtime that runs the real kernels on the CPU, for tests alone.
// It checks logic and error bounds, not memory ordering, a card's own arithmetic or speed.
#pragma once

#include <climits>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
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
  cudaSuccess = 0,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidPitchValue = 12,
  cudaErrorStubLibrary = 34,
  cudaErrorInsufficientDriver = 35,
  cudaErrorCallRequiresNewerDriver = 36,
  cudaErrorDevicesUnavailable = 46,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNoKernelImageForDevice = 209,
  cudaErrorJitCompilerNotFound = 221,
  cudaErrorUnsupportedPtxVersion = 222,
  cudaErrorLaunchFailure = 719,
  cudaErrorSystemNotReady = 802,
  cudaErrorSystemDriverMismatch = 803,
  cudaErrorCompatNotSupportedOnDevice = 804
};
enum cudaDeviceAttr { cudaDevAttrMaxPitch };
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
  // The approximate functions err by all that PTX allows: upwards for 1, downwards for -1.
  int lean = 0;
  int driver_version = 13000;
  int cards = 1;
  int current_card = 0;
  std::set<int> busy_cards;
  // Cards on which no memory can be had.
  std::set<int> full_cards;
  // Cards that have no more than so many bytes in one piece.
  std::map<int, std::size_t> largest_blocks;
  int greatest_pitch = INT_MAX;
  cudaError_t device_count_status = cudaSuccess;
  cudaError_t kernel_image_status = cudaSuccess;
  // The call with this number fails, counting from 1. Calls that free memory are not counted.
  long failing_call = 0;
  long calls = 0;
  // Set by any such failure but an allocation's. All later work fails, as it does on a card.
  bool is_poisoned = false;
  // Adds this to the result of each shuffle, as a card that computes wrongly might.
  double shuffle_error = 0;
};

extern Settings settings;
extern long live_allocations;

// Holds the work back until the next synchronisation, so that a missing one shows.
cudaError_t enqueue(std::function<void()> work);
void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel);
double exchange_in_warp(double value, unsigned lane_mask);

float approximate_exp2(float power);
float approximate_log2(float value);
float approximate_quotient(float dividend, float divisor);

template <typename... Parameters, std::size_t... Indices>
std::function<void()> bind(void (*kernel)(Parameters...), void** arguments,
                           std::index_sequence<Indices...>) {
  return std::bind(kernel, *static_cast<Parameters*>(arguments[Indices])...);
}

template <typename... Parameters>
std::function<void()> bind(void (*kernel)(Parameters...), void** arguments) {
  return shim::bind(kernel, arguments, std::index_sequence_for<Parameters...>());
}

}  // namespace shim

extern dim3 threadIdx, blockIdx;

void __syncthreads();

template <typename Real>
Real __shfl_xor_sync(unsigned, Real value, unsigned lane_mask) {
  return static_cast<Real>(shim::exchange_in_warp(value, lane_mask));
}

#define exp2f shim::approximate_exp2
#define __log2f shim::approximate_log2
#define __fdividef shim::approximate_quotient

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
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t width, std::size_t height,
                         cudaMemcpyKind kind);

inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, void (*)()) {
  return shim::settings.kernel_image_status;
}

template <typename Kernel>
cudaError_t cudaLaunchKernel(const Kernel* kernel, dim3 blocks, dim3 threads, void** arguments,
                             std::size_t, cudaStream_t) {
  if (blocks.x == 0) return cudaErrorInvalidConfiguration;
  const auto bound = shim::bind(kernel, arguments);
  return shim::enqueue([=] { shim::run_grid(blocks.x, threads.x, bound); });
}
