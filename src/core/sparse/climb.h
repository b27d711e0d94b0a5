#pragma once

#include "sparse/parent_search.h"

namespace paralingam::sparse {

// An order, and each variable's parents among those before it.
struct Graph {
  Variables order;
  std::vector<Variables> parents;

  std::size_t edges() const {
    std::size_t count = 0;
    for (const Variables& set : parents) count += set.size();
    return count;
  }
};

// Moves one variable at a time to its best place in the order, until none gains by it. They take
// their turns as in `turns`. `report(sweeps)` is told how far it has come.
void climb(Graph& graph, const Rules& rules, const Variables& turns,
           const std::function<void(double sweeps)>& report);

}  // namespace paralingam::sparse
