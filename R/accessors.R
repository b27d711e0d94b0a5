#' Read a fit
#'
#' @param fit,object,x A fit from [paralingam()], [var_lingam()] or [ica_lingam()].
#'   `causal_order()`, `search_stats()` and `nobs()` also take one from [multigroup_lingam()], for
#'   which `adjacency_matrix()` and `coef()` return one matrix for each group.
#' @param standardized Give the weights between variables scaled to unit variance?
#' @param lag For a [var_lingam()] fit, how many steps the cause comes before the effect.
#' @param weights igraph's layouts, distances and centralities refuse or misread negative weights.
#'   `"absolute"` drops the signs, and `"none"` drops the weights.
#' @param ... For `coef()`, passed to `adjacency_matrix()`. Otherwise unused.
#' @return
#' * `causal_order()`: the variables' names, causes first.
#' * `adjacency_matrix()` and `coef()`: the weights, in the order of the table's columns. Rows are
#'   causes and columns are effects, **\[from, to\]**. Python's lingam has the transpose.
#' * `search_stats()`: a list of `backend`, `simd`, `threads`, `pair_tests`, `order_seconds` and
#'   `edge_seconds`. Unlike the graph, these vary with the machine and the settings.
#' * `nobs()`: the number of rows used.
#' * `as.igraph()`: a plain graph, without the data.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(1000, 5)$data)
#' causal_order(fit)
#' adjacency_matrix(fit)
#' search_stats(fit)$pair_tests
#' igraph::betweenness(as.igraph(fit, weights = "none"))
#' @export
causal_order <- function(fit) {
  model <- models_of(fit)[[1]]
  model$variables[model$order]
}

#' @rdname causal_order
#' @export
adjacency_matrix <- function(fit, standardized = FALSE, lag = 0) {
  if (inherits(fit, "paralingam_groups")) {
    return(lapply(unclass(fit), adjacency_matrix, standardized, lag))
  }
  model <- model_of(fit)
  column <- if (check_flag(standardized, "standardized")) "standardized" else "estimate"
  edges <- edges_of(model)
  edges <- edges[lag_of(model, edges$from) == check_count(lag, "lag", 0, model$lags), ]
  count <- length(model$variables)
  weights <- matrix(0, count, count, dimnames = list(model$variables, model$variables))
  weights[cbind(variable_of(model, edges$from), edges$to)] <- edges[[column]]
  weights
}

#' @rdname causal_order
#' @export
search_stats <- function(fit) models_of(fit)[[1]]$stats

#' @rdname causal_order
#' @export
coef.paralingam <- function(object, ...) adjacency_matrix(object, ...)

#' @export
coef.paralingam_groups <- coef.paralingam

#' @rdname causal_order
#' @export
nobs.paralingam <- function(object, ...) sum(vapply(models_of(object), `[[`, integer(1), "n"))

#' @export
nobs.paralingam_groups <- nobs.paralingam

#' @rdname causal_order
#' @export
as.igraph.paralingam <- function(x, weights = c("signed", "absolute", "none"), ...) {
  check_no_dots()
  weights <- match_option(weights, "weights", c("signed", "absolute", "none"))
  graph <- graph_of(model_of(x))
  signed <- igraph::edge_attr(graph)
  igraph::edge_attr(graph) <- switch(weights,
    signed = signed,
    absolute = lapply(signed, abs),
    none = signed[0]
  )
  graph
}

#' A fit as a table
#'
#' @param x A fit from [paralingam()] or one of its variants.
#' @param ... Unused.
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
#' tidy(fit)
#' glance(fit)
#' @export
tidy.paralingam <- function(x, ...) by_group(models_of(x), function(model, ...) edge_table(model))

#' @export
tidy.paralingam_groups <- tidy.paralingam

edge_table <- function(model) {
  edges <- edges_of(model)
  edges <- edges[in_causal_order(model, edges$from, edges$to), ]
  plain_frame(c(named_arcs(model, edges$from, edges$to), edges[c("estimate", "standardized")]))
}

in_causal_order <- function(model, from, to) {
  place <- order(model$order)
  order(lag_of(model, from), place[variable_of(model, from)], place[to])
}

#' @rdname tidy.paralingam
#' @export
glance.paralingam <- function(x, ...) {
  by_group(models_of(x), function(model, ...) {
    data.frame(method = method_names[[model$method]], nobs = model$n, omitted = model$omitted,
               variables = length(model$variables), edges = nrow(model$edges) %||% NA_integer_,
               determined = sum(model$determined), gaussian = length(gaussian_looking(model)))
  })
}

#' @export
glance.paralingam_groups <- glance.paralingam
