#pragma once

#include "sparse/climb.h"

namespace paralingam::sparse {

struct ScoredGraph {
  Graph graph;
  double score = HUGE_VAL;
  // The tariff's, as it was learnt.
  double base_price = 0;
};

// The best graph that climbs from a few starts reach. It draws no random numbers.
ScoredGraph search_graph(const Sample& sample, const Constraints& constraints, double penalty,
                         ThreadPool& pool);

}  // namespace paralingam::sparse
