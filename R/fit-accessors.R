#' Read a fit
#'
#' @param fit,object,x A fit from [paralingam()] or one of its variants.
#'   `causal_order()`, `search_stats()` and `nobs()` also take one from [multigroup_lingam()], for
#'   which `adjacency_matrix()` and `coef()` return one matrix for each group.
#' @param standardized Give the weights between variables scaled to unit variance?
#' @param lag For a series or visits, how many steps the cause comes before the effect.
#' @param visit For [longitudinal_lingam()], one of the visits. Without it, `causal_order()` runs
#'   over all of them, and `adjacency_matrix()` gives a list with a matrix for each.
#' @param weights igraph's layouts, distances and centralities refuse or misread negative weights.
#'   `"absolute"` drops the signs, and `"none"` drops the weights.
#' @param full Add the confounded pairs and a series' lagged edges, and all the columns for an
#'   [export to Cytoscape][graphml]?
#' @param ... For `coef()`, passed to `adjacency_matrix()`. Otherwise they have no effect.
#' @return
#' * `causal_order()`: the variables' names, causes first and any outcome last. Covariates are not
#'   among them.
#' * `adjacency_matrix()` and `coef()`: the weights, in the order of the table's columns. Rows are
#'   causes and columns are effects, **\[from, to\]**. Python's lingam has the transpose.
#' * `search_stats()`: a list of `backend`, `simd`, `threads`, `pair_tests`, `order_seconds` and
#'   `edge_seconds`. Unlike the graph, these vary with the machine and the settings. ICA adds
#'   whether it `converged`.
#' * `nobs()`: the number of rows used.
#' * `as.igraph()`: a plain graph, without the data, made anew for the installed igraph.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(1000, 5)$data)
#' causal_order(fit)
#' adjacency_matrix(fit)
#' search_stats(fit)$pair_tests
#' igraph::betweenness(as.igraph(fit, weights = "none"))
#' @export
causal_order <- function(fit, visit = NULL) {
  model <- models_of(fit)[[1]]
  sorted <- order_of(model)
  if (is.null(visit)) {
    return(model$nodes$name[sorted])
  }
  base_names(model$nodes)[sorted[model$nodes$visit[sorted] == locate_visit(visit, model)]]
}

#' @rdname causal_order
#' @export
adjacency_matrix <- function(fit, standardized = FALSE, lag = 0, visit = NULL) {
  if (inherits(fit, "paralingam_groups")) {
    return(lapply(unclass(fit), adjacency_matrix, standardized, lag, visit))
  }
  model <- model_of(fit)
  column <- if (check_flag(standardized, "standardized")) "standardized" else "estimate"
  edges <- edges_of(model)
  if (is.null(visit) && !has_visits(model$nodes)) {
    lag <- check_count(lag, "lag", 0, greatest_lag(model$nodes))
    return(weights_at(lag, model$nodes, edges, edges[[column]]))
  }
  at <- function(visit) weights_at_visit(model, locate_visit(visit, model), lag, edges[[column]])
  if (is.null(visit)) lapply(rlang::set_names(as.character(model$visits$visit)), at) else at(visit)
}

weights_at_visit <- function(model, visit, lag, weights) {
  force(visit)
  lag <- check_count(lag, "lag", 0, model$settings$lags)
  edges <- edges_of(model)
  names <- column_names(model)
  column <- match(model$nodes$base_name, names)
  is_chosen <- model$nodes$visit[edges$to] == visit &
    arc_lags(model$nodes, edges$from, edges$to) == lag
  matrix <- matrix(0, length(names), length(names), dimnames = list(names, names))
  replace(matrix, cbind(column[edges$from], column[edges$to])[is_chosen, , drop = FALSE],
          weights[is_chosen])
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
nobs.paralingam <- function(object, ...) {
  warn_of_dots(expected = "use.fallback")
  total_rows(models_of(object))
}

#' @export
nobs.paralingam_groups <- nobs.paralingam

#' @rdname causal_order
#' @export
as.igraph.paralingam <- function(x, weights = c("signed", "absolute", "none"), ...,
                                 full = FALSE) {
  check_no_dots()
  weights <- match_option(weights, "weights", c("signed", "absolute", "none"))
  graph <- graph_of(model_of(x), if (check_flag(full, "full")) "full" else "plain")
  attributes <- igraph::edge_attr(graph)
  is_weight <- names(attributes) %in% c("weight", "standardized")
  igraph::edge_attr(graph) <- switch(weights,
    signed = attributes,
    absolute = replace(attributes, is_weight, lapply(attributes[is_weight], abs)),
    none = attributes[!is_weight]
  )
  graph
}

#' @export
as.igraph.paralingam_groups <- as.igraph.paralingam
