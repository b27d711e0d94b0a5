#' Total causal effects
#'
#' The change in `to` when `from` is raised by one unit, through all paths. Where the graph has no
#' path it is 0, with no interval: the path may only have been too weak to keep.
#'
#' `"adjusted"` regresses `to` on `from` and the parents of `from`, with no penalty. `"path"` is the
#' sum over all paths of the products of their weights. It needs no rows, but carries the pruning of
#' every edge on the way, and has no standard error.
#'
#' A prior can keep a confounder from being a parent. So `"adjusted"` also adjusts an exogenous
#' `from` for the other exogenous variables. And where a blacklist keeps `from` apart from a
#' variable that is not its descendant, and their residuals are correlated by the standard of the
#' BIC, it adjusts for that variable and its parents.
#'
#' On a fit, the intervals **take the graph as given**. On a bootstrap, each replicate has its own
#' graph, so the intervals include doubt about the graph too. Report those.
#'
#' @param fit A fit from [paralingam()] or one of its variants, or its [bootstrap_lingam()].
#' @param from,to Names of variables. By default, all. Every pair of different variables is given.
#' @param ... Must be empty.
#' @param method How to estimate the effect.
#' @param level The coverage of the intervals.
#' @param lag For a time series, how many steps after the change in `from` to measure `to`.
#' @return A data frame of `from`, `to`, `estimate`, `std.error`, `conf.low` and `conf.high`, in the
#'   data's units, with `group` or `lag` where they apply. For a bootstrap, these are the median,
#'   the deviation and the percentiles of all replicates, zeros included, and `path_probability` is
#'   the share of replicates with a path. If too few have one to widen the interval past zero, it is
#'   `NA`.
#' @examples
#' set.seed(1)
#' dose <- runif(500)
#' level <- 2 * dose + runif(500)
#' response <- -3 * level + runif(500)
#' fit <- paralingam(data.frame(dose, level, response))
#'
#' total_effects(fit, from = "dose")
#' total_effects(bootstrap_lingam(fit, 100), "dose", "response")
#' @export
total_effects <- function(fit, from = NULL, to = NULL, ..., method = c("adjusted", "path"),
                          level = 0.95, lag = 0) {
  check_no_dots()
  method <- match_option(method, "method", c("adjusted", "path"))
  check_proportion(level, "level")
  if (inherits(fit, "paralingam_bootstrap")) {
    boot <- checked_bootstrap(fit)
    query <- effect_query(boot$models[[1]], from, to, lag)
    table <- by_group(boot$models, function(model, group) {
      query_table(query, bootstrap_effects(boot, group, query, method, level))
    })
    return(with_note(table, zeros_note(boot, level), " They include doubt about the graph."))
  }
  models <- models_of(fit)
  query <- effect_query(models[[1]], from, to, lag)
  table <- by_group(models, function(model, ...) {
    query_table(query, fitted_effects(model, query, method, level))
  })
  subject <- if (method == "path") "Sums of path products" else paste0(100 * level, "% intervals")
  with_note(table, subject,
            " take the graph as given. For intervals that do not, use `bootstrap_lingam()`.")
}

# `nodes` reach far enough back to hold the `sources`, `lag` steps before the `targets`, and their
# parents. Column s + 1 of `shifted` gives each of the model's own nodes, s steps earlier.
effect_query <- function(model, from, to, lag) {
  lag <- check_count(lag, "lag", 0, if (has_past(model$nodes)) 1000 else 0)
  variables <- variables_of(model)
  nodes <- new_nodes(variables, greatest_lag(model$nodes) + lag)
  shifted <- node_at(nodes, rep(model$nodes$column, lag + 1), c(outer(model$nodes$lag, 0:lag, `+`)))
  dim(shifted) <- c(nrow(model$nodes), lag + 1)
  list(nodes = nodes, shifted = shifted, scale = model$nodes$scale[nodes$column],
       sources = shifted[locate(from, variables, "from"), lag + 1],
       targets = locate(to, variables, "to"))
}

# Each of `columns` is a matrix of sources by targets.
query_table <- function(query, columns) {
  from <- rep(query$sources, each = length(query$targets))
  to <- rep(query$targets, length(query$sources))
  columns <- lapply(columns, function(column) c(t(matrix(column, length(query$sources)))))
  table <- plain_frame(c(named_arcs(query$nodes, from, to), columns))
  table[from != to, , drop = FALSE]
}

# The graph over the query's nodes: a copy for each time from the sources' to the targets'.
unrolled <- function(query, edges, order) {
  steps <- seq_len(ncol(query$shifted))
  list(edges = list(from = c(query$shifted[edges$from, ]), to = c(query$shifted[edges$to, ]),
                    estimate = rep(edges$estimate, length(steps))),
       order = c(query$shifted[order, rev(steps)]), size = length(query$nodes$name))
}

fitted_effects <- function(model, query, method, level) {
  graph <- unrolled(query, edges_of(model), order_of(model))
  if (method == "path") {
    estimate <- path_products(graph, query$sources)[, query$targets, drop = FALSE]
    return(list(estimate = estimate, std.error = NA * estimate, conf.low = NA * estimate,
                conf.high = NA * estimate))
  }
  data <- data_of(model)
  links <- confounding_links(model)(data, edges_of(model), order_of(model))
  effects <- adjusted_effects(data, graph, query, reached_from(graph, query$sources), links)
  c(effects[c("estimate", "std.error")],
    t_interval(effects$estimate, effects$std.error, effects$freedom, level))
}

t_interval <- function(estimate, error, freedom, level) {
  margin <- stats::qt((1 + level) / 2, freedom) * error
  list(conf.low = estimate - margin, conf.high = estimate + margin)
}

bootstrap_effects <- function(boot, group, query, method, level) {
  model <- boot$models[[group]]
  if (method == "adjusted") {
    draw <- find_estimator(model$method)$resampling$drawer(data_of(model), model$settings, group)
    links_in <- confounding_links(model)
  }
  paths <- 0
  effects <- each_replicate(boot, group, function(edges, order, seed) {
    graph <- unrolled(query, edges, order)
    is_reached <- reached_from(graph, query$sources)
    paths <<- paths + c(is_reached[, query$targets])
    if (method == "path") {
      return(c(path_products(graph, query$sources)[, query$targets]))
    }
    # Most replicates of a query without a path never need their rows.
    delayedAssign("data", draw(seed))
    c(adjusted_effects(data, graph, query, is_reached, links_in(data, edges, order))$estimate)
  })
  effects <- do.call(rbind, effects)
  stored <- which(effects != 0)
  pair <- (stored - 1) %/% nrow(effects) + 1
  quantiles <- lapply(interval_probs(level), sparse_quantile, effects[stored], pair, ncol(effects),
                      nrow(effects))
  is_point <- quantiles[[2]] == 0 & quantiles[[3]] == 0
  units <- c(outer(1 / query$scale[query$sources], query$scale[query$targets]))
  deviations <- standardized(effects, colMeans(effects), units)
  errors <- units * sqrt(colSums(deviations^2) / (nrow(effects) - 1))
  list(estimate = quantiles[[1]], std.error = replace(errors, paths == 0, NA),
       conf.low = replace(quantiles[[2]], is_point, NA),
       conf.high = replace(quantiles[[3]], is_point, NA), path_probability = paths / nrow(effects))
}
