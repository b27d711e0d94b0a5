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

std::vector<Case> hard_cases(bool with_large_ones);

}  // namespace paralingam::testing
