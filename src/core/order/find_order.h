#pragma once

#include <stdexcept>
#include <vector>

#include "common/causal_order.h"
#include "common/monitor.h"
#include "common/prior.h"
#include "order/residuals.h"

namespace paralingam {

enum class SearchKind { kBestFirst, kThreshold, kExhaustive };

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
