// Cox's regression, with Efron's rule for ties.
#pragma once

#include <optional>

#include "algebra/matrix.h"
#include "survival/risk_sets.h"

namespace paralingam {

struct CoxFit {
  std::vector<double> coefficients;
  // The step that Newton's method would take next.
  std::vector<double> steps;
  // A predictor that the earlier ones determine within risk sets has a row and a column of zeros.
  Matrix covariance;
  double log_likelihood;
  // Each row's event less its expected number.
  std::vector<double> residuals;
};

// Newton's method from zero, on predictors of about unit size. `offsets` may be null. A step costs
// the number of predictors times that of the cells that differ from their column's usual value, so
// a factor costs about as much as one number.
//
// It gives nothing where it cannot vouch for the result: if the steps do not settle, if predictors
// become aliased on the way, or if the risks differ too widely to be subtracted.
std::optional<CoxFit> fit_cox(Table predictors, const double* offsets, SurvivalTimes times,
                              Processor processor);

}  // namespace paralingam
