// Where to climb from. Nothing depends on the order of the columns, apart from ties.
#pragma once

#include "sparse/pilot.h"
#include "sparse/sample.h"
#include "sparse/search.h"

namespace paralingam::sparse {

// The most connected variables come first. There is a pilot only if the unperturbed rows are
// enough.
Starts find_starts(const Sample& sample, const Constraints& constraints,
                   const PilotEstimator& estimate_pilot, ThreadPool& pool);

// Is the table too wide for a pilot, with a typical pair of variables that is plainly correlated?
bool has_shared_cause(const Sample& sample, const Constraints& constraints, ThreadPool& pool);

}  // namespace paralingam::sparse
