#pragma once

#include "order/causal_order.h"

namespace paralingam {

// What estimate_edges() needs, for an order that no search found. `order` holds every column once.
CausalOrder regress_in_order(Backend& backend, const Variables& order);

}  // namespace paralingam
