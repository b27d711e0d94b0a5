// Cards, memory and the stream. Each allocation is one malloc, so AddressSanitizer guards its ends.
#include <cstdlib>
#include <cstring>
#include <vector>

#include "cuda_runtime.h"

long shim::live_allocations = 0;

namespace {

std::vector<std::function<void()>> stream;

bool is_failing() { return ++shim::settings.calls == shim::settings.failing_call; }

bool is_work_failing() { return shim::settings.is_poisoned |= is_failing(); }

bool has_room_for(std::size_t bytes) {
  const shim::Settings& settings = shim::settings;
  const auto largest = settings.largest_blocks.find(settings.current_card);
  return settings.full_cards.count(settings.current_card) == 0 &&
         (largest == settings.largest_blocks.end() || bytes <= largest->second);
}

void drain() {
  for (const auto& work : std::exchange(stream, {})) work();
}

}  // namespace

// Work before a failure still happens, and at once: its host buffers are about to go.
cudaError_t shim::enqueue(std::function<void()> work) {
  if (is_work_failing()) {
    drain();
    return cudaErrorLaunchFailure;
  }
  stream.push_back(std::move(work));
  return cudaSuccess;
}

const char* cudaGetErrorString(cudaError_t) { return "an error from the shim"; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = shim::settings.driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (shim::settings.device_count_status == cudaSuccess) *count = shim::settings.cards;
  return shim::settings.device_count_status;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int) {
  *card = {"host shim", 0, 0, 0};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) {
  *value = shim::settings.greatest_pitch;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = shim::settings.current_card;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= shim::settings.cards) return cudaErrorInvalidDevice;
  if (shim::settings.busy_cards.count(device) > 0) return cudaErrorDevicesUnavailable;
  shim::settings.current_card = device;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (shim::settings.is_poisoned) return cudaErrorLaunchFailure;
  if (is_failing() || !has_room_for(bytes)) return cudaErrorMemoryAllocation;
  ++shim::live_allocations;
  // All ones is a NaN, so reading unwritten memory spoils the result.
  *memory = std::memset(std::malloc(bytes), 0xff, bytes);
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned) {
  return cudaMalloc(memory, bytes);
}

cudaError_t cudaFree(void* memory) {
  drain();
  --shim::live_allocations;
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaStreamSynchronize(cudaStream_t) {
  drain();
  return is_work_failing() ? cudaErrorLaunchFailure : cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t) {
  return shim::enqueue([=] { std::memset(target, value, bytes); });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes, cudaMemcpyKind,
                            cudaStream_t) {
  return shim::enqueue([=] {
    if (bytes > 0) std::memcpy(target, source, bytes);
  });
}

cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind) {
  const cudaError_t status = cudaStreamSynchronize(nullptr);
  std::memcpy(target, source, bytes);
  return status;
}

cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t width, std::size_t height,
                         cudaMemcpyKind) {
  const std::size_t greatest = shim::settings.greatest_pitch;
  if (target_pitch > greatest || source_pitch > greatest) return cudaErrorInvalidPitchValue;
  const cudaError_t status = cudaStreamSynchronize(nullptr);
  for (std::size_t k = 0; k < height; ++k) {
    std::memcpy(static_cast<char*>(target) + k * target_pitch,
                static_cast<const char*>(source) + k * source_pitch, width);
  }
  return status;
}
