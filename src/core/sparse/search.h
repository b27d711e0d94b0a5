#pragma once

#include <optional>

#include "cpu/thread_pool.h"
#include "sparse/constraints.h"
#include "sparse/graph.h"
#include "sparse/local_score.h"

namespace paralingam::sparse {

struct SearchProblem {
  LocalScores scores;
  const Constraints& constraints;
  // Multiplies the price of every edge.
  double penalty;
  // Of the table. They say only how many further starts are affordable.
  std::size_t rows;
  // Multiplies the number of those starts.
  double effort = 1;
  // The part of the whole fit's progress that this search is.
  double progress_from = 0;
  double progress_to = 1;
  // Are there many variables, most of which could stand in for each other as parents?
  bool has_shared_cause = false;
};

// What is known of the variables before any is scored.
struct Starts {
  // Every variable. It is the order of the start without edges, and of the moves in each sweep.
  Variables order;
  // By variable: it repeats another, and so is no parent unless the prior requires it.
  std::vector<char> is_copy;
  // Another method's estimate, which need not obey the prior.
  std::optional<Graph> pilot;
};

struct ScoredGraph {
  Graph graph;
  double score = HUGE_VAL;
  // The penalty's, as it was learnt.
  double base_price = 0;
  // Of one more edge.
  double price = 0;
};

// The best graph that climbs from a few starts reach. It draws no random numbers.
ScoredGraph search_graph(const SearchProblem& problem, const Starts& starts, ThreadPool& pool);

}  // namespace paralingam::sparse
