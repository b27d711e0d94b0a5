#pragma once

#include <functional>

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "sparse/graph.h"

namespace paralingam::sparse {

// Another method's estimate of the graph of standardised columns, from which a climb can start.
// The effective rows are more than twice the columns.
using PilotEstimator = std::function<Graph(Table table, std::size_t effective_rows,
                                           const Kernels& kernels, ThreadPool& pool)>;

}  // namespace paralingam::sparse
