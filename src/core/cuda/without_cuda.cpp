#include "cuda/device.h"

namespace paralingam {
namespace {

[[noreturn]] void refuse() { throw DeviceError(DeviceProblem::kNotBuilt, ""); }

}  // namespace

std::string cuda_version() { return ""; }

int count_devices() { refuse(); }

DeviceInfo open_device(int /*index*/) { refuse(); }

void resume_device(int /*index*/) { refuse(); }

std::unique_ptr<Backend> make_cuda_backend(Table /*table*/, Monitor& /*monitor*/) { refuse(); }

}  // namespace paralingam
