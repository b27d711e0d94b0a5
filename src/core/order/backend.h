#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "common/table.h"
#include "order/correlations.h"
#include "order/loadings.h"
#include "order/score.h"
#include "order/screening.h"

namespace paralingam {

// Past this, one test costs far more than a round of tests does to arrange.
constexpr std::size_t kManyRows = 1 << 15;

struct ExactResidual {
  double negentropy;
  double deviation;
};

// How a search should trade wasted tests against round trips.
struct Batching {
  // Tests to gather before running them, for a search that cannot tell how many it needs.
  std::size_t size;
  // Fewer than this would leave threads idle.
  std::size_t least;
  // Tests to give a variable at once, for each that it has already had.
  double growth;
  // Whether correlations() and summaries() cost so little that every iteration may read them.
  bool is_local;
};

// The ParaLiNGAM paper's workers, on a back end that can run them without the host.
class Workers {
 public:
  virtual ~Workers() = default;

  // Clears all scores and starts one worker for each of `remaining`.
  virtual void begin(const Variables& remaining) = 0;

  // Lets each worker test partners until it has none left or its lower bound is past
  // `threshold`. The scores are in the order of `remaining`.
  virtual const std::vector<PartialScore>& advance(double threshold) = 0;
};

// Owns the standardised residuals of one table, in double, and their correlations.
// The same calls must give the same bits, whatever the thread count.
class Backend {
 public:
  virtual ~Backend() = default;

  // Reads the table. Comes before any other call.
  virtual std::vector<Units> standardize() = 0;

  // Computes from the rows each correlation among `variables` that involves one of the first
  // `stale` of them.
  virtual void measure_correlations(const Variables& variables, std::size_t stale) = 0;

  // Valid until the next call.
  virtual Correlations correlations() = 0;

  // Of every column, and valid until the next call. Until its column has been screened since the
  // last root, a summary's moments may be out of date.
  virtual const std::vector<ColumnSummary>& summaries() = 0;

  // I(first, second) for each pair. The error bound must hold; it may be kUnbounded.
  virtual void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics) = 0;

  // In double and from the rows alone: `first` regressed on `second`, or `first` itself where
  // `second` is kNoVariable.
  virtual std::vector<ExactResidual> settle(const std::vector<Pair>& regressions) = 0;

  // Replaces each of `others`, which ascend, by its standardised residual on `root`, and updates
  // their correlations, which must have been measured. Returns what is left of every column's
  // original deviation: roughly, but on the same side of its least share as finish() will.
  virtual const std::vector<double>& regress_out(Variable root, const Variables& others) = 0;

  // Comes last.
  virtual Loadings finish() = 0;

  virtual Batching batching(std::size_t remaining) const = 0;

  // Lends the search any threads that it has, for task(0), ..., task(count - 1).
  virtual void share_out(std::size_t count, const std::function<void(std::size_t)>& task) {
    for (std::size_t index = 0; index < count; ++index) task(index);
  }

  virtual std::unique_ptr<Workers> make_workers() { return nullptr; }
};

}  // namespace paralingam
