// Tests of independence between residuals, by the covariances of their features.
#pragma once

#include "checks/features.h"

namespace paralingam {

// With F the earlier residual's features, less their linear part, and G the later one's. All are 0
// if F or G is, as F is for a residual with two values.
struct DependenceTest {
  // |F'G|^2 / n, shifted and scaled so that three of its cumulants are those of a chi-squared.
  double statistic;
  double freedom;
  // |F'G|^2 / (|F'F| |G'G|), which is between 0 and 1.
  double squared_strength;
};

// One side of a test, with the features of all its rows.
class ResidualFeatures {
 public:
  ResidualFeatures(ScaledColumn residual, PairSide side, const TestContext& context);

  // Of an earlier residual.
  DependenceTest test_against(const ResidualFeatures& later) const;

 private:
  std::size_t rows_;
  const Kernels& kernels_;
  Columns<double> columns_;
  Traces traces_;
};

// Each of `pairs` has the earlier first. It keeps the features of only a chunk of rows at a time.
std::vector<DependenceTest> test_dependence(Table residuals, const std::vector<Pair>& pairs,
                                            const TestContext& context);

// Tests the first of each pair against what it leaves of the second. The columns are centred, and
// their squares must not overflow.
std::vector<DependenceTest> test_regressions(Table columns, const std::vector<Pair>& pairs,
                                             const TestContext& context);

}  // namespace paralingam
