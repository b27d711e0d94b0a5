// Bounds on scores, and the tie rule.
#pragma once

#include "order/pair_test.h"

namespace paralingam {

constexpr double kZeroScore = 1e-24;
constexpr double kTieFactor = 1 + 1e-6;

// What one pair adds to the score of the variable whose I is `statistic`.
PARALINGAM_HOST_DEVICE inline double harm(double statistic) {
  return statistic < 0 ? statistic * statistic : 0;
}

// Bounds on the harm that `tests` partners have done to a variable.
struct PartialScore {
  double lower;
  double upper;
  unsigned tests;
};

PARALINGAM_HOST_DEVICE inline PartialScore harm_to_first(Estimate statistic) {
  return {harm(statistic.value + statistic.error), harm(statistic.value - statistic.error), 1};
}

PARALINGAM_HOST_DEVICE inline PartialScore harm_to_second(Estimate statistic) {
  return harm_to_first({-statistic.value, statistic.error});
}

inline void add_weighted(PartialScore& sum, PartialScore harm, double weight) {
  sum.lower += weight * harm.lower;
  sum.upper += weight * harm.upper;
}

inline double counted(double score) { return score < kZeroScore ? 0 : score; }

// The least complete score so far, which every other variable must beat or tie.
class Leader {
 public:
  void offer(Variable variable, double upper) {
    const double score = counted(upper);
    if (score < score_ || (score == score_ && variable < variable_)) {
      score_ = score;
      variable_ = variable;
    }
  }

  // No score above this can tie.
  double cutoff() const { return score_ > 0 ? score_ * kTieFactor : kZeroScore; }

  bool can_lose_to(Variable variable, double lower) const {
    if (score_ == 0 && variable > variable_) return false;
    return counted(lower) <= score_ * kTieFactor;
  }

 private:
  double score_ = kUnbounded;
  Variable variable_ = kNoVariable;
};

}  // namespace paralingam
