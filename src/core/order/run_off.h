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

// A variable whose tests are complete, and whose score may be the least. Ties go by `place`.
struct Finalist {
  Variable variable;
  Variable place;
  double lower;
  double upper;
};

struct HarmSource {
  // Every harm to the variable that may be above 0.
  std::function<std::vector<Harm>(Variable)> screened;
  // Closer bounds on the harm to the first of each pair, from tests in double.
  std::function<std::vector<Harm>(const std::vector<Pair>&)> settled;
  // Harms to settle for a variable at once.
  std::size_t fewest_settled;
};

// The finalists that may still win, with the first place first. If the settled harms are exact,
// that one is the root. A few tests hold most of the doubt about a score, so they are settled
// first, and the rest only while it takes them to part the finalists.
std::vector<Finalist> run_off(const std::vector<Finalist>& finalists, const HarmSource& source);

// Whether the first of what run_off() gave is sure to win, if only by a tie.
bool is_decided(const std::vector<Finalist>& finalists);

}  // namespace paralingam
