// How shocks carry on through a panel, and what that does to the information in its weights.
#pragma once

#include "algebra/matrix.h"

namespace paralingam {

// The response at each step is a square matrix, [shock, to]. The first is `at_once`, and each other
// one is those before it, side by side and latest first, times `carried`. `mixtures` has a row for
// each step, and for each of its columns this writes that weighted sum of the responses.
void write_mixed_responses(Table at_once, Table carried, Table mixtures, double* sums,
                           Processor processor);

// From a node to a variable. Nodes are the variables, then all of them at lag 1, and so on.
struct PanelEdge {
  std::size_t from;
  std::size_t to;
  // What centring takes from the node's product with the variable's shock of variance 1.
  double bias;
};

struct PanelMoments {
  // Of the nodes, within subjects.
  Table products;
  // Of each variable's shocks.
  std::vector<double> variances;
  double freedom;
  // Both have a row for each step, and a column for each [shock, to].
  Table responses;
  Table summed_responses;
};

// Writes the information in the corrected weights of `edges` into the upper triangle of the leading
// square: that of least squares, less the derivatives of each edge's bias by each weight.
void write_information(const PanelMoments& moments, const std::vector<PanelEdge>& edges,
                       Matrix& information, ThreadPool& pool);

}  // namespace paralingam
