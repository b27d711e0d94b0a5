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

}  // namespace paralingam::testing
