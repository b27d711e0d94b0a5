#pragma once

#include <algorithm>
#include <vector>

#include "common/table.h"

namespace paralingam::sparse {

struct Arc {
  Variable from;
  Variable to;
};

// A prior in lists, whose size grows with what it says and not with the pairs of variables.
struct Constraints {
  explicit Constraints(std::size_t variables)
      : tier(variables, 0),
        is_exogenous(variables, false),
        is_sink(variables, false),
        banned(variables),
        required(variables) {}

  // The same prior, for these variables and then so many given ones.
  Constraints with_given(std::size_t count) const;

  bool is_given(Variable variable) const { return variable >= tier.size() - given; }

  // How many of `parents`, which ascend, are not given.
  std::size_t edges_from(const Variables& parents) const {
    if (given == 0) return parents.size();
    return std::lower_bound(parents.begin(), parents.end(), tier.size() - given) - parents.begin();
  }

  bool allows(Variable from, Variable to) const {
    if (is_given(from) || is_given(to)) return !is_given(to);
    return from != to && !is_sink[from] && !is_exogenous[to] &&
           (tier[to] == 0 || tier[from] <= tier[to]) && !holds(banned[to], from);
  }

  bool must_precede(Variable first, Variable second) const {
    return (tier[first] > 0 && tier[first] < tier[second]) ||
           (is_exogenous[first] && !is_exogenous[second]) || (is_sink[second] && !is_sink[first]) ||
           holds(required[second], first);
  }

  static bool holds(const Variables& sorted, Variable variable) {
    return std::binary_search(sorted.begin(), sorted.end(), variable);
  }

  // An order that starts with the given variables, obeys `precedences`, and otherwise follows
  // `preferred`, an order of them all.
  Variables nearest_order(const Variables& preferred) const;

  // Counted from 1, and 0 for none.
  std::vector<int> tier;
  std::vector<char> is_exogenous;
  std::vector<char> is_sink;
  // By variable: its forbidden and its required parents, ascending.
  std::vector<Variables> banned;
  std::vector<Variables> required;
  // Acyclic arcs whose paths are those of must_precede(). Numbers past the last variable are
  // junctions, through which one set waits for another.
  std::vector<Arc> precedences;
  std::size_t most_parents = kNoVariable;
  // So many of the last variables are given. They have no parents, and may be parents of any other
  // variable, but that makes no edge: it counts neither against the limit nor in the graph's
  // density.
  std::size_t given = 0;
};

}  // namespace paralingam::sparse
