#include <cuda_runtime.h>

#include "cuda/device.h"
#include "subjects.h"

namespace paralingam::testing {

// A missing barrier may show in only one of the two orders.
std::vector<Subject> subjects() {
  std::vector<Subject> both;
  for (const bool reversed : {false, true}) {
    both.push_back({reversed ? "shim, last thread first" : "shim", [=](Table table, auto use) {
                      shim::settings = {};
                      shim::settings.reversed = reversed;
                      Monitor silent;
                      use(*make_cuda_backend(table, silent));
                    }});
  }
  return both;
}

bool runs_large_cases() { return false; }

}  // namespace paralingam::testing
