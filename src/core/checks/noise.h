// What linear equations leave of a table's columns.
#pragma once

#include "common/table.h"
#include "cpu/thread_pool.h"

namespace paralingam {

struct LinearEquation {
  struct Term {
    Variable parent;
    double weight;
  };

  Variable response = 0;
  std::vector<Term> terms;
};

// Writes a column for each equation. It reads only the columns that those name.
void write_noise(Table table, const std::vector<LinearEquation>& equations, double* noise,
                 ThreadPool& pool);

}  // namespace paralingam
