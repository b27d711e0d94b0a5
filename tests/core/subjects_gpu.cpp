#include "cuda/device.h"
#include "subjects.h"

namespace paralingam::testing {

std::vector<Subject> subjects() {
  return {{open_device(0).name, [](Table table, auto use) {
             Monitor silent;
             use(*make_cuda_backend(table, silent));
           }}};
}

bool runs_large_cases() { return true; }

}  // namespace paralingam::testing
