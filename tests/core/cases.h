// Tables that are hard for a fast path, each in its own way.
#pragma once

#include <string>
#include <vector>

#include "simulate.h"

namespace paralingam::testing {

struct Case {
  std::string name;
  Data data;
};

std::vector<Case> small_cases();
std::vector<Case> large_cases();

// Like the fluxes of a network: a third of the columns are free, and the rest are multiples and
// sums of others, some very small. Each cell is off by about `rounding`.
Data fluxes(std::size_t n, std::size_t p, double rounding, double tolerance, std::uint64_t seed);

}  // namespace paralingam::testing
