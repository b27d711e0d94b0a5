#pragma once

#include "sparse/graph.h"
#include "sparse/parent_search.h"

namespace paralingam::sparse {

// How far a climb goes.
struct Pace {
  int most_sweeps = 40;
  // A sweep that gains less than this for each variable counts as level.
  double least_sweep_gain = 0.02;
  // Is each parent tried against a substitute, before each sweep and after the last?
  bool exchanges_parents = false;
  // A quick score may tie among equivalent graphs, as a Gaussian one does. So many sweeps may move
  // among those without a gain, in search of one that leads on.
  int level_sweeps = 2;
};

// Moves one variable at a time to its best place in the order, until none gains by it. They take
// their turns as in `sweep_order`. `report(sweeps)` is told how far it has come.
void climb(Graph& graph, const Scoring& scoring, const Pace& pace, const Variables& sweep_order,
           const std::function<void(double sweeps)>& report);

}  // namespace paralingam::sparse
