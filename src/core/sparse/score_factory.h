// The one place that decides which kind of equation a variable has.
#pragma once

#include "sparse/least_squares.h"
#include "sparse/logistic.h"

namespace paralingam::sparse {

// The score borrows the sample.
inline std::unique_ptr<EquationScore> make_score(const Sample& sample, Variable target) {
  if (sample.is_two_valued(target) && !sample.is_constant_in_own_rows(target)) {
    return make_logistic_score(sample, target);
  }
  return make_least_squares_score(sample, target);
}

}  // namespace paralingam::sparse
