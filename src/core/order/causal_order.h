#pragma once

#include <stdexcept>
#include <vector>

#include "common/monitor.h"
#include "common/prior.h"
#include "order/residuals.h"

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

// Fills in the loadings, shares, units and shapes, once every root has been regressed out.
void describe_residuals(const Residuals& residuals, CausalOrder& result);

struct Group {
  Backend& backend;
  std::size_t rows;
};

// A variable that is determined in some groups cannot have one place in a shared order.
struct PartlyDetermined : std::runtime_error {
  PartlyDetermined(Variable which, std::size_t where)
      : std::runtime_error("a variable is determined in only some groups"),
        variable(which),
        group(where) {}

  Variable variable;
  std::size_t group;
};

// One result for each group, all with the same order.
std::vector<CausalOrder> find_shared_order(const std::vector<Group>& groups, SearchKind search,
                                           const Prior& prior, Monitor& monitor);

inline CausalOrder find_order(Backend& backend, std::size_t rows, SearchKind search,
                              const Prior& prior, Monitor& monitor) {
  return std::move(find_shared_order({{backend, rows}}, search, prior, monitor).front());
}

}  // namespace paralingam
