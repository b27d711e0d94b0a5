#pragma once

#include "common/table.h"

namespace paralingam {

// Borrowed correlations, with the latest roots still to be taken out of them.
struct Correlations {
  // By triangle_index(), as they were before those roots.
  const double* triangle;
  std::size_t roots = 0;
  // For each variable, `stride` apart: its loadings on those roots.
  const double* loadings = nullptr;
  std::size_t stride = 0;
  // For each variable: the inverse of the deviation that they leave it.
  const double* gains = nullptr;

  double operator()(Variable i, Variable j) const {
    const double before = triangle[triangle_index(i, j)];
    if (roots == 0) return before;
    const double* of_i = loadings + i * stride;
    const double* of_j = loadings + j * stride;
    double sums[4] = {};
    std::size_t k = 0;
    for (; k + 4 <= roots; k += 4) {
      for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += of_i[k + lane] * of_j[k + lane];
    }
    double explained = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; k < roots; ++k) explained += of_i[k] * of_j[k];
    return (before - explained) * (gains[i] * gains[j]);
  }
};

}  // namespace paralingam
