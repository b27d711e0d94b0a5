#pragma once

#include "sparse/pilot.h"

namespace paralingam {

// DirectLiNGAM as the pilot of the search over orders. Its lasso finds parents that only count
// together, such as the two sides of a difference, which steps miss.
sparse::Graph direct_pilot(Table table, std::size_t effective_rows, const Kernels& kernels,
                           ThreadPool& pool);

}  // namespace paralingam
