// Least squares of every column of a table on the same covariates and a constant.
#pragma once

#include "common/regression.h"
#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "edges/eigen.h"

namespace paralingam {

// An orthonormal basis of the centred covariates.
class CovariateBasis {
 public:
  // Unlike elsewhere, columns may be constant.
  CovariateBasis(Table covariates, ThreadPool& pool);

  // A column for each covariate that is not aliased.
  auto columns() const { return basis_.topLeftCorner(rows_, rank_); }
  // The same from `first_row` on, padded with zeros as the kernels' products need.
  std::vector<const double*> padded_from(std::size_t first_row) const;
  // By covariate. One is aliased if it is a combination of those before it.
  const std::vector<Units>& units() const { return units_; }
  const std::vector<bool>& is_aliased() const { return is_aliased_; }

  // Turns products with the basis into slopes on the covariates, which are 0 on aliased ones.
  Eigen::VectorXd slopes(const Eigen::VectorXd& products) const;

 private:
  Eigen::Index rows_;
  Eigen::MatrixXd basis_;
  // The standardised covariates that are not aliased are the basis times this.
  Eigen::MatrixXd triangle_;
  Eigen::Index rank_ = 0;
  std::vector<Units> units_;
  std::vector<bool> is_aliased_;
};

struct Adjustment {
  // By column of the table, before it was adjusted.
  std::vector<Units> units;
  // By column: the share of its deviation that the covariates leave.
  std::vector<double> shares;
  // A row for each covariate.
  Eigen::MatrixXd slopes;
};

// Writes the residuals, in the shape of `table`. Those of a determined column are exactly 0.
Adjustment adjust(Table table, const CovariateBasis& basis, double* residuals, ThreadPool& pool);

}  // namespace paralingam
