#pragma once

#include <vector>

#include "cpu/columns.h"
#include "cpu/thread_pool.h"
#include "cpu_backend/backend_kernels.h"
#include "order/correlations.h"

namespace paralingam {

// The correlations of the residuals. Roots can be deferred: their slopes then come from the
// correlations themselves, until update() brings those that were measured on the rows.
class CorrelationMatrix {
 public:
  CorrelationMatrix(std::size_t variables, std::size_t most_deferred, const BackendKernels& kernels,
                    ThreadPool& pool);

  Correlations view() const;

  // As Backend::measure_correlations(), with no root deferred.
  void measure(const Columns<double>& columns, std::size_t rows, const Variables& variables,
               std::size_t stale);

  // The line of each of `others` on `root`.
  void find_lines(Variable root, const Variables& others, std::vector<Line>& lines) const;

  // Whether deferring that line keeps the variable's errors within kMostDeferredGrowth.
  bool can_defer(Variable root, Variable variable, Line line) const {
    return grown(root, variable, line) <= kMostDeferredGrowth * line.deviation;
  }

  // Other variables' correlations mean nothing from here until update().
  void defer(Variable root, const Variables& others, const std::vector<Line>& lines);

  // Takes `count` roots out, in place of any that were deferred. `slopes` has a row for each root,
  // and like `gains` an entry for each variable.
  void update(const Variables& others, const std::vector<double>& slopes, std::size_t count,
              const std::vector<double>& gains);

 private:
  double grown(Variable root, Variable variable, Line line) const {
    return growth_[variable] + std::fabs(line.slope) * growth_[root];
  }

  std::size_t most_deferred_;
  const BackendKernels& kernels_;
  ThreadPool& pool_;
  std::vector<double> triangle_;
  std::size_t deferred_ = 0;
  std::vector<double> loadings_;
  std::vector<double> gains_;
  // The sum of the sizes of a residual's weights on the columns as they were last updated.
  std::vector<double> growth_;
};

}  // namespace paralingam
