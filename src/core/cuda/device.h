// What the rest of the library sees of CUDA. Without nvcc, without_cuda.cpp implements it.
// All but cuda_version() throw a DeviceError that says why they cannot work.
#pragma once

#include <memory>
#include <string>

#include "common/monitor.h"
#include "cuda/device_error.h"
#include "order/backend.h"

namespace paralingam {

struct DeviceInfo {
  // Among the cards that this process sees, from 0.
  int index;
  std::string name;
  std::string capability;
  std::string driver;
  std::size_t total_bytes;
};

// The toolkit's version, or empty. Touches no device.
std::string cuda_version();

// Starts CUDA in this process. The count is at least 1.
int count_devices();

// Makes this card the calling thread's, and checks that there is code for it.
DeviceInfo open_device(int index);

// Makes an open card the calling thread's again, and checks that it still takes work.
void resume_device(int index);

// On the calling thread's card. Every call on the back end can throw too, and both arguments must
// outlive it.
std::unique_ptr<Backend> make_cuda_backend(Table table, Monitor& monitor);

}  // namespace paralingam
