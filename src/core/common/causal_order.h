#pragma once

#include <vector>

#include "common/regression.h"

namespace paralingam {

// An order, and the regression of each variable on all before it.
struct CausalOrder {
  // Every variable, causes first.
  Variables order;
  // Those that are not determined, in the same order.
  Variables free;
  // By variable: its standardised original's coefficients on the standardised residuals of
  // free[0], free[1], ..., up to the time when it became the root or determined. With `share` on
  // the diagonal, these are the columns of the ordered data's triangular factor.
  std::vector<std::vector<double>> loadings;
  // By variable: the deviation that its loadings leave, as a share of the original.
  std::vector<double> share;
  std::vector<Units> units;
  // By variable: of the residual that its loadings leave.
  std::vector<Shape> shapes;
  std::size_t pair_tests = 0;

  bool is_determined(Variable variable) const {
    return share[variable] < units[variable].least_share();
  }

  Variables determined() const {
    Variables variables;
    for (const Variable variable : order) {
      if (is_determined(variable)) variables.push_back(variable);
    }
    return variables;
  }
};

}  // namespace paralingam
