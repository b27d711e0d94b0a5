// For configure: prints the compute capability of each card, such as 87, or nothing. It asks the
// driver itself, since Jetson systems may have neither nvidia-smi nor nvcc's -arch=native.
#include <dlfcn.h>

#include <cstdio>

int main() {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) return 0;
  const auto start = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const auto get_card = reinterpret_cast<int (*)(int*, int)>(dlsym(driver, "cuDeviceGet"));
  const auto get_attribute =
      reinterpret_cast<int (*)(int*, int, int)>(dlsym(driver, "cuDeviceGetAttribute"));
  if (!start || !get_card || !get_attribute || start(0) != 0) return 0;

  constexpr int kMajor = 75;
  constexpr int kMinor = 76;
  for (int index = 0, card = 0; get_card(&card, index) == 0; ++index) {
    int major = 0;
    int minor = 0;
    if (get_attribute(&major, kMajor, card) == 0 && get_attribute(&minor, kMinor, card) == 0) {
      std::printf("%d%d\n", major, minor);
    }
  }
}
