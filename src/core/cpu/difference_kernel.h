// The difference screen of order/screening.h.
#pragma once

#include <algorithm>

#include "cpu/exponential.h"
#include "cpu/kernels.h"

namespace paralingam {
namespace {

PARALINGAM_TARGET inline std::array<Moments, 2> screen_differences(const float* x, const float* y,
                                                                   std::size_t rows, double c) {
  using Floats = Vector<float>;
  constexpr std::size_t kStep = kAtOnce / 2 * kLanes<float>;
  constexpr std::size_t kBlock = 16 * kLanes<float>;
  constexpr float kRates[2] = {static_cast<float>(-2 / kLog2), static_cast<float>(-0.5 / kLog2)};
  const auto stretch = static_cast<float>(gain_less_one(c));
  const auto slope = static_cast<float>(c * (1 + gain_less_one(c)));
  const Floats largest = broadcast(Exponential<float>::kLargestU);
  const std::size_t padded_rows = round_up(rows, kStep);

  Doubles log_cosh[2] = {};
  Doubles gauss[2] = {};
  for (std::size_t block = 0; block < padded_rows; block += kBlock) {
    const std::size_t block_end = std::min(block + kBlock, padded_rows);
    Floats block_log_cosh[2] = {};
    Floats block_gauss[2] = {};
    for (std::size_t row = block; row < block_end; row += kStep) {
      Floats d[kAtOnce];
      Bits<float> sign[kAtOnce];
      Floats square[kAtOnce];
      Floats powers[2 * kAtOnce];
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kAtOnce; ++k) {
        const std::size_t offset = row + k / 2 * kLanes<float>;
        const Floats target = load((k % 2 == 0 ? x : y) + offset);
        d[k] = stretch * target - slope * load((k % 2 == 0 ? y : x) + offset);
        const Floats middle = target + 0.5F * d[k];
        const Floats size = magnitude<float>(middle);
        sign[k] = to_bits<float>(middle) & 0x80000000U;
        powers[2 * k] = size < largest ? size : largest;
        square[k] = powers[2 * k] * powers[2 * k];
        powers[2 * k + 1] = square[k];
      }
      exponentiate<float>(powers, kRates);
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kAtOnce; ++k) {
        const Floats unsigned_tanh = (1.0F - powers[2 * k]) / (1.0F + powers[2 * k]);
        const Floats tanh = from_bits<float>(to_bits<float>(unsigned_tanh) ^ sign[k]);
        add_differences(d[k], tanh, square[k], powers[2 * k + 1], block_log_cosh[k % 2],
                        block_gauss[k % 2]);
      }
    }
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < 2; ++k) {
      log_cosh[k] += in_double(block_log_cosh[k]);
      gauss[k] += in_double(block_gauss[k]);
    }
  }
  const auto n = static_cast<double>(rows);
  return {Moments{total(log_cosh[0]) / n, total(gauss[0]) / n},
          Moments{total(log_cosh[1]) / n, total(gauss[1]) / n}};
}

}  // namespace
}  // namespace paralingam
