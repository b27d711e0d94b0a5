# The correction of estimator-panel-bias.R takes a subject's shocks to be alike at all its times.
# This looks for signs that they are not.

# With more rows than this to a subject, there is too little bias to get wrong.
most_biased_steps <- 30

# The variables whose shocks are `uneven` in spread over time, and those whose shocks foretell that
# a subject is `leaving`.
shock_signs <- function(panel, weights) {
  if (mean(panel$sizes) > most_biased_steps || length(panel$sizes) < 20) {
    return(NULL)
  }
  scales <- sqrt(residual_variances(weights, panel) * panel$freedom / sum(panel$sizes))
  shocks <- standardized(matrix_product(panel$design, residual_map(weights)), 0, scales)
  names <- panel$nodes$name[seq_len(ncol(shocks))]
  list(uneven = names[has_uneven_spread(shocks, panel)],
       leaving = names[foretells_leaving(shocks, panel)])
}

# Score tests of each time, and of a trend, with the subjects as the units.
has_uneven_spread <- function(shocks, panel) {
  sizes <- tanh(abs(shocks) / sqrt(1 - 1 / panel$sizes)[panel$subject])
  excess <- standardized(sizes - subject_means(sizes, panel$subject), 0, colMeans(sizes))
  time <- match(panel$time, sort(unique(panel$time)))
  counts <- tabulate(time)
  elapsed <- c(panel$time - subject_means(cbind(panel$time), panel$subject))
  by_subject <- rowsum(elapsed * excess, panel$subject)
  sums <- rbind(rowsum(excess, time), colSums(by_subject))
  squares <- rbind(rowsum(excess^2, time), colSums(by_subject^2))
  is_tested <- c(counts >= 20, TRUE)
  critical <- stats::qchisq(1 - 0.005 / (sum(is_tested) * ncol(shocks)), 1)
  is_large <- abs(sums) > 0.05 * c(counts, sum(abs(elapsed)))
  colSums(is_tested & is_large & sums^2 > critical * squares) > 0
}

# Whether the shocks stand out in the rows that no row follows, while other subjects go on.
foretells_leaving <- function(shocks, panel) {
  is_last <- c(diff(panel$subject) != 0 | diff(panel$time) != 1, TRUE) &
    panel$time < max(panel$time)
  if (sum(is_last) < 10) {
    return(FALSE)
  }
  bounded <- tanh(shocks / 2)
  bounded <- bounded - subject_means(bounded, panel$subject)
  last <- bounded[is_last, , drop = FALSE]
  colSums(last)^2 > stats::qchisq(1 - 0.005 / ncol(shocks), 1) *
    pmax(colSums(last^2), sum(is_last) * colMeans(bounded^2))
}

shock_caveats <- function(model) {
  caveat <- function(cause, columns, problem, advice) {
    if (length(columns) > 0) {
      problem <- sprintf(problem, name_list(columns))
      list(new_caveat(cause, paste(problem, "The lagged weights are biased."), columns = columns, c(
        problem, "The lagged weights are then biased, by more than their intervals show.", advice
      )))
    }
  }
  c(caveat("drop_out", model$diagnostics$leaving,
           "Subjects seem to drop out or miss visits after unusual values of %s.",
           "Keeping only those who stay is no cure. The same-time edges suffer less."),
    caveat("changing_spread", model$diagnostics$uneven, "The spread of %s changes with time.",
           "Fit a run of visits with the same spread. If it grows with the level, take logs."))
}
