// Regressions on many parents, as changes to one that has been solved. With k parents and p
// candidates, a fit then takes k^2 steps and not k^3, and its offers k p and not k^2 p.
#pragma once

#include "sparse/local_score.h"
#include "sparse/sample.h"

namespace paralingam::sparse {

// The least squares score of `target`, anchored at `parents`. It borrows `plain`, which fits the
// sets that are far from those. Null if the parents are nearly collinear, or if the equation leaves
// out rows.
std::unique_ptr<LocalScore> make_anchored_score(const Sample& sample, Variable target,
                                                const Variables& parents, const LocalScore& plain);

}  // namespace paralingam::sparse
