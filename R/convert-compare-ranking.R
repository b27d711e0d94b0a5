# Scores a ranked list of edges against a known graph.

is_ranking <- function(x) {
  is.data.frame(x) && all(c("from", "to") %in% names(x)) && is.numeric(x[["score"]])
}

ranking_comparison <- function(x, truth) {
  if (anyNA(x$score)) fail("missing_values", "The `score` of `x` has missing values.")
  x <- x[order(-x$score), , drop = FALSE]
  ranked <- compared_arcs(x[names(x) %in% c("from", "to", "lag", "visit")], "x", truth)
  if (is.null(x[["visit"]])) ranked$nodes <- attr(x, "paralingam_query")$variables
  true <- compared_arcs(truth, "truth", x)
  nodes <- shared_nodes(list(x = ranked, truth = true))
  lags <- if (is.null(ranked$lag) || is.null(true$lag)) 0 else max(0, ranked$lag, true$lag)
  keys <- arc_keys(ranked, nodes, lags)
  is_listed <- !is.na(keys) & !duplicated(keys)
  positives <- unique(stats::na.omit(arc_keys(true, nodes, lags)))
  # A list of every pair is no graph.
  is_counted <- !inherits(x, "paralingam_ranking") |
    is_listed & cumsum(is_listed) <= length(positives)
  counts <- suppressWarnings(suppressMessages(graph_comparison(x[is_counted, ], truth)),
                             classes = "paralingam_warning_unmatched_names")
  pairs <- length(nodes)^2 * (lags + 1) - length(nodes)
  cbind(counts, curve_areas(x$score[is_listed], keys[is_listed] %in% positives, length(positives),
                            pairs))
}

# NA for an arc that is not among the pairs compared.
arc_keys <- function(arcs, nodes, lags) {
  lag <- arcs$lag %||% numeric(length(arcs$to))
  from <- match(arcs$from, nodes) + length(nodes) * lag
  to <- match(arcs$to, nodes)
  replace(as.double(from) * length(nodes) + to, which(from == to | lag > lags), NA)
}

# `scores` descend. Pairs that tie enter together, and those not listed tie last.
curve_areas <- function(scores, is_true, positives, pairs) {
  ends <- which(!duplicated(scores, fromLast = TRUE))
  hits <- c(cumsum(is_true)[ends], positives)
  misses <- c(ends, pairs) - hits
  gained <- diff(c(0, hits))
  data.frame(
    aupr = if (positives > 0) sum(gained * hits / (hits + misses)) / positives else NA_real_,
    auroc = if (positives > 0 && positives < pairs) {
      sum(diff(c(0, misses)) * (hits - gained / 2)) / (positives * (pairs - positives))
    } else {
      NA_real_
    }
  )
}
