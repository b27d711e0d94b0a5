#pragma once

#include "additive/design.h"

namespace paralingam::additive {

// Drops the parents that pay their `price` only by making up for a fault of the equation:
//  * Where one parent is at its limit, its neighbours tell what its value was.
//  * Where the parents' effects multiply, or the spread follows the signal, other effects of the
//    same parents mimic that.
void drop_spurious(Variables& parents, const Design& design, Variable target,
                   const Variables& required, double price);

}  // namespace paralingam::additive
