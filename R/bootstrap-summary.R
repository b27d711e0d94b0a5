#' Read a bootstrap
#'
#' Every summary uses all the replicates that were not degenerate. A replicate without an edge
#' counts as a weight of zero, so the intervals include doubt about whether the edge exists.
#'
#' @param x,boot The result of [bootstrap_lingam()].
#' @param level The coverage of the percentile intervals.
#' @param from,to Names of variables. By default, all.
#' @param lag For a time series, how many steps `from` comes before `to`.
#' @param groups The names of two groups. The difference is the first minus the second.
#' @param ... Must be empty.
#' @return A data frame. With groups, `tidy()` and `path_probabilities()` have a `group` column.
#' * `tidy()`: for each edge that any replicate or the fit has, its `probability` (the share of
#'   replicates with that *direct* edge), its median weight `estimate`, the interval `conf.low` to
#'   `conf.high`, and the fit's own weight `original`. The most probable come first.
#' * `path_probabilities()`: for each pair, the `path_probability`, which is the share of replicates
#'   with *any directed path* from `from` to `to`.
#' * `order_positions()`: for each variable, its `position` in the fit's order, and the `median`,
#'   `earliest` and `latest` of its positions in the central `level` of the replicates.
#' * `edge_differences()`: for each edge, the median difference `estimate` between the weights
#'   in two groups, with its interval. `original` is the difference in the fit itself.
#' * `glance()`: the numbers of `replicates` used and of `degenerate` ones.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(600, 4)$data
#' boot <- bootstrap_lingam(paralingam(X), replicates = 100)
#' tidy(boot)
#' path_probabilities(boot, from = "V1")
#' order_positions(boot)
#'
#' groups <- multigroup_lingam(X, rep(c("a", "b"), 300))
#' edge_differences(bootstrap_lingam(groups, replicates = 100))
#' @export
tidy.paralingam_bootstrap <- function(x, level = 0.95, ...) {
  check_no_dots()
  probs <- interval_probs(level)
  table <- by_group(checked_bootstrap(x)$models, function(model, group) {
    table <- summarise_edges(model, x$edges[[group]], model$edges, length(x$seeds), probs)
    table[order(-table$probability), ]
  })
  noted(table, zeros_note(x, level))
}

interval_probs <- function(level) 0.5 + c(0, -0.5, 0.5) * check_proportion(level, "level")

zeros_note <- function(boot, level) {
  paste0("Medians and ", 100 * level, "% intervals over all ",
         counted(length(boot$seeds), "replicate"), ", zeros included.")
}

arc_keys <- function(model, edges) (edges$from - 1) * length(model$variables) + edges$to

summarise_edges <- function(model, sampled, original, replicates, probs) {
  sampled_keys <- arc_keys(model, sampled)
  original_keys <- arc_keys(model, original)
  keys <- unique(c(original_keys, sampled_keys))
  to <- variable_of(model, keys)
  from <- lag_of(model, keys) + 1
  arc <- match(sampled_keys, keys)
  quantiles <- lapply(probs, sparse_quantile, sampled$estimate, arc, length(keys), replicates)
  table <- plain_frame(c(
    named_arcs(model, as.integer(from), to),
    list(probability = tabulate(arc, length(keys)) / replicates, estimate = quantiles[[1]],
         conf.low = quantiles[[2]], conf.high = quantiles[[3]],
         original = c(original$estimate, numeric(length(keys) - length(original_keys))))
  ))
  table[in_causal_order(model, from, to), ]
}

# quantile() of each of `count` samples of `size`, which are zero but for their `values`.
sparse_quantile <- function(prob, values, sample, count, size) {
  sorted <- values[order(sample, values)]
  stored <- tabulate(sample, count)
  before <- cumsum(stored) - stored
  negative <- tabulate(sample[values < 0], count)
  at_rank <- function(rank) {
    place <- ifelse(rank <= negative, rank, rank - (size - stored))
    is_stored <- rank <= negative | place > negative
    replace(numeric(count), is_stored, sorted[(before + place)[is_stored]])
  }
  rank <- 1 + (size - 1) * prob
  low <- at_rank(floor(rank))
  low + (rank - floor(rank)) * (at_rank(ceiling(rank)) - low)
}

#' @rdname tidy.paralingam_bootstrap
#' @export
glance.paralingam_bootstrap <- function(x, ...) {
  data.frame(replicates = length(checked_bootstrap(x)$seeds), degenerate = x$degenerate)
}

#' @rdname tidy.paralingam_bootstrap
#' @export
path_probabilities <- function(boot, from = NULL, to = NULL, lag = 0) {
  query <- effect_query(checked_bootstrap(boot)$models[[1]], from, to, lag)
  by_group(boot$models, function(model, group) {
    total <- 0
    each_replicate(boot, group, function(edges, order, seed) {
      total <<- total + has_path(unrolled(model, edges, order, query$lag), query)
      NULL
    })
    query_table(model, query, list(path_probability = total / length(boot$seeds)))
  })
}

#' @rdname tidy.paralingam_bootstrap
#' @export
order_positions <- function(boot, level = 0.95) {
  model <- checked_bootstrap(boot)$models[[1]]
  positions <- matrix(apply(boot$orders, 2, order), nrow(boot$orders))[model$order, , drop = FALSE]
  spread <- apply(positions, 1, stats::quantile, interval_probs(level), type = 1, names = FALSE)
  data.frame(variable = model$variables[model$order], position = seq_along(model$order),
             median = spread[1, ], earliest = spread[2, ], latest = spread[3, ])
}

#' @rdname tidy.paralingam_bootstrap
#' @export
edge_differences <- function(boot, groups = NULL, level = 0.95) {
  models <- checked_bootstrap(boot)$models
  if (length(models) < 2) {
    fail("one_group", "There are no groups to compare.",
         "Bootstrap the result of `multigroup_lingam()`.")
  }
  pair <- locate(groups, names(models), "groups", "group")
  if (length(pair) != 2) {
    fail_argument("groups", paste("the names of two of", name_list(names(models))), groups)
  }
  model <- models[[1]]
  subtract <- function(first, second) {
    second$estimate <- -second$estimate
    both <- rbind(first, second)
    keys <- complex(real = arc_keys(model, both), imaginary = both$replicate %||% 0)
    sums <- rowsum(both$estimate, match(keys, keys))
    list(from = both$from[!duplicated(keys)], to = both$to[!duplicated(keys)], estimate = c(sums))
  }
  table <- summarise_edges(model, subtract(boot$edges[[pair[1]]], boot$edges[[pair[2]]]),
                           subtract(models[[pair[1]]]$edges, models[[pair[2]]]$edges),
                           length(boot$seeds), interval_probs(level))
  table$probability <- NULL
  rownames(table) <- NULL
  noted(table, "Weights in ", paste(quoted(names(models)[pair]), collapse = " minus those in "),
        ". ", zeros_note(boot, level))
}

#' @export
print.paralingam_bootstrap <- function(x, ...) {
  table <- tidy(x)
  say("Bootstrap of ", method_names[[x$models[[1]]$method]], ": ",
      counted(length(x$seeds), "replicate"),
      if (x$degenerate > 0) paste0(" (and ", count_text(x$degenerate), " degenerate, left out)"))
  say(counted(sum(table$probability >= 0.5), "edge"), " in at least half of them, and ",
      count_text(sum(table$probability >= 0.9)), " in at least 90%.")
  if (nrow(table) > 0) {
    say(if (nrow(table) > 10) "Most probable edges (`tidy()` gives all):" else "Edges:")
    print_rows(table[utils::head(order(-table$probability), 10), names(table) != "original"], 18)
    say(attr(table, "note"))
  }
  invisible(x)
}
