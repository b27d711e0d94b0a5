// Orders to climb from. None depends on the order of the columns, apart from ties.
#pragma once

#include "sparse/sample.h"

namespace paralingam::sparse {

// The most connected first.
Variables by_connection(const Sample& sample, ThreadPool& pool);

// DirectLiNGAM's order of the candidates that vary, and then the rest as in `variables`.
Variables direct_order(const Sample& sample, const Constraints& constraints, Variables variables,
                       ThreadPool& pool);

// `order` with a few pairs exchanged, which differ for each `turn`.
Variables shaken(Variables order, std::size_t turn);

}  // namespace paralingam::sparse
