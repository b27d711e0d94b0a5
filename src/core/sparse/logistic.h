#pragma once

#include "sparse/equation_score.h"
#include "sparse/sample.h"

namespace paralingam::sparse {

// The log odds of the greater of the target's two values are linear in its parents and covariates.
std::unique_ptr<EquationScore> make_logistic_score(const Sample& sample, Variable target);

}  // namespace paralingam::sparse
