# What is measured of a table of fluxes. run-networks.R uses it on real networks, and the tests on
# a small simulated one.

fit_fluxes <- function(X, tolerance, ...) {
  suppressMessages(suppressWarnings(
    paralingam::paralingam(X, constant = "drop", tolerance = tolerance, ...),
    classes = "paralingam_warning"
  ))
}

# The `rank` counts the directions in which the table varies by more than the tolerance. The
# `gap_rank` stops at the steepest fall among those, and so is less if some are rounding.
table_ranks <- function(X, tolerance) {
  deviations <- svd(scale(X, scale = FALSE), 0, 0)$d / sqrt(nrow(X))
  rank <- sum(deviations > tolerance)
  list(rank = rank, gap_rank = which.min(diff(log(c(deviations, 0)[seq_len(rank + 1)]))))
}

network_figures <- function(X, fit, tolerance) {
  kept <- paralingam::causal_order(fit)
  determined <- paralingam::determined_variables(fit)
  data.frame(
    reactions = ncol(X), kept = length(kept), table_ranks(X[, kept], tolerance),
    free = sum(!igraph::V(fit)$determined), multiples = sum(determined$kind == "multiple"),
    edges = igraph::ecount(fit), pair_tests = paralingam::search_stats(fit)$pair_tests
  )
}

# Whether the default search has the exhaustive one's order on `size` of the columns. They are a few
# that hold only rounding, some whole sets of multiples, and then others. Without the tolerance, the
# rounding counts as variables.
subset_agrees <- function(X, fit, tolerance, size) {
  determined <- paralingam::determined_variables(fit)
  multiples <- determined[determined$kind == "multiple", ]
  sets <- lapply(split(multiples, multiples$by), function(set) c(set$by[1], set$variable))
  dropped <- determined$variable[determined$kind == "constant"]
  rounding <- dropped[apply(X[, dropped, drop = FALSE], 2, function(x) any(x != x[1]))]
  columns <- unique(c(utils::head(sample(rounding), size / 10),
                      utils::head(unlist(sample(sets)), size / 2),
                      sample(paralingam::causal_order(fit))))
  X <- X[, colnames(X) %in% utils::head(columns, size)]
  order_by <- function(search, tolerance) {
    paralingam::causal_order(fit_fluxes(X, tolerance, search = search, edges = "none"))
  }
  all(vapply(c(0, tolerance), function(tolerance) {
    identical(order_by("best_first", tolerance), order_by("exhaustive", tolerance))
  }, logical(1)))
}
