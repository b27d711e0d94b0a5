// tanh |u| = (1 - e) / (1 + e), where e = exp(-2 |u|). The error is a few roundings of 1.
#pragma once

#include "cpu/exponential.h"
#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

PARALINGAM_TARGET inline double replace_by_tanh(double* values, std::size_t rows) {
  constexpr std::size_t kCount = 2 * kAtOnce;
  constexpr double kRates[2] = {-2 / kLog2, -2 / kLog2};
  const Doubles largest = broadcast(kLargestExponentiated);
  Doubles squares = {};
  for (std::size_t row = 0; row < rows; row += kCount * kDoubles) {
    Doubles decays[kCount];
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kCount; ++k) {
      const Doubles size = magnitude<double>(load(values + row + k * kDoubles));
      decays[k] = size < largest ? size : largest;
    }
    exponentiate(decays, kRates);
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kCount; ++k) {
      double* place = values + row + k * kDoubles;
      const Doubles size = (1 - decays[k]) / (1 + decays[k]);
      store(place, load(place) < 0 ? -size : size);
      squares += size * size;
    }
  }
  return total(squares);
}

}  // namespace
}  // namespace paralingam
