// Kernels for regressions on a few chosen columns. Kernels says what each does.
#pragma once

#include <algorithm>

#include "cpu/linear_kernels.h"

namespace paralingam {
namespace {

// Independent sums, enough to hide the latency of the multiply-adds.
constexpr std::size_t kSums = kVectorBytes == 64 ? 8 : 4;

PARALINGAM_INLINE void combine(Doubles (&sums)[kSums], const double* const* sources,
                               const double* weights, std::size_t count, std::size_t first) {
  PARALINGAM_UNROLL
  for (Doubles& sum : sums) sum = Doubles{};
  for (std::size_t i = 0; i < count; ++i) {
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kSums; ++k) {
      sums[k] += weights[i] * load(sources[i] + first + k * kDoubles);
    }
  }
}

PARALINGAM_TARGET inline void combine_columns(double* target, const double* const* sources,
                                              const double* weights, std::size_t count,
                                              std::size_t rows) {
  for (std::size_t row = 0; row < round_up(rows, kRowStep); row += kSums * kDoubles) {
    Doubles sums[kSums];
    combine(sums, sources, weights, count, row);
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kSums; ++k) store(target + row + k * kDoubles, sums[k]);
  }
}

PARALINGAM_TARGET inline double scan_candidates(const PartialScan& scan, std::size_t first,
                                                double* explained) {
  Doubles greatest = {};
  for (std::size_t offset = 0; offset < kRowStep; offset += kSums * kDoubles) {
    Doubles variances[kSums];
    Doubles sums[kSums];
    PARALINGAM_UNROLL
    for (Doubles& variance : variances) variance = broadcast(1.0);
    for (std::size_t i = 0; i < scan.count; ++i) {
      combine(sums, scan.rows, scan.whitener + triangle_size(i + 1), i + 1, first + offset);
      PARALINGAM_UNROLL
      for (std::size_t k = 0; k < kSums; ++k) variances[k] -= sums[k] * sums[k];
    }
    combine(sums, scan.rows, scan.weights, scan.count + 1, first + offset);
    PARALINGAM_UNROLL
    for (std::size_t k = 0; k < kSums; ++k) {
      const Doubles share =
          variances[k] > scan.least_variance ? sums[k] * sums[k] / variances[k] : Doubles{};
      store(explained + offset + k * kDoubles, share);
      greatest = share > greatest ? share : greatest;
    }
  }
  double result = 0;
  for (std::size_t lane = 0; lane < kDoubles; ++lane) result = std::max(result, greatest[lane]);
  return result;
}

}  // namespace
}  // namespace paralingam
