#pragma once

#include <optional>

#include "cuda/device.h"

namespace paralingam {

// What one process knows of its GPU. Making one touches nothing.
class Gpu {
 public:
  // Opens the device and, the first time, checks it against the CPU. Throws DeviceError.
  const DeviceInfo& require();

  // Its start-up has been paid for.
  bool is_open() const { return info_.has_value(); }

 private:
  std::optional<DeviceInfo> info_;
  // The process that started CUDA. Its forked children cannot use it.
  std::optional<long> owner_;
};

}  // namespace paralingam
