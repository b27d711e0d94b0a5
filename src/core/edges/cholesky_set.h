#pragma once

#include "edges/active_set.h"

namespace paralingam {

// An active set by Cholesky's method on the correlations, with the path choosing the pivots. That
// squares the condition number, but each knot takes only O(k m) for k predictors and m members.
//
// Row i holds column i of Q times every predictor, and then column i of U^-1. A new row is the
// entrant's correlations less a combination of the rows so far. One entrant at a time, that would
// wait on memory, so a pass over the rows also drafts those of the likeliest entrants to come.
//
// It keeps its memory from one regression to the next.
class CholeskySet final : public ActiveSet {
 public:
  explicit CholeskySet(const Kernels& kernels) : kernels_(kernels) {}

  // The target must be free.
  void start(const Regression& regression);
  void add(Index predictor, double signed_weight, Forecast forecast) override;
  void remove(Index member) override;

 private:
  Index length_of_row(Index row) const;
  double* new_row();
  void copy_correlations(Index position, double* target) const;
  void subtract_rows(double* const* targets, const Index* predictors, Index count, Index first_row);

  Index draft_count() const { return static_cast<Index>(drafted_.size()); }
  Index place_of_draft(Index predictor) const;
  bool has_draft(Index predictor) const { return place_of_draft(predictor) < draft_count(); }
  Index draft(Index entrant, Forecast forecast);
  std::vector<Index> likeliest_without_draft(const double* lambdas, Index count) const;
  void start_draft(Index predictor);
  void drop_draft(Index place);
  void update_drafts();

  const Kernels& kernels_;
  std::vector<Scratch> blocks_;
  std::vector<double*> rows_;
  // For each row, its elements of t and v.
  double* t_ = nullptr;
  double* v_ = nullptr;
  // The multiples of a block's rows that are being subtracted.
  double* multiples_ = nullptr;
  Scratch storage_;

  // The predictors that have drafts, and their rows. Spare rows follow those.
  std::vector<Index> drafted_;
  std::vector<double*> drafts_;
  // So many rows have been subtracted from every draft.
  Index rows_in_drafts_ = 0;
};

}  // namespace paralingam
