// Many regressions among the columns of one table, for total effects.
#pragma once

#include "algebra/matrix.h"

namespace paralingam {

struct SlopeQuery {
  // The slopes are those of the last one. There is no intercept.
  Variables predictors;
  Variables responses;
};

struct LastSlopes {
  // Of the last predictor's length, what the others leave. At 0 the rest means nothing.
  double share = 0;
  // By response: the slope, and its standard error times the root of the degrees of freedom.
  std::vector<double> estimates;
  std::vector<double> spreads;
};

// The table's columns are of moderate size, and may be constant.
std::vector<LastSlopes> last_slopes(Table table, const std::vector<SlopeQuery>& queries,
                                    Processor processor);

}  // namespace paralingam
