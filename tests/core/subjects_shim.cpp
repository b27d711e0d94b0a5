#include <cuda_runtime.h>

#include "cuda/device.h"
#include "subjects.h"

namespace paralingam::testing {

// A missing barrier may show in only one of the two orders, and a bound that is too tight with
// errors of only one sign.
std::vector<Subject> subjects() {
  std::vector<Subject> both;
  for (const bool reversed : {false, true}) {
    both.push_back({reversed ? "shim, last thread first" : "shim", [=](Table table, auto use) {
                      shim::settings = {};
                      shim::settings.reversed = reversed;
                      shim::settings.lean = reversed ? -1 : 1;
                      Monitor silent;
                      use(*make_cuda_backend(table, silent));
                    }});
  }
  return both;
}

bool runs_large_cases() { return false; }

}  // namespace paralingam::testing
