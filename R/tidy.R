#' A fit as a table
#'
#' @param x A fit from [paralingam()] or one of its variants.
#' @param ... Anything given here has no effect, and gets a warning.
#' @param conf.int Add `std.error`, `conf.low` and `conf.high`? They are those of the regression on
#'   each variable's parents, so they **take the graph as given**, and they need the fit's rows.
#' @param conf.level The coverage of the intervals.
#' @return `tidy()` gives one row for each edge, in causal order: `from`, `to`, `estimate` in the
#'   data's units, and `standardized`. A time series adds `lag`. A fit with logistic equations adds
#'   `scale`, which is `"log odds"` for the edges into those.
#'
#'   `glance()` gives one row for the fit: `method`, `nobs`, `omitted` (rows), `variables`, `edges`,
#'   and the numbers of variables that are `determined` or whose residuals look `gaussian`.
#'   [sparse_lingam()] adds its `logLik` and `score`.
#'
#'   With groups, both have a `group` column, and `omitted` counts the rows of all groups.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(1000, 5)$data)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' @export
tidy.paralingam <- function(x, ...,
                            conf.int = FALSE, conf.level = 0.95) { # nolint: object_name_linter.
  warn_of_dots()
  level <- if (check_flag(conf.int, "conf.int")) check_proportion(conf.level, "conf.level")
  models <- models_of(x)
  if (conf.int && is.null(models[[1]]$data)) {
    caution("no_data", "The intervals are NA, because the fit did not keep its rows.",
            "Fit again with `keep_data = TRUE`.")
  }
  table <- by_group(models, function(model, ...) edge_table(model, level))
  if (!conf.int) {
    return(table)
  }
  with_note(table, 100 * level, "% intervals take the graph as given. For intervals that do not, ",
            "use `bootstrap_lingam()`.")
}

#' @export
tidy.paralingam_groups <- tidy.paralingam

edge_table <- function(model, level = NULL) {
  edges <- edges_of(model)
  edges <- edges[in_causal_order(model$nodes, edges$from, edges$to), ]
  plain_frame(c(named_arcs(model$nodes, edges$from, edges$to), edges[c("estimate", "standardized")],
                list(scale = weight_scales(model$nodes, edges$to)),
                if (!is.null(level)) edge_intervals(model, edges, level)))
}

edge_intervals <- function(model, edges, level) {
  nodes <- model$nodes
  into <- edges_into(edges$to, nrow(nodes))
  errors <- freedom <- rep(NA_real_, nrow(edges))
  design <- if (!is.null(model$data)) design_of(nodes, model$data)
  for (node in if (!is.null(design)) unique(edges$to)) {
    incoming <- into[[node]]
    parents <- edges$from[incoming]
    equation <- equation_of(nodes, node)
    precision <- equation$precision(parents_sum(design, edges, incoming) + nodes$intercept[node])
    predictors <- design[, parents, drop = FALSE]
    predictors <- cbind(1, standardized(predictors, colMeans(predictors), nodes$scale[parents]))
    inverse <- chol2inv(qr.R(qr(sqrt(precision$rows) * predictors, tol = 0)))
    errors[incoming] <- precision$unit / nodes$scale[parents] * sqrt(diag(inverse)[-1])
    freedom[incoming] <- equation$freedom(model$n, length(parents))
  }
  c(list(std.error = errors), t_interval(edges$estimate, errors, freedom, level))
}

#' @rdname tidy.paralingam
#' @export
glance.paralingam <- function(x, ...) {
  warn_of_dots()
  by_group(models_of(x), function(model, ...) {
    row <- data.frame(method = label_of(model), nobs = model$n, omitted = model$omitted,
                      variables = length(variables_of(model)), edges = edge_count(model),
                      determined = sum(model$nodes$determined),
                      gaussian = length(gaussian_looking(model)))
    row$logLik <- model$diagnostics$log_likelihood # nolint: object_name_linter.
    row$score <- model$diagnostics$score
    row
  })
}

#' @export
glance.paralingam_groups <- glance.paralingam
