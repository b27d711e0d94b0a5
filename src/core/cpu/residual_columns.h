#pragma once

#include <optional>
#include <vector>

#include "cpu/correlation_matrix.h"
#include "order/loadings.h"

namespace paralingam {

// Without the float32 copies nothing can be screened, which suits an order that is known.
enum class Copies { kKept, kNone };

// The moments that a column's copy will have once the root is taken out, and their Wear::drift.
struct NextSummary {
  Moments moments;
  Moments drift;
};
using NextSummaries = std::vector<std::optional<NextSummary>>;

// The standardised residuals of a table, in double and as float32 copies.
//
// Rewriting the doubles for each root would be bound by memory. So a root is taken out of the
// copies alone, by slopes from the correlations, and their error is tracked. The doubles are
// renewed from the rows for many roots at once, and the copies from them. When that happens rests
// on the roots alone, so the bits do not depend on the search.
class ResidualColumns {
 public:
  ResidualColumns(Table table, Copies copies, const Kernels& kernels, ThreadPool& pool);

  // Backend describes these four.
  std::vector<Units> standardize();
  void measure_correlations(const Variables& variables, std::size_t stale);
  const std::vector<double>& regress_out(Variable root, const Variables& others,
                                         const NextSummaries& next_summaries);
  Loadings finish();

  Correlations correlations() const { return correlations_.view(); }
  const std::vector<ColumnSummary>& summaries() const { return summaries_; }
  const float* copy(Variable variable) const { return rounded_[variable]; }
  Wear wear(Variable variable) const { return wear_[variable]; }

  bool is_behind() const { return !deferred_.empty(); }
  // The residuals of `variables` in double. If is_behind(), they are written to `room`.
  std::vector<const double*> exact(const Variables& variables, const Columns<double>& room) const;

  // Of x on y, which is standardised or zero.
  Line fit_line(const double* x, const double* y) const;

  // How many columns a thread should claim at once.
  std::size_t grain() const { return grain_; }

 private:
  void update_copies(Variable root, const NextSummaries& next_summaries);
  void regress_exactly(Variable root);
  void renew();
  void replace(Variable variable, const double* y, Line line, Upcoming upcoming);
  void summarize(Variable variable, Upcoming upcoming);
  template <typename Visit>
  void visit_live(const Visit& visit);

  Table table_;
  std::size_t grain_;
  bool has_copies_;
  const Kernels& kernels_;
  ThreadPool& pool_;
  Columns<double> exact_;
  Columns<float> rounded_;
  CorrelationMatrix correlations_;
  // As of the doubles.
  Loadings loadings_;
  // As of the copies.
  std::vector<double> shares_;
  std::vector<ColumnSummary> summaries_;
  std::vector<Wear> wear_;
  Variables deferred_;
  // The variables that the last root was taken out of, and their lines on it.
  Variables live_;
  std::vector<Line> lines_;
};

}  // namespace paralingam
