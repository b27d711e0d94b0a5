#pragma once

#include "edges/edges.h"
#include "sparse/constraints.h"
#include "sparse/equation_score.h"
#include "sparse/observations.h"
#include "sparse/pilot.h"

namespace paralingam::sparse {

struct SparseFit {
  Variables order;
  // Sorted by `to`, then by `from`. Into a logistic equation, the coefficients are log odds. An
  // edge from beyond the table's variables is the shift that a condition makes.
  std::vector<Edge> edges;
  // By variable.
  std::vector<Units> units;
  std::vector<Noise> noises;
  double score = 0;
  double base_price = 0;
  double search_seconds = 0;
  double edge_seconds = 0;
};

SparseFit fit_sparse(const Observations& observations, const Constraints& prior, double penalty,
                     const PilotEstimator& estimate_pilot, const Kernels& kernels,
                     ThreadPool& pool);

}  // namespace paralingam::sparse
