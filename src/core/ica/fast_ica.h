// Symmetric FastICA with the contrast log cosh.
#pragma once

#include "algebra/matrix.h"

namespace paralingam {

struct Components {
  // The table is the components, each of length 1, times this.
  Matrix mixing;
  bool has_converged;
};

// The table's columns are standardised and of full rank. `start` is square, and its rows are the
// first directions among the whitened columns.
Components independent_components(Table table, Table start, Processor processor);

}  // namespace paralingam
