// What the rest of the library sees of CUDA. Without nvcc, without_cuda.cpp implements it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "common/monitor.h"
#include "order/backend.h"

namespace paralingam {

enum class DeviceProblem {
  kNotBuilt,
  kNoDriver,
  kOldDriver,
  kNoDevice,
  kNoCode,
  kOutOfMemory,
  kForked,
  kWrongResult,
  kFailed
};

class DeviceError : public std::runtime_error {
 public:
  DeviceError(DeviceProblem problem, const std::string& detail)
      : std::runtime_error(detail), problem_(problem) {}

  DeviceProblem problem() const { return problem_; }

 private:
  DeviceProblem problem_;
};

struct DeviceInfo {
  std::string name;
  std::string capability;
  std::string driver;
  std::size_t total_bytes;
};

// The toolkit's version, or empty. Touches no device.
std::string cuda_version();

// Starts CUDA in this process, or throws a DeviceError that says why it cannot.
DeviceInfo open_device();

// This and every call on the back end throw DeviceError. Both arguments must outlive it.
std::unique_ptr<Backend> make_cuda_backend(Table table, Monitor& monitor);

}  // namespace paralingam
