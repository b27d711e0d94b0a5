#pragma once

#include <functional>

#include "cpu/kernels.h"
#include "edges/factor.h"

namespace paralingam {

struct LassoOptions {
  double penalty = 1;
  // The path stops once no knot could win unless the active set shrank by more than this.
  double shrink_margin = 5;
  // Past this, products of correlations would lose the digits that choose a knot.
  double largest_inflation = 1e7;
};

// Follows the lasso path of the predictors scaled by their least-squares coefficients, takes the
// knot with the least BIC, and refits it. `required` predictors are never penalised.
// Calls `checkpoint` at each knot.
Equation adaptive_lasso(const Regression& regression, const std::vector<Index>& required,
                        std::size_t rows, const LassoOptions& options, const Kernels& kernels,
                        const std::function<void()>& checkpoint);

}  // namespace paralingam
