#' Read a bootstrap
#'
#' Every summary uses all the replicates that were not degenerate. A replicate without an edge
#' counts as a weight of zero, so the intervals include doubt about whether the edge exists.
#'
#' @param x,boot The result of [bootstrap_lingam()].
#' @param level,conf.level The coverage of the percentile intervals, by either name.
#' @param conf.int Give the intervals?
#' @inheritParams tidy.paralingam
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
tidy.paralingam_bootstrap <- function(
  x, level = conf.level, ..., conf.int = TRUE, conf.level = 0.95, # nolint: object_name_linter.
  exponentiate = FALSE
) {
  check_no_dots()
  if (!missing(level) && !missing(conf.level)) fail("argument", "Give `level` or `conf.level`.")
  probs <- interval_probs(level)
  boot <- checked_bootstrap(x)
  table <- by_group(boot$models, function(model, group) {
    table <- summarise_edges(model$nodes, boot$edges[[group]], edges_of(model), length(boot$seeds),
                             probs)
    table[order(-table$probability), ]
  })
  if (check_flag(exponentiate, "exponentiate")) table <- as_ratios(table)
  if (!check_flag(conf.int, "conf.int")) table[c("conf.low", "conf.high")] <- NULL
  with_note(table, zeros_note(boot, level))
}

interval_probs <- function(level) 0.5 + c(0, -0.5, 0.5) * check_proportion(level, "level")

zeros_note <- function(boot, level) {
  paste0("Medians and ", 100 * level, "% intervals over all ",
         counted(length(boot$seeds), "replicate"), ", zeros included.")
}

summarise_edges <- function(nodes, sampled, original, replicates, probs) {
  from <- c(original$from, sampled$from)
  to <- c(original$to, sampled$to)
  arc <- row_numbers(from, to)
  is_first <- !duplicated(arc)
  count <- sum(is_first)
  sampled_arc <- arc[length(original$to) + seq_along(sampled$to)]
  quantiles <- lapply(probs, sparse_quantile, sampled$estimate, sampled_arc, count, replicates)
  is_mostly_curved <- 2 * tabulate(arc[c(original$is_curved, sampled$is_curved)], count) >
    tabulate(arc, count)
  table <- plain_frame(c(
    named_arcs(nodes, from[is_first], to[is_first]),
    list(probability = tabulate(sampled_arc, count) / replicates, estimate = quantiles[[1]],
         conf.low = quantiles[[2]], conf.high = quantiles[[3]],
         original = c(original$estimate, numeric(count - length(original$to))),
         shape = term_shapes(nodes, list(from = from[is_first], to = to[is_first],
                                         is_curved = is_mostly_curved)),
         scale = weight_scales(nodes, to[is_first], from[is_first]))
  ))
  table[in_causal_order(nodes, from[is_first], to[is_first]), ]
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
  warn_of_dots()
  boot <- checked_bootstrap(x)
  data.frame(replicates = length(boot$seeds), degenerate = boot$degenerate)
}

#' @rdname tidy.paralingam_bootstrap
#' @export
path_probabilities <- function(boot, from = NULL, to = NULL, lag = NULL) {
  boot <- checked_bootstrap(boot)
  query <- effect_query(boot$models[[1]], from, to, lag)
  by_group(boot$models, function(model, group) {
    total <- 0
    each_replicate(boot, group, function(edges, order, seed) {
      total <<- total + graph_effects(query, edges, order, "none")$has_path
      NULL
    })
    query_table(query, list(path_probability = total / length(boot$seeds)))
  })
}

#' @rdname tidy.paralingam_bootstrap
#' @export
order_positions <- function(boot, level = 0.95) {
  boot <- checked_bootstrap(boot)
  model <- boot$models[[1]]
  sorted <- order_of(model)
  positions <- matrix(apply(boot$orders, 2, order), nrow(boot$orders))[sorted, , drop = FALSE]
  spread <- apply(positions, 1, stats::quantile, interval_probs(level), type = 1, names = FALSE)
  data.frame(variable = model$nodes$name[sorted], position = seq_along(sorted),
             median = spread[1, ], earliest = spread[2, ], latest = spread[3, ])
}

#' @rdname tidy.paralingam_bootstrap
#' @export
edge_differences <- function(boot, groups = NULL, level = 0.95) {
  boot <- checked_bootstrap(boot)
  models <- boot$models
  if (length(models) < 2) {
    fail("one_group", "There are no groups to compare.",
         "Bootstrap the result of `multigroup_lingam()`.")
  }
  pair <- locate(groups, names(models), "groups", "group")
  if (length(pair) != 2) {
    fail_argument("groups", paste("the names of two of", name_list(names(models))), groups)
  }
  table <- summarise_edges(models[[1]]$nodes, subtracted(boot$edges[pair]),
                           subtracted(lapply(models[pair], edges_of)), length(boot$seeds),
                           interval_probs(level))
  table$probability <- NULL
  rownames(table) <- NULL
  compared <- paste(quoted(names(models)[pair]), collapse = " minus those in ")
  with_note(table, "Weights in ", compared, ". ", zeros_note(boot, level))
}

# The first table's weights less the second's, within each replicate if they have replicates.
subtracted <- function(tables) {
  tables[[2]]$estimate <- -tables[[2]]$estimate
  both <- rbind(tables[[1]], tables[[2]])
  key <- row_numbers(both$from, both$to)
  if (!is.null(both$replicate)) key <- row_numbers(key, both$replicate)
  is_first <- !duplicated(key)
  list(from = both$from[is_first], to = both$to[is_first],
       estimate = as.double(rowsum(both$estimate, key)))
}

sampling_text <- function(boot) {
  clusters <- boot$models[[1]]$data$clusters
  is_halves <- identical(boot[["sampling"]], "halves")
  if (is_halves || !is.null(clusters)) {
    paste0(" of ", if (is_halves) "half the " else "whole ", clusters$noun %||% "row", "s")
  }
}

#' @export
print.paralingam_bootstrap <- function(x, ...) {
  warn_of_dots()
  boot <- checked_bootstrap(x)
  table <- tidy(boot)
  say("Bootstrap of ", label_of(boot$models[[1]]), ": ", counted(length(boot$seeds), "replicate"),
      sampling_text(boot),
      if (boot$degenerate > 0) {
        paste0(" (and ", count_text(boot$degenerate), " degenerate, left out)")
      })
  print_roles(boot$models[[1]])
  say(counted(sum(table$probability >= 0.5), "edge"), " in at least half of them, and ",
      count_text(sum(table$probability >= 0.9)), " in at least 90%.")
  if (nrow(table) > 0) {
    say(if (nrow(table) > 10) "Most probable edges (`tidy()` gives all):" else "Edges:")
    print_rows(table[utils::head(order(-table$probability), 10), names(table) != "original"], 18)
    say(attr(table, "note"))
  }
  if (!is.null(boot$pairs)) say("Pairs do not count as edges here. `consensus_graph()` has both.")
  for (caveat in bootstrap_caveats(boot)) say("! ", caveat$note)
  invisible(x)
}
