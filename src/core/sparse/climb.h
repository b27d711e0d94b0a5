#pragma once

#include "sparse/graph.h"
#include "sparse/parent_search.h"

namespace paralingam::sparse {

// Moves one variable at a time to its best place in the order, until none gains by it. They take
// their turns as in `sweep_order`. `report(sweeps)` is told how far it has come.
void climb(Graph& graph, const Scoring& scoring, const Variables& sweep_order,
           const std::function<void(double sweeps)>& report);

}  // namespace paralingam::sparse
