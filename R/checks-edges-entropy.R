# The direction of linear edges by the entropies of their ends, many at a time. A `view` is one of
# `edge_views()`.

# As `direction_tests()`, for the edges into each of `nodes` in turn.
all_direction_tests <- function(view, nodes) {
  if (is_coded(view$model$nodes) || any(has_own_weights(view, view$nodes))) {
    return(do.call(rbind, lapply(nodes, direction_tests, view = view)))
  }
  parents <- lapply(view$into, function(edges, from) from[edges], view$edges$from)
  from <- unlist(parents[nodes], use.names = FALSE)
  to <- rep(nodes, lengths(parents[nodes]))
  is_reversible <- from %in% view$nodes & view$has_residuals[from] & view$has_residuals[to]
  sets <- Map(function(cause, node) unique(c(cause, node, parents[[node]], parents[[cause]])),
              from[is_reversible], to[is_reversible])
  tests <- matrix(NA_real_, length(from), 3)
  tests[is_reversible, ] <- reversal_tests(view$design, sets, view$is_coarse, view_threads(view))
  tests
}

# Each of `sets` has columns of `design`: a cause, its effect, and any to hold fixed. Its row has
# Vuong's test of that edge against the reverse: the log likelihood ratio and its p-value. Then the
# one-sided p-value of a part that coarse ends cannot have made, or 0 if neither is coarse. A coarse
# cause flatters its own part, and a coarse effect harms its own.
reversal_tests <- function(design, sets, is_coarse, threads = 1L) {
  sets <- lapply(sets, as.integer)
  tests <- core_test_reversals(design, sets, determined_share, algebra_options(threads))
  if (!is.null(tests$failure)) fail_test_memory()
  tests <- tests$value
  is_coarse_at <- function(end) is_coarse[vapply(sets, `[`, integer(1), end)]
  fine <- stats::pnorm(-ifelse(is_coarse_at(1), tests[4, ], tests[3, ]))
  fine[!is_coarse_at(1) & !is_coarse_at(2) & !is.na(tests[1, ])] <- 0
  tests <- cbind(tests[1, ], 2 * stats::pnorm(-abs(tests[2, ])), fine, deparse.level = 0)
  replace(tests, is.na(tests), NA)
}
