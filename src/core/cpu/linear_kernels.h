// The sums of a residual, in double.
#pragma once

#include "cpu/kernels.h"
#include "cpu/simd.h"

namespace paralingam {
namespace {

constexpr std::size_t kDoubles = kLanes<double>;

PARALINGAM_TARGET inline ResidualSums residual_sums(const double* x, const double* y,
                                                    std::size_t rows, Line line) {
  constexpr std::size_t kChains = 4;
  Doubles plain[kChains] = {};
  Doubles squared[kChains] = {};
  Doubles crossed[kChains] = {};
  std::size_t row = 0;
  for (; row + kChains * kDoubles <= rows; row += kChains * kDoubles) {
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kChains; ++k) {
      const Doubles regressor = load(y + row + k * kDoubles);
      const Doubles t = load(x + row + k * kDoubles) - line.slope * regressor - line.mean;
      plain[k] += t;
      squared[k] += t * t;
      crossed[k] += t * regressor;
    }
  }
  ResidualSums sums = {total((plain[0] + plain[1]) + (plain[2] + plain[3])),
                       total((squared[0] + squared[1]) + (squared[2] + squared[3])),
                       total((crossed[0] + crossed[1]) + (crossed[2] + crossed[3]))};
  for (; row < rows; ++row) {
    const double t = x[row] - line.slope * y[row] - line.mean;
    sums = {sums.plain + t, sums.squared + t * t, sums.crossed + t * y[row]};
  }
  return sums;
}

}  // namespace
}  // namespace paralingam
