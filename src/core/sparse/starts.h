// Where to climb from. None depends on the order of the columns, apart from ties.
#pragma once

#include "sparse/climb.h"

namespace paralingam::sparse {

// The most connected first.
Variables by_connection(const Sample& sample, ThreadPool& pool);

// DirectLiNGAM's graph of the candidates that vary, and then the rest as in `variables`. Its lasso
// finds parents that only count together, such as the two sides of a difference, which steps miss.
Graph direct_graph(const Sample& sample, const Constraints& constraints, Variables variables,
                   ThreadPool& pool);

// `order` with a few pairs exchanged, which differ for each `turn`.
Variables shaken(Variables order, std::size_t turn);

}  // namespace paralingam::sparse
