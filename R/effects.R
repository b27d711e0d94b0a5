#' Total causal effects
#'
#' The change in `to` when `from` is raised by one unit, through all paths. It is exactly 0 where
#' the graph has no path.
#'
#' `"adjusted"` regresses `to` on `from` and the parents of `from`, with no penalty. `"path"` is the
#' sum over all paths of the products of their weights. It needs no rows, but carries the pruning of
#' every edge on the way, and has no standard error.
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
#'   the share of replicates with a path.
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
    query <- effect_query(check_format(fit)$models[[1]], from, to, lag)
    table <- by_group(fit$models, function(model, group) {
      query_table(model, query, bootstrap_effects(fit, group, query, method, level))
    })
    return(noted(table, zeros_note(fit, level), " They include doubt about the graph."))
  }
  models <- models_of(fit)
  query <- effect_query(models[[1]], from, to, lag)
  table <- by_group(models, function(model, ...) {
    query_table(model, query, fitted_effects(model, query, method, level))
  })
  subject <- if (method == "path") "Sums of path products" else paste0(100 * level, "% intervals")
  noted(table, subject,
        " take the graph as given. For intervals that do not, use `bootstrap_lingam()`.")
}

# `sources` are columns of the design with its lags, and `targets` are variables.
effect_query <- function(model, from, to, lag) {
  lag <- check_count(lag, "lag", 0, if (model$lags > 0) 1000 else 0)
  list(sources = locate(from, model$variables, "from") + lag * length(model$variables),
       targets = locate(to, model$variables, "to"), lag = lag)
}

# Each of `columns` is a matrix of sources by targets.
query_table <- function(model, query, columns) {
  from <- rep(query$sources, each = length(query$targets))
  to <- rep(query$targets, length(query$sources))
  columns <- lapply(columns, function(column) c(t(matrix(column, length(query$sources)))))
  table <- plain_frame(c(named_arcs(model, from, to), columns))
  table[from != to, , drop = FALSE]
}

# The graph over enough time steps to hold an effect `lag` steps back, and its source's parents.
unrolled <- function(model, edges, order, lag) {
  count <- length(model$variables)
  shifts <- count * (0:lag)
  list(edges = list(from = c(outer(edges$from, shifts, `+`)), to = c(outer(edges$to, shifts, `+`)),
                    estimate = rep(edges$estimate, lag + 1)),
       order = c(outer(order, rev(shifts), `+`)), size = count * (lag + model$lags + 1))
}

path_products <- function(graph, query, finish = identity) {
  pushes <- outer(query$sources, seq_len(graph$size), `==`) + 0
  propagate(pushes, graph$edges, graph$order, finish)[, query$targets, drop = FALSE]
}

has_path <- function(graph, query) {
  graph$edges$estimate[] <- 1
  path_products(graph, query, sign) > 0
}

fitted_effects <- function(model, query, method, level) {
  graph <- unrolled(model, edges_of(model), model$order, query$lag)
  if (method == "path") {
    estimate <- path_products(graph, query)
    return(list(estimate = estimate, std.error = NA * estimate, conf.low = NA * estimate,
                conf.high = NA * estimate))
  }
  found <- adjusted_effects(model, data_of(model), graph, query, has_path(graph, query))
  margin <- stats::qt((1 + level) / 2, found$freedom) * found$std.error
  list(estimate = found$estimate, std.error = found$std.error,
       conf.low = found$estimate - margin, conf.high = found$estimate + margin)
}

adjusted_effects <- function(model, data, graph, query, is_reached) {
  is_reached <- is_reached & outer(query$sources, query$targets, `!=`)
  found <- list(estimate = 0 * is_reached, std.error = 0 * is_reached,
                freedom = rep(Inf, length(query$sources)))
  active <- which(rowSums(is_reached) > 0)
  if (length(active) == 0) {
    return(found)
  }
  into <- edges_into(graph$edges$to, graph$size)
  parents <- lapply(into[query$sources], function(own) graph$edges$from[own])
  used <- unique(c(query$sources[active], unlist(parents[active]), query$targets))
  design <- design_of(model, data, model$lags + query$lag)[, used, drop = FALSE]
  rows <- nrow(design)
  if (rows <= max(lengths(parents[active])) + 2) {
    fail("too_few_rows", "Too few rows have a past that long.", "Use a smaller `lag`.")
  }
  scale <- model$scale[variable_of(model, used)]
  # The triangular factor stands in for the rows in every regression.
  triangle <- qr.R(qr(standardized(design, colMeans(design), scale), tol = 0))
  for (k in active) {
    predictors <- match(c(parents[[k]], query$sources[k]), used)
    responses <- match(query$targets[is_reached[k, ]], used)
    units <- scale[responses] / scale[predictors[length(predictors)]]
    found$freedom[k] <- rows - length(predictors) - 1
    slopes <- last_slopes(triangle[, predictors, drop = FALSE], triangle[, responses, drop = FALSE])
    found$estimate[k, is_reached[k, ]] <- units * slopes$estimate
    found$std.error[k, is_reached[k, ]] <- units * slopes$spread / sqrt(found$freedom[k])
  }
  found
}

# The least-squares coefficient of the last predictor, for each response.
last_slopes <- function(predictors, responses) {
  last <- ncol(predictors)
  decomposition <- qr(predictors, tol = 0)
  rotated <- qr.qty(decomposition, responses)
  pivot <- decomposition$qr[last, last]
  list(estimate = rotated[last, ] / pivot,
       spread = sqrt(colSums(rotated[-seq_len(last), , drop = FALSE]^2)) / abs(pivot))
}

bootstrap_effects <- function(boot, group, query, method, level) {
  model <- boot$models[[group]]
  draw <- if (method == "adjusted") resampler(model, group)
  paths <- 0
  effects <- each_replicate(boot, group, function(edges, order, seed) {
    graph <- unrolled(model, edges, order, query$lag)
    is_reached <- has_path(graph, query)
    paths <<- paths + is_reached
    c(switch(method,
      path = path_products(graph, query),
      adjusted = adjusted_effects(model, draw(seed), graph, query, is_reached)$estimate
    ))
  })
  effects <- do.call(rbind, effects)
  stored <- which(effects != 0)
  pair <- (stored - 1) %/% nrow(effects) + 1
  quantiles <- lapply(interval_probs(level), sparse_quantile, effects[stored], pair, ncol(effects),
                      nrow(effects))
  units <- c(outer(1 / model$scale[variable_of(model, query$sources)], model$scale[query$targets]))
  deviations <- standardized(effects, colMeans(effects), units)
  list(estimate = quantiles[[1]],
       std.error = units * sqrt(colSums(deviations^2) / (nrow(effects) - 1)),
       conf.low = quantiles[[2]], conf.high = quantiles[[3]],
       path_probability = paths / nrow(effects))
}
