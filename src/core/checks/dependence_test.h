// Tests of independence between residuals, on smooth features: the cosine and sine of each at four
// frequencies. Features of ranks would not do, since the error of a fitted slope breaks the ties of
// a discrete residual in the order of its parent.
#pragma once

#include <vector>

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "order/backend.h"

namespace paralingam {

// With F the earlier residual's features, less their linear part, and G the later one's.
struct DependenceTest {
  // |F'G|^2 / n
  double statistic;
  // |F'G|^2 / (|F'F| |G'G|), which is between 0 and 1.
  double squared_strength;
  // The statistic's cumulants under independence. All are 0 if F is, as for two-valued residuals.
  double mean;
  double variance;
  double third_cumulant;
};

// The columns of `residuals` are standardised and in causal order. Each of `pairs` has the earlier
// first.
std::vector<DependenceTest> test_dependence(Table residuals, const std::vector<Pair>& pairs,
                                            const Kernels& kernels, ThreadPool& pool);

}  // namespace paralingam
