#include "cpu_backend/cpu_backend.h"
#include "harness.h"
#include "subjects.h"

namespace paralingam::testing {

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const Kernels* kernels : supported_kernels()) {
    for (const std::size_t threads : {1, 3}) {
      all.push_back({text(kernels->name, ", ", threads, " threads"), [=](Table table, auto use) {
                       Monitor silent;
                       ThreadPool pool(threads, silent);
                       use(*make_cpu_backend(table, *kernels, pool));
                     }});
    }
  }
  return all;
}

// Sanitizers look for faults that small cases show as well.
bool runs_large_cases() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return false;
#else
  return true;
#endif
}

}  // namespace paralingam::testing
