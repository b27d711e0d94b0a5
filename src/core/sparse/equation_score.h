#pragma once

#include "common/regression.h"
#include "sparse/local_score.h"

namespace paralingam::sparse {

// What a variable's equation leaves.
struct Noise {
  // Of the residual's deviation in the variable's own. It is 1 for a logistic equation.
  double share = 1;
  Shape shape = {0, 3};
  double negentropy = 0;
  // These are for a logistic equation. The intercept is that at the parents' means.
  bool is_logistic = false;
  bool is_separated = false;
  double intercept = 0;
  double deviance = 0;
};

struct FittedEquation {
  // On each standardised parent in turn. A constant has none.
  std::vector<double> coefficients;
  // Takes them to the reported scale: the variable's deviation, or 1 for log odds.
  double unit = 1;
  Noise noise;
};

// A local score that also estimates its equation, once the search has chosen the parents.
class EquationScore : public LocalScore {
 public:
  virtual FittedEquation estimate(const Variables& parents) const = 0;
};

}  // namespace paralingam::sparse
