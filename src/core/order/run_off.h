#pragma once

#include <functional>
#include <vector>

#include "order/backend.h"

namespace paralingam {

// Bounds on what one partner adds to a variable's score.
struct Harm {
  Variable partner;
  double lower;
  double upper;
};

// A variable whose tests are complete, and whose score may be the least.
struct Finalist {
  Variable variable;
  double lower;
  double upper;
};

struct HarmSource {
  // Every harm to the variable that may be above 0.
  std::function<std::vector<Harm>(Variable)> screened;
  // The harm to the first of each pair, in double.
  std::function<std::vector<double>(const std::vector<Pair>&)> settled;
  // Harms to settle for a variable at once.
  std::size_t fewest_settled;
};

// The root. A few tests hold most of the doubt about a score, so they are settled first, and the
// rest only while it takes them to part the finalists.
Variable run_off(const std::vector<Finalist>& finalists, const HarmSource& source);

}  // namespace paralingam
