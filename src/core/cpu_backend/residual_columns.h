#pragma once

#include <optional>
#include <vector>

#include "cpu_backend/correlation_matrix.h"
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
//
// A variable so close to a root that this would cancel digits is regressed on the rows at once.
// Copies that no screen reads, such as those of multiples, are neglected until one does.
class ResidualColumns {
 public:
  ResidualColumns(Table table, Copies copies, const BackendKernels& kernels, ThreadPool& pool);

  // Backend describes these four.
  std::vector<Units> standardize();
  void measure_correlations(const Variables& variables, std::size_t stale);
  const std::vector<double>& regress_out(Variable root, const Variables& others,
                                         const NextSummaries& next_summaries);
  Loadings finish();

  Correlations correlations() const { return correlations_.view(); }
  const std::vector<ColumnSummary>& summaries() const { return summaries_; }
  const float* copy(Variable variable) const { return rounded_[variable]; }
  const Wear& wear(Variable variable) const { return wear_[variable]; }

  // Notes that the copy is in use. False if it has been neglected, and must first be restored.
  bool use_copy(Variable variable) {
    last_uses_[variable] = roots_taken_;
    return !is_neglected_[variable];
  }
  // From the doubles. `room` is as for exact().
  void restore_copies(const Variables& variables, const Columns<double>& room);

  bool is_behind() const { return !deferred_.empty(); }
  // The residuals of `variables` in double. If is_behind(), they are written to `room`.
  std::vector<const double*> exact(const Variables& variables, const Columns<double>& room) const;

  // Of x on y, which is standardised or zero.
  Line fit_line(const double* x, const double* y) const;

  // How many columns a thread should claim at once.
  std::size_t grain() const { return grain_; }

 private:
  // A variable's slopes on the deferred roots and the next, and the deviation that they leave.
  struct ExactStep {
    Variable variable;
    std::vector<double> slopes;
    double deviation;
  };

  double headroom(Variable variable) const { return shares_[variable] / least_shares_[variable]; }
  void update_copies(Variable root, const NextSummaries& next_summaries);
  Variables set_close_ones_apart(Variable root, const Variables& others);
  // Gives the steps of those that are not determined by it.
  std::vector<ExactStep> regress_exactly(Variable root, const Variables& close);
  void renew(const std::vector<ExactStep>& steps = {});
  void neglect_unused();
  void replace(Variable variable, const double* y, Line line, Upcoming upcoming);
  void summarize(Variable variable, Upcoming upcoming);
  template <typename Visit>
  void visit_copies(const Visit& visit);

  Table table_;
  std::size_t grain_;
  bool has_copies_;
  const BackendKernels& kernels_;
  ThreadPool& pool_;
  Columns<double> exact_;
  Columns<float> rounded_;
  std::optional<Columns<double>> spare_;
  CorrelationMatrix correlations_;
  // As of the doubles.
  Loadings loadings_;
  // As of the copies.
  std::vector<double> shares_;
  std::vector<double> least_shares_;
  std::vector<ColumnSummary> summaries_;
  std::vector<Wear> wear_;
  std::size_t roots_taken_ = 0;
  std::vector<std::size_t> last_uses_;
  // Of these, only the summary's headroom is kept up.
  std::vector<std::uint8_t> is_neglected_;
  Variables deferred_;
  // The variables for which the last root was deferred, and their lines on it.
  Variables live_;
  std::vector<Line> lines_;
};

}  // namespace paralingam
