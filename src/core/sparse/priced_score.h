// A local score in which experiments make some parents cheaper than others.
#pragma once

#include "sparse/constraints.h"
#include "sparse/experiments.h"
#include "sparse/search.h"

namespace paralingam::sparse {

// As search_graph(), with the prices of `experiments`, and dearer shifts.
ScoredGraph search_priced_graph(SearchProblem problem, const Starts& starts,
                                const Experiments& experiments, ThreadPool& pool);

}  // namespace paralingam::sparse
