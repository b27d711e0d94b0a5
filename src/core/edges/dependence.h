#pragma once

#include "edges/factor.h"

namespace paralingam {

// A free variable with less of its deviation left than this is nearly collinear.
constexpr double kNearlyDeterminedShare = 1e-4;

// `target` as a combination of earlier free variables that leaves under `share` of its
// deviation, without the terms that it does so without. All of them together must do so.
Equation shortest_combination(const Factor& factor, const CausalOrder& order, Variable target,
                              double share);

}  // namespace paralingam
