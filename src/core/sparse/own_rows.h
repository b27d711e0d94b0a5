// The correlations in the rows of one equation, from those of the whole table less the rows that it
// leaves out. Nothing here is as large as the correlations themselves.
#pragma once

#include <memory>
#include <mutex>

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "sparse/experiments.h"
#include "sparse/whitener.h"

namespace paralingam::sparse {

// Standardised columns that are uncorrelated with the covariates. It borrows all that it points to.
struct CorrelatedColumns {
  std::size_t rows;
  std::size_t effective_rows;
  std::vector<const double*> columns;
  // So many of the first can be parents. Each column has its correlations with those, padded.
  std::size_t candidates;
  std::vector<const double*> correlations;
  // Standardised and uncorrelated.
  std::vector<const double*> covariates;
  const Kernels& kernels;
  ThreadPool& pool;
};

// A column is standardised again in these rows, with the covariates regressed out again.
class OwnRows {
 public:
  using Correlations = std::shared_ptr<const std::vector<double>>;

  // `cells` has each of the rows `left_out`, across the columns and padded. Both are borrowed.
  OwnRows(const CorrelatedColumns& whole, const RowNumbers& left_out,
          std::vector<const double*> cells, std::size_t most_remembered);

  std::size_t count() const { return whole_.rows - left_out_.size(); }
  std::size_t effective() const;
  const RowNumbers& left_out() const { return left_out_; }
  // Takes a column to unit variance. It is 0 if the column is constant here.
  double factor(std::size_t column) const { return factors_[column]; }

  // With each candidate, padded with zeros. Several threads may ask at once.
  Correlations correlations(std::size_t column) const;
  // Of two columns that are uncorrelated in the whole table, or of one with itself.
  double gained_correlation(std::size_t first, std::size_t second) const;

  // Regresses the covariates out of a sum of columns again, and zeroes the rows left out.
  void restrict(double* values) const;

 private:
  double covariate(std::size_t number, std::size_t row) const;
  std::vector<double> covariate_products(const std::vector<double>& left_out_values) const;
  double lost_product(std::size_t first, std::size_t second) const;
  Correlations computed(std::size_t column) const;

  const CorrelatedColumns& whole_;
  const RowNumbers& left_out_;
  // Of the constant and the covariates, in these rows.
  Whitener whitener_;
  std::vector<std::vector<double>> corrections_;
  // The products of the columns lose those of these rows: the ones left out, and the corrections.
  std::vector<const double*> lost_;
  std::vector<double> factors_;
  std::size_t most_remembered_;
  mutable std::mutex mutex_;
  // The latest comes last.
  mutable std::vector<std::pair<std::size_t, Correlations>> remembered_;
};

// The own rows of each equation that leaves any out.
class EquationRows {
 public:
  // `left_out` has a borrowed list for each equation, or null. Unless `is_threaded`, it may be
  // made on any thread.
  EquationRows(CorrelatedColumns whole, const std::vector<const RowNumbers*>& left_out,
               bool is_threaded);

  // Null if it has every row.
  const OwnRows* of(std::size_t equation) const { return equations_[equation].get(); }

 private:
  CorrelatedColumns whole_;
  // Each row that any equation leaves out, across the columns.
  std::vector<double> cells_;
  std::vector<std::unique_ptr<OwnRows>> equations_;
};

}  // namespace paralingam::sparse
