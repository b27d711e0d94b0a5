#' A fit as a table
#'
#' @param x A fit from [paralingam()] or one of its variants.
#' @param ... Anything given here has no effect, and gets a warning.
#' @param conf.int Add `std.error`, `conf.low` and `conf.high`? They are those of least squares on
#'   each variable's parents, so they **take the graph as given**, and they need the fit's rows.
#' @param conf.level The coverage of the intervals.
#' @return `tidy()` gives one row for each edge, in causal order: `from`, `to`, `estimate` in the
#'   data's units, and `standardized`. A time series adds `lag`.
#'
#'   `glance()` gives one row for the fit: `method`, `nobs`, `omitted` (rows), `variables`, `edges`,
#'   and the numbers of variables that are `determined` or whose residuals look `gaussian`.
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
                if (!is.null(level)) edge_intervals(model, edges, level)))
}

edge_intervals <- function(model, edges, level) {
  nodes <- model$nodes
  into <- edges_into(edges$to, nrow(nodes))
  errors <- rep(NA_real_, nrow(edges))
  if (!is.null(model$data)) {
    design <- design_of(nodes, model$data)
    design <- standardized(design, colMeans(design), nodes$scale)
    for (incoming in into[lengths(into) > 0]) {
      parents <- edges$from[incoming]
      inverse <- chol2inv(qr.R(qr(design[, parents, drop = FALSE], tol = 0)))
      errors[incoming] <- nodes$sigma[edges$to[incoming]] / nodes$scale[parents] *
        sqrt(diag(inverse))
    }
  }
  freedom <- model$n - unname(lengths(into))[edges$to] - 1
  c(list(std.error = errors), t_interval(edges$estimate, errors, freedom, level))
}

#' @rdname tidy.paralingam
#' @export
glance.paralingam <- function(x, ...) {
  warn_of_dots()
  by_group(models_of(x), function(model, ...) {
    data.frame(method = label_of(model), nobs = model$n, omitted = model$omitted,
               variables = length(variables_of(model)), edges = edge_count(model),
               determined = sum(model$nodes$determined), gaussian = length(gaussian_looking(model)))
  })
}

#' @export
glance.paralingam_groups <- glance.paralingam
