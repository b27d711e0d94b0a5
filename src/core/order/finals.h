#pragma once

#include <functional>
#include <vector>

#include "order/multiples.h"
#include "order/run_off.h"

namespace paralingam {

// What the finals need of an iteration's tests.
struct Record {
  // To each member of a set, from each other set as a whole.
  std::function<std::vector<Harm>(Variable head)> harms_to_set;
  // Each group's I for these pairs, in double.
  std::function<std::vector<std::vector<double>>(const std::vector<Pair>&)> settle;
  // Of the groups.
  const std::vector<double>& weights;
  // By variable: whether it may be the root.
  const std::vector<bool>& is_entrant;
  std::size_t fewest_settled;
};

// The root, among the members of sets whose tests are complete. Sets are parted first, and then the
// members of those that are left, unless they are sure to tie.
Variable hold_finals(const std::vector<Finalist>& sets, Multiples& multiples, const Record& record);

}  // namespace paralingam
