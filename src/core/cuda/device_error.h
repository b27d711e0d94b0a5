#pragma once

#include <stdexcept>
#include <string>

namespace paralingam {

enum class DeviceProblem {
  kNotBuilt,
  kNoDriver,
  kOldDriver,
  kDriverMismatch,
  kCompatibilityUnsupported,
  kSystemNotReady,
  kNotStarted,
  kNoDevice,
  kUnknownDevice,
  kBusy,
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

  // Programs match on these codes, so none may be renamed.
  const char* cause() const {
    switch (problem_) {
      case DeviceProblem::kNotBuilt:
        return "not_built";
      case DeviceProblem::kNoDriver:
        return "no_driver";
      case DeviceProblem::kOldDriver:
        return "old_driver";
      case DeviceProblem::kDriverMismatch:
        return "driver_mismatch";
      case DeviceProblem::kCompatibilityUnsupported:
        return "compat_unsupported";
      case DeviceProblem::kSystemNotReady:
        return "system_not_ready";
      case DeviceProblem::kNotStarted:
        return "not_started";
      case DeviceProblem::kNoDevice:
        return "no_device";
      case DeviceProblem::kUnknownDevice:
        return "unknown_device";
      case DeviceProblem::kBusy:
        return "device_busy";
      case DeviceProblem::kNoCode:
        return "no_code";
      case DeviceProblem::kOutOfMemory:
        return "device_memory";
      case DeviceProblem::kForked:
        return "forked";
      case DeviceProblem::kWrongResult:
        return "wrong_result";
      case DeviceProblem::kFailed:
        break;
    }
    return "device_failed";
  }

 private:
  DeviceProblem problem_;
};

}  // namespace paralingam
