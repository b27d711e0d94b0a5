# The standard errors of a fit's estimates, with its graph taken as given.

# The one choice among the ways to get them. Each way has three functions, which give a `std.error`
# and its `freedom`:
#   edges    function(model, edges), for all the model's edges in any order
#   slopes   function(model, targets): matrices of covariates by targets, with the `estimate` too
#   paths    function(model, query, has_path), for sums of path products. NULL if it has none
standard_errors <- function(model) {
  if (is.null(model$data)) {
    list(edges = function(model, edges) list(std.error = rep(NA_real_, nrow(edges)), freedom = Inf),
         slopes = stored_slopes)
  } else if (!is.null(model$subjects)) {
    list(edges = panel_edge_errors, slopes = panel_slopes, paths = panel_path_errors)
  } else if (has_pairs(model)) {
    list(edges = paired_edge_errors, slopes = paired_slopes)
  } else {
    list(edges = function(model, edges) pooled_over(model, regressed_edges, edges),
         slopes = function(model, targets) {
           pooled_over(model, regressed_slopes, edges_of(model), targets, "direct")
         },
         paths = if (has_only_paths(model)) term_path_errors)
  }
}

# `regress(data, model, ...)` in each completed table, by Rubin's rules.
pooled_over <- function(model, regress, ...) {
  pooled(lapply(tables_of(data_of(model)), regress, model, ...))
}

regressed_edges <- function(data, model, edges) {
  nodes <- model$nodes
  into <- edges_into(edges$to, nrow(nodes))
  estimates <- errors <- freedom <- rep(NA_real_, nrow(edges))
  for (sample in samples_of(nodes, data)) {
    if (any(sample$nodes %in% edges$to)) sample <- opened(sample)
    for (node in intersect(sample$nodes, edges$to)) {
      incoming <- into[[node]]
      fit <- regress_node(nodes, node, edges$from[incoming], sample)
      estimates[incoming] <- utils::tail(fit$estimate, length(incoming))
      errors[incoming] <- utils::tail(fit$std.error, length(incoming))
      freedom[incoming] <- fit$freedom
    }
  }
  list(estimate = estimates, std.error = errors, freedom = freedom)
}

# The tests of these edges' whole terms. Over imputations, each has the median.
term_log_p_values <- function(model, edges) {
  equations <- equations_of(model, unique(edges$to))
  middle_values(lapply(tables_of(data_of(model)), function(data) {
    samples <- samples_of(model$nodes, data)
    logs <- numeric(nrow(edges))
    for (equation in equations) {
      fit <- fit_equation(equation, set_with(equation$node, samples))
      own <- which(edges$to == equation$node)
      logs[own] <- stats::pf(fit$squares, pmax(fit$dimensions, 1), fit$freedom, lower.tail = FALSE,
                             log.p = TRUE)[match(edges$from[own], equation$parents)]
    }
    logs
  }))
}

# By the delta method, since each equation's estimates are independent of the others'.
term_path_errors <- function(model, query, has_path) {
  graph <- unrolled(query, edges_of(model), order_of(model))
  reaching <- path_products(graph, query$sources)
  samples <- samples_of(model$nodes, completed_table(1, model$data))
  errors <- pooled_over(model, regressed_edges, edges_of(model))$std.error
  units <- spreads_of(model$nodes)
  between <- which(colSums(reaching != 0) > 0 & reaches(graph, query$targets))
  onward <- path_products(graph, between)[, query$targets, drop = FALSE]
  variances <- 0 * has_path
  # Through any other equation there is no effect to give an error.
  is_summed <- has_traits(model$nodes["type"], "linear_in_parents")
  for (equation in equations_of(model, intersect(between[is_summed[between]], graph$edges$to))) {
    node <- equation$node
    fit <- fit_equation(equation, set_with(node, samples))
    own <- utils::tail(seq_along(fit$estimate), length(equation$parents))
    into <- errors_of_sums(reaching[, equation$parents, drop = FALSE],
                           cbind(errors[graph$edges$to == node]),
                           fit$correlation()[own, own, drop = FALSE], rep(TRUE, length(own)))
    variances <- variances + outer(c(into) * units[query$sources] / units[node],
                                   onward[between == node, ] * units[node] / units[query$targets])^2
  }
  list(std.error = sqrt(replace(variances, !has_path, NA)) *
         outer(1 / units[query$sources], units[query$targets]), freedom = Inf)
}

# Of the covariates on `targets`: beside their parents if `kind` is "direct", or else in total.
regressed_slopes <- function(data, model, edges, targets, kind) {
  nodes <- model$nodes
  into <- edges_into(edges$to, nrow(nodes))
  blank <- matrix(NA_real_, length(model$covariates$names), length(targets))
  effects <- list(estimate = blank, std.error = blank, freedom = blank)
  for (sample in samples_of(nodes, data)) {
    if (!any(sample$nodes %in% targets)) next
    sample <- opened(sample)
    is_known <- is_estimable(sample$aliasing, model$covariates)
    place <- cumsum(!sample$aliasing$is_aliased)
    fill <- function(k, parents, rows) {
      if (!any(rows)) return()
      fit <- regress_node(nodes, targets[k], parents, sample)
      effects$estimate[rows, k] <<- fit$estimate[place[rows]]
      effects$std.error[rows, k] <<- fit$std.error[place[rows]]
      effects$freedom[rows, k] <<- fit$freedom
    }
    for (k in which(targets %in% sample$nodes)) {
      if (kind == "direct") {
        fill(k, edges$from[into[[targets[k]]]], is_known)
      } else {
        fill(k, sample$past, is_known & !is_sustained(model))
        fill(k, integer(), is_known & is_sustained(model))
      }
    }
  }
  effects
}

# Without noise the error is rounding. Under separation a Wald test calls the clearest edge absent.
is_untestable <- function(model, edges) {
  names <- model$nodes$name
  is_out <- model$nodes$determined[edges$to] | names[edges$to] %in% model$diagnostics$separated
  found <- outcome_diagnostics(model)
  for (k in seq_along(found)) {
    is_out <- is_out | edges$to == model$outcome[k] & names[edges$from] %in% found[[k]]$unbounded
  }
  is_out
}
