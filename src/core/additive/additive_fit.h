// The graph of a table whose equations have curves, scales, levels and limits.
#pragma once

#include "additive/coding.h"
#include "sparse/constraints.h"
#include "sparse/experiments.h"
#include "sparse/pilot.h"

namespace paralingam::additive {

struct AdditiveProblem {
  // As they were recorded. The columns may be constant, and may outnumber the rows.
  Table values;
  std::vector<Coding> codings;
  Table covariates;
  // The rows that the score counts.
  std::size_t effective_rows;
  // Multiplies the price of an edge.
  double penalty;
  sparse::Experiments experiments = {};
};

struct Term {
  Variable from;
  Variable to;
  bool is_curved;
};

struct AdditiveGraph {
  Variables order;
  // Sorted by `to`, then by `from`. One from beyond the variables is the shift of a condition.
  std::vector<Term> terms;
  // By variable.
  std::vector<double> powers;
  double score;
  double base_price;
};

AdditiveGraph fit_additive(const AdditiveProblem& problem, const sparse::Constraints& prior,
                           const sparse::PilotEstimator& estimate_pilot, const Kernels& kernels,
                           ThreadPool& pool);

}  // namespace paralingam::additive
