#pragma once

#include <vector>

#include "sparse/experiments.h"

namespace paralingam::sparse {

// What a graph is fitted to. The columns may be constant, and may outnumber the rows.
struct Observations {
  Observations(Table table, std::vector<char> two_valued)
      : values(table),
        unadjusted(table),
        covariates{nullptr, table.rows, 0},
        is_two_valued(std::move(two_valued)),
        effective_rows(table.rows) {}

  // With the covariates regressed out, and as they were before. Logistic equations need the latter.
  Table values;
  Table unadjusted;
  Table covariates;
  std::vector<char> is_two_valued;
  // The rows that the score counts.
  std::size_t effective_rows;
  Experiments experiments;
};

}  // namespace paralingam::sparse
