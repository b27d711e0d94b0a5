#include "cuda/device.h"

namespace paralingam {

std::string cuda_version() { return ""; }

DeviceInfo open_device() { throw DeviceError(DeviceProblem::kNotBuilt, ""); }

std::unique_ptr<Backend> make_cuda_backend(Table /*table*/, Monitor& /*monitor*/) {
  throw DeviceError(DeviceProblem::kNotBuilt, "");
}

}  // namespace paralingam
