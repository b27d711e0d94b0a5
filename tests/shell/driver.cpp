// A stand-in for libcuda.so.1. It fails to start with the code in STAND_IN_ERROR, or else lists
// cards of the compute capabilities in STAND_IN_CARDS, such as "87 90". It can run nothing.
#include <dlfcn.h>

#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

namespace {

constexpr int kInvalidDevice = 101;
constexpr int kMajorCapability = 75;

std::vector<int> numbers_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream text(value == nullptr ? "" : value);
  return {std::istream_iterator<int>(text), {}};
}

int start_up_status() {
  const std::vector<int> codes = numbers_in("STAND_IN_ERROR");
  return codes.empty() ? 0 : codes[0];
}

}  // namespace

extern "C" {

int cuInit(unsigned) { return start_up_status(); }

int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}

int cuDeviceGet(int* card, int index) {
  *card = index;
  return index < static_cast<int>(numbers_in("STAND_IN_CARDS").size()) ? 0 : kInvalidDevice;
}

int cuDeviceGetAttribute(int* value, int attribute, int card) {
  const int capability = numbers_in("STAND_IN_CARDS").at(card);
  *value = attribute == kMajorCapability ? capability / 10 : capability % 10;
  return 0;
}

// The runtime finds every other function through these.
int cuGetProcAddress(const char* name, void** function, int, unsigned long long) {
  void* own = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
  *function = own != nullptr ? own : reinterpret_cast<void*>(start_up_status);
  return 0;
}

int cuGetProcAddress_v2(const char* name, void** function, int version, unsigned long long flags,
                        int* status) {
  if (status != nullptr) *status = 0;
  return cuGetProcAddress(name, function, version, flags);
}
}
