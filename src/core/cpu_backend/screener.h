#pragma once

#include <vector>

#include "cpu_backend/residual_columns.h"
#include "order/backend.h"

namespace paralingam {

// Runs the float32 screens, and keeps what they measured until the columns change.
class Screener {
 public:
  Screener(const ResidualColumns& columns, std::size_t rows, const BackendKernels& kernels,
           ThreadPool& pool)
      : columns_(columns),
        rows_(rows),
        tolerance_(correlation_tolerance(rows)),
        kernels_(kernels),
        pool_(pool) {
    measured_.reserve(4 * columns.summaries().size());
  }

  void screen(const std::vector<Pair>& pairs, std::vector<Estimate>& statistics);

  // The root's own tests have measured the other variables' residuals on it.
  const NextSummaries& summaries_after(Variable root);

  void forget() { measured_.clear(); }

 private:
  struct Measured {
    Pair pair;
    Screen screen;
    std::array<Moments, 2> moments;
    Moments error;
  };

  Estimate screen_one(Pair pair, Pair next, Measured& measured) const;
  bool can_be_rough(double c, const ColumnSummary& x, const ColumnSummary& y) const;
  void fetch_facts(Pair pair) const;

  const ResidualColumns& columns_;
  std::size_t rows_;
  double tolerance_;
  const BackendKernels& kernels_;
  ThreadPool& pool_;
  std::vector<Measured> measured_;
  NextSummaries next_summaries_;
};

}  // namespace paralingam
