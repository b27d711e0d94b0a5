#pragma once

#include "common/causal_order.h"
#include "cpu/kernels.h"
#include "cpu/thread_pool.h"

namespace paralingam {

// What estimate_edges() needs, for an order that no search found. `order` holds every column once.
CausalOrder regress_in_order(Table table, const Variables& order, const Kernels& kernels,
                             ThreadPool& pool);

}  // namespace paralingam
