// With e = exp(-|m|), a row with the margin m adds 2 (log(1 + e) + max(-m, 0)) to the deviance.
#pragma once

#include "cpu/exponential.h"
#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

// For e from 0 to 1. It is 2 atanh(s) for s = e / (2 + e), whose series gains a digit a term.
PARALINGAM_INLINE Doubles log_of_one_plus(Doubles e) {
  constexpr int kTerms = 16;
  const Doubles s = e / (2 + e);
  Doubles sum = {};
  PARALINGAM_UNROLL
  for (int term = 0; term < kTerms; ++term) sum = sum * (s * s) + 2.0 / (2 * (kTerms - term) - 1);
  return s * sum;
}

PARALINGAM_TARGET inline double logistic_terms(const double* margins, const double* weights,
                                               std::size_t rows, double* misses,
                                               double* variances) {
  constexpr double kRates[2] = {-1 / kLog2, -1 / kLog2};
  // Beyond it, products of the variances could be subnormal.
  const Doubles largest = broadcast(300.0);
  Doubles sum = {};
  for (std::size_t row = 0; row < round_up(rows, kProductStep); row += kDoubles) {
    const Doubles margin = load(margins + row);
    const Doubles weight = load(weights + row);
    const Doubles size = magnitude<double>(margin);
    Doubles decay[1] = {size < largest ? size : largest};
    exponentiate(decay, kRates);
    const Doubles likelier = 1 / (1 + decay[0]);
    const Doubles rarer = decay[0] * likelier;
    store(misses + row, weight * (margin < 0 ? likelier : rarer));
    store(variances + row, weight * likelier * rarer);
    sum += weight * (2 * log_of_one_plus(decay[0]) + (size - margin));
  }
  return total(sum);
}

}  // namespace
}  // namespace paralingam
