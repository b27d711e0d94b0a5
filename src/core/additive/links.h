// Regressions that need the rows, and not only their correlations. The columns are of about unit
// size, and include no intercept. `ridge` is the precision of a normal prior on each one's
// coefficient.
#pragma once

#include "additive/noise_shape.h"
#include "additive/rows.h"
#include "sparse/whitener.h"

namespace paralingam::additive {

using sparse::Whitener;

struct LinkProblem {
  const Rows& rows;
  ColumnPointers columns;
  double ridge;
  // The fall in deviance that a further step promises, at which to stop.
  double tolerance;
};

struct LinkFit {
  // For each signal in turn, those of the columns. What follows them depends on the regression.
  std::vector<double> coefficients;
  double deviance;
  // Of their information.
  Whitener precision;

  // Wald's statistic for the coefficients at these places.
  double evidence_for(const std::vector<std::size_t>& places) const;
};

// Each row's level. They are numbered from 0, and each has a row.
struct Levels {
  std::vector<std::size_t> of_row;
  std::vector<std::size_t> sizes;
};

Levels levels_of(const double* values, std::size_t rows);

// The log odds of passing each cut are the signal less that cut. The cuts come last.
LinkFit fit_ordered_logit(const LinkProblem& problem, const Levels& levels);

// A signal for each level but the first, which is its log odds against that one. Their intercepts
// come last.
LinkFit fit_multinomial_logit(const LinkProblem& problem, const Levels& levels);

// Gaussian noise, whose precision in each row is in proportion to `weights`. The intercept comes
// last.
LinkFit fit_weighted(const LinkProblem& problem, const Column& values, const Column& weights);

// Gaussian noise. The coefficients, the intercept and last 1 are all divided by its deviation.
LinkFit fit_censored(const LinkProblem& problem, const Column& values,
                     const std::vector<Cell>& cells);

// What such a fit leaves of the values.
Column censored_residuals(const LinkProblem& problem, const Column& values, const LinkFit& fit);

}  // namespace paralingam::additive
