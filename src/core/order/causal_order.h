#pragma once

#include <vector>

#include "common/monitor.h"
#include "common/prior.h"
#include "order/backend.h"

namespace paralingam {

enum class SearchKind { kBestFirst, kThreshold, kExhaustive };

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
  std::size_t settled_pairs = 0;

  bool is_determined(Variable variable) const { return share[variable] < kDeterminedShare; }
};

CausalOrder find_order(Backend& backend, std::size_t rows, SearchKind search, const Prior& prior,
                       Monitor& monitor);

}  // namespace paralingam
