// The standard fixes the numbers of its engines, but not of its distributions. These are the same
// with every C++ library, so each platform tests the same tables.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace paralingam::testing {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  double sign() { return below(2) == 0 ? 1 : -1; }

  // Never either end.
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 12) + 0.5, -52);
  }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(uniform(0, 2 * M_PI));
  }

  double cauchy() { return std::tan(uniform(-M_PI / 2, M_PI / 2)); }

  template <typename Value>
  void shuffle(std::vector<Value>& values) {
    for (std::size_t k = values.size(); k > 1; --k) std::swap(values[k - 1], values[below(k)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace paralingam::testing
