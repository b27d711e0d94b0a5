#pragma once

#include <vector>

#include "common/causal_order.h"
#include "common/prior.h"
#include "cpu/kernels.h"
#include "cpu/thread_pool.h"

namespace paralingam {

enum class EdgeMethod { kAdaptiveLasso, kLeastSquares, kNone };

struct EdgeOptions {
  EdgeMethod method = EdgeMethod::kAdaptiveLasso;
  double penalty = 1;
  // Of its columns, only those of variables that are not given are read.
  Prior prior;
  // So many of the table's last columns, such as lagged ones, can be parents but get none.
  std::size_t given = 0;
};

struct Edge {
  Variable from;
  Variable to;
  // Between standardised variables.
  double coefficient;
  // In the data's own units.
  double estimate;
};

// Each list is sorted by `to`, then by `from`.
struct Edges {
  std::vector<Edge> kept;
  // Those that the lasso would have kept but for a ban on this direction alone.
  std::vector<Edge> banned;
  // What each determined or nearly determined variable is a combination of, whatever the method.
  std::vector<Edge> dependences;
  // By variable: the share of its deviation that the kept edges leave.
  std::vector<double> unexplained;
};

Edges estimate_edges(const CausalOrder& order, std::size_t rows, const EdgeOptions& options,
                     const Kernels& kernels, ThreadPool& pool);

}  // namespace paralingam
