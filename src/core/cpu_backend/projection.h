#pragma once

#include <vector>

#include "cpu/thread_pool.h"
#include "cpu_backend/backend_kernels.h"

namespace paralingam {

// Regresses standardised columns on the first `basis` of them, and each of those on the ones before
// it, in two passes over the rows. It solves the normal equations, so no column may lose most of
// its variance. A column's bits depend on the basis alone.
class Projection {
 public:
  Projection(std::vector<double*> columns, std::size_t basis, std::size_t rows,
             const BackendKernels& kernels, ThreadPool& pool);

  // How many columns this one is regressed on, and its slopes on their standardised residuals.
  std::size_t sources(std::size_t column) const { return std::min(column, basis_); }
  const double* loadings(std::size_t column) const { return &loadings_[column * basis_]; }
  double deviation(std::size_t column) const { return lines_[column].deviation; }

  // Overwrites those past the basis with their standardised residuals. `copies` is empty, or has
  // a place for each column's float32 copy, or null.
  void replace_others(const std::vector<float*>& copies) const;
  // The same for the basis. It comes last.
  void replace_basis() const;

 private:
  // For each column: its products with the basis, with 1 and with itself.
  std::vector<double> sum_products() const;
  void solve(std::size_t column, const double* sums);
  void replace(std::size_t first, std::size_t count, std::size_t segment,
               const std::vector<float*>& copies) const;
  std::size_t segments() const;
  RowRange rows_of(std::size_t segment) const;

  std::vector<double*> columns_;
  std::size_t basis_;
  std::size_t rows_;
  const BackendKernels& kernels_;
  ThreadPool& pool_;
  std::vector<double> loadings_;
  // On the basis as it stands.
  std::vector<double> weights_;
  std::vector<double> means_;
  std::vector<double> gains_;
  std::vector<Line> lines_;
};

}  // namespace paralingam
