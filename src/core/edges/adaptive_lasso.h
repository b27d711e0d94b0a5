#pragma once

#include "edges/cholesky_set.h"

namespace paralingam {

struct LassoOptions {
  double penalty = 1;
  // The path stops once no knot could win unless the active set shrank by more than this.
  double shrink_margin = 5;
  // Past this, products of correlations would lose the digits that choose a knot.
  double largest_inflation = 1e7;
};

// Follows the lasso path of the predictors scaled by their least-squares coefficients, takes the
// knot with the least BIC, and refits it. One object serves a thread's regressions in turn, so that
// they share memory. No result depends on those before.
class AdaptiveLasso {
 public:
  AdaptiveLasso(std::size_t rows, const LassoOptions& options, const Kernels& kernels);

  // The target must be free. `required` predictors are never penalised.
  Equation fit(const Regression& regression, const std::vector<Index>& required);

 private:
  Equation best_knot(const Regression& regression, const std::vector<Index>& required,
                     ActiveSet& active);

  double rows_;
  // Of a coefficient, in the criterion.
  double price_;
  LassoOptions options_;
  const Kernels& kernels_;
  CholeskySet cholesky_;
  Scratch path_storage_;
  Equation best_;
};

}  // namespace paralingam
