#pragma once

#include "cpu/columns.h"
#include "cpu/thread_pool.h"
#include "sparse/constraints.h"
#include "sparse/observations.h"
#include "sparse/own_rows.h"
#include "sparse/patterns.h"

namespace paralingam::sparse {

// Correlations cannot resolve a residual with less of the variance than this.
constexpr double kLeastVariance = 1e-8;

// The standardised rows, and each variable's correlations with those that can be parents.
class Sample {
 public:
  // A constant column correlates with nothing. The sample borrows `observations` and `pool`. The
  // given variables of `constraints` are the indicators of the conditions.
  Sample(const Observations& observations, const Constraints& constraints, const Kernels& kernels,
         ThreadPool& pool);

  // Until then, each equation has every row.
  void leave_out_perturbed_rows();

  std::size_t rows() const { return rows_; }
  std::size_t effective_rows() const { return observations_.effective_rows; }
  std::size_t effective_rows(Variable variable) const {
    const OwnRows* own = own_rows(variable);
    return own != nullptr ? own->effective() : effective_rows();
  }
  std::size_t variables() const { return units_.size(); }
  const Kernels& kernels() const { return kernels_; }
  // For long work on the rows. It throws if the fit has been interrupted.
  void checkpoint() const { pool_.checkpoint(); }
  const std::vector<Units>& units() const { return units_; }
  bool is_constant(Variable variable) const { return units_[variable].deviation == 0; }
  bool is_two_valued(Variable variable) const {
    return variable < observations_.values.columns && observations_.is_two_valued[variable];
  }
  const Experiments& experiments() const { return observations_.experiments; }
  // Null if the variable's equation has every row. It numbers the columns by slot().
  const OwnRows* own_rows(Variable variable) const {
    return equation_rows_ ? equation_rows_->of(variable) : nullptr;
  }
  // Its place among the candidates, which the sinks follow.
  std::size_t slot(Variable variable) const { return slot_[variable]; }
  bool is_constant_in_own_rows(Variable variable) const {
    const OwnRows* own = own_rows(variable);
    return own != nullptr ? own->factor(slot(variable)) == 0 : is_constant(variable);
  }
  const double* column(Variable variable) const { return columns_[variable]; }
  // That column in float32, which is made when it is first asked for, on any thread.
  const float* rounded_column(Variable variable) const;
  // Of that column. Null if it has more than two values.
  const Sides* sides(Variable variable) const {
    return sides_[variable].by_row.empty() ? nullptr : &sides_[variable];
  }
  const double* unadjusted(Variable variable) const {
    return observations_.unadjusted.column(variable);
  }
  // Standardised, uncorrelated columns that span the covariates.
  Table covariates() const { return {covariates_.data(), rows_, covariates_.size() / rows_}; }

  // All but the sinks, ascending.
  const Variables& candidates() const { return candidates_; }
  // With each of the candidates in turn, padded with zeros.
  const double* correlations(Variable variable) const { return correlations_[variable]; }
  double correlation(Variable variable, Variable candidate) const {
    return correlations_[variable][slot_[candidate]];
  }

  // Of a column that has unit variance once divided by `deviation`. It is 0 outside the rows `own`,
  // if those are given.
  double negentropy_of(const double* values, double deviation, const OwnRows* own = nullptr) const;

 private:
  void standardize(const double* source, Variable variable);
  std::vector<double> adjusted_indicator(std::size_t condition) const;
  void correlate(const Variables& left, std::size_t first_left, std::size_t first_right);

  std::size_t rows_;
  const Kernels& kernels_;
  ThreadPool& pool_;
  const Observations& observations_;
  std::vector<double> covariates_;
  std::vector<Units> units_;
  Variables candidates_;
  Variables slot_;
  Columns<double> columns_;
  mutable std::mutex rounding_;
  mutable std::unique_ptr<Columns<float>> rounded_columns_;
  mutable std::vector<std::atomic<bool>> is_rounded_;
  std::vector<Sides> sides_;
  Columns<double> correlations_;
  std::unique_ptr<EquationRows> equation_rows_;
};

}  // namespace paralingam::sparse
