#pragma once

#include "additive/basis.h"
#include "cpu/columns.h"
#include "sparse/own_rows.h"

namespace paralingam::additive {

// The columns of some variables, numbered in one row, and their correlations.
class Design {
 public:
  // It borrows the bases. `is_sink` marks those that cannot be parents. Unless `is_whole`, it is
  // one family, which may be made on any thread, and only its sink has an equation.
  Design(std::vector<const Basis*> bases, const std::vector<char>& is_sink, const Setting& setting,
         bool is_whole);

  const Setting& setting() const { return setting_; }
  const Basis& basis(Variable variable) const { return *bases_[variable]; }
  // The variables that can be parents. Their columns are numbered first.
  const Variables& candidates() const { return candidates_; }
  std::size_t candidate_columns() const { return candidate_columns_; }
  std::size_t first_column(Variable variable) const { return first_columns_[variable]; }
  const double* column(std::size_t number) const { return columns_[number]; }
  // With each of the candidates' columns in turn, padded with zeros.
  const double* correlations(std::size_t number) const { return (*correlations_)[number]; }
  // Null if the variable's equation has every row.
  const sparse::OwnRows* own_rows(Variable variable) const {
    return equation_rows_ ? equation_rows_->of(variable) : nullptr;
  }
  const Rows& rows_of(Variable variable) const {
    return basis(variable).kept != nullptr ? basis(variable).kept->rows : setting_.rows;
  }
  bool is_constant_in_own_rows(Variable variable) const;

 private:
  void leave_out_perturbed_rows(const std::vector<char>& is_sink, bool is_whole);
  void correlate(std::size_t first_left, std::size_t first_right);

  const Setting& setting_;
  std::vector<const Basis*> bases_;
  Variables candidates_;
  std::vector<std::size_t> first_columns_;
  ColumnPointers columns_;
  std::size_t candidate_columns_ = 0;
  std::unique_ptr<Columns<double>> correlations_;
  std::unique_ptr<sparse::EquationRows> equation_rows_;
};

}  // namespace paralingam::additive
