#' The curve of each edge
#'
#' Gives the term that each parent adds to its child's equation, over the parent's range. The other
#' parents are held fixed, and each term has a mean of 0 in the fitted rows.
#' [plot(fit, type = "curves")][plot.paralingam] draws them.
#'
#' The bands of a fit take its graph and the shape of each term as given, so they miss a bend that
#' was too slight to be chosen. Those of a bootstrap take neither as given. They are percentiles
#' over all its replicates, in which every term that may bend does, and a missing edge counts as 0.
#' The `estimate` is then the median. Both are for one value at a time.
#'
#' @param x A fit of one table, usually from [additive_lingam()], or its [bootstrap_lingam()].
#' @param from,to Names of variables, to give only the fit's edges out of or into those.
#' @param level The level of the bands.
#' @return A data frame with 50 rows for each edge, or one for each level of its parent:
#' * `from`, `to`.
#' * `value`: the parent's, in the table's units. For a factor it is the number of its level, or 0
#'   and 1 if it has two, and `label` names it.
#' * `estimate`, `conf.low`, `conf.high`: the term.
#' * `scale`: what the term is a change in, such as `"log"` or `"log odds"`. Into an unordered
#'   factor there is a term for each `level` but the first, which is its log odds against that one.
#' @examples
#' set.seed(1)
#' dose <- runif(400, 0, 10)
#' fit <- additive_lingam(data.frame(dose, response = 5 * dose / (1 + dose) + rexp(400)))
#' head(edge_curves(fit))
#' head(edge_curves(bootstrap_lingam(fit, 20)))
#' @export
edge_curves <- function(x, from = NULL, to = NULL, level = 0.95) {
  check_proportion(level, "level")
  boot <- if (inherits(x, "paralingam_bootstrap")) checked_bootstrap(x)
  model <- curves_model(boot$models %||% models_of(x))
  edges <- edges_of(model)
  edges <- edges[edges$from %in% locate_nodes(from, model, "from") &
                   edges$to %in% locate_nodes(to, model, "to"), ]
  edges <- edges[in_causal_order(model$nodes, edges$from, edges$to), ]
  curves <- term_curves(model, boot, edges, level)
  table <- do.call(rbind, lapply(c(list(NULL), curves), curve_table, model = model))
  if (!any(model$nodes$name[edges$from] %in% names(model$levels))) table$label <- NULL
  if (all(is.na(table$level))) table$level <- NULL
  with_note(table, if (is.null(boot)) given_graph_note(level) else zeros_note(boot, level))
}

curves_model <- function(models) {
  if (length(models) > 1) {
    fail("several_groups", "This needs one graph, and the fit has one for each group.",
         "Choose one group's fit. Its terms are lines, whose slopes `tidy()` gives.")
  }
  if (has_times(models[[1]]$nodes)) {
    fail("time_series", "A fit over time has no curves.", "`tidy()` gives its slopes.")
  }
  models[[1]]
}

# For each of `edges`: its ends, the parent's `values`, and matrices of the `estimate`, `conf.low`
# and `conf.high`, with a column for each signal.
term_curves <- function(model, boot, edges, level) {
  curves <- Map(function(from, to) list(from = from, to = to, values = curve_values(model, from)),
                edges$from, edges$to)
  bands <- if (is.null(boot)) fitted_bands(model, curves, level) else
    bootstrap_bands(boot, curves, level)
  Map(c, curves, bands)
}

curve_points <- 50

curve_values <- function(model, node) {
  nodes <- model$nodes
  coding <- nodes$coding[[node]]
  if (has_field(nodes, "probabilities")[node]) {
    return(level_values(nodes, node))
  }
  if (is.null(coding)) {
    ends <- if (is.null(model$data)) nodes$center[node] + c(-2, 2) * nodes$scale[node] else
      range(model$data$values[, node])
    return(seq(ends[1], ends[2], length.out = curve_points))
  }
  ends <- on_scale(coding, c(coding$least, coding$greatest))
  inner <- from_scale(coding, seq(ends[1], ends[2], length.out = curve_points))
  c(coding$least, inner[-c(1, curve_points)], coding$greatest)
}

# The term of `curve` in `equation`, which is 0 if that lacks it.
curve_in <- function(equation, curve, nodes) {
  k <- match(curve$from, equation$parents)
  if (is.na(k)) 0 else term_values(equation, k, curve$values, nodes$center[curve$from])
}

fitted_bands <- function(model, curves, level) {
  targets <- vapply(curves, `[[`, numeric(1), "to")
  tables <- if (!is.null(model$data)) lapply(tables_of(model$data), samples_of, nodes = model$nodes)
  edges <- edges_of(model)
  slopes <- if (length(curves) > 0) standard_errors(model)$edges(model, edges)
  bands <- vector("list", length(curves))
  for (equation in equations_of(model, unique(targets))) {
    fits <- lapply(tables[has_terms(equation)], function(samples) {
      sample <- set_with(equation$node, samples)
      fit <- fit_equation(equation, sample)
      c(fit, list(equation = with_estimates(equation, list(fit), sample)))
    })
    bands[targets == equation$node] <- lapply(curves[targets == equation$node], function(curve) {
      estimate <- curve_in(equation, curve, model$nodes)
      edge <- which(edges$from == curve$from & edges$to == curve$to)
      errors <- if (length(fits) > 0) pooled_term(fits, curve, model$nodes) else
        list(std.error = 0 * estimate + slopes$std.error[edge] *
               abs(curve$values - model$nodes$center[curve$from]),
             freedom = rep_len(slopes$freedom, nrow(edges))[edge])
      c(list(estimate = estimate), t_interval(estimate, errors$std.error, errors$freedom, level))
    })
  }
  bands
}

pooled_term <- function(fits, curve, nodes) {
  pooled(lapply(fits, function(fit) {
    list(estimate = curve_in(fit$equation, curve, nodes), freedom = fit$freedom,
         std.error = fit$term_errors(match(curve$from, fit$equation$parents), curve$values))
  }))
}

bootstrap_bands <- function(boot, curves, level) {
  model <- boot$models[[1]]
  targets <- vapply(curves, `[[`, numeric(1), "to")
  draw <- replicate_drawer(boot, 1)
  replicates <- each_replicate(boot, 1, function(edges, order, seed) {
    data <- draw(seed)
    equations <- replicate_equations(model, data, with_free_shapes(edges, model, data),
                                     unique(targets))
    Map(function(curve, equation) {
      # A level that a replicate lacks says nothing.
      is_seen <- !has_field(model$nodes, "probabilities")[curve$from] |
        curve$values %in% data$values[, curve$from]
      curve_in(equation, curve, model$nodes) * ifelse(is_seen, 1, NA)
    }, curves, equations[match(targets, unique(targets))])
  })
  Map(function(curve, k, equation) {
    shape <- 0 * curve_in(equation, curve, model$nodes)
    values <- vapply(replicates, function(terms) c(shape + terms[[k]]), numeric(length(shape)))
    quantiles <- apply(values, 1, stats::quantile, interval_probs(level), TRUE, names = FALSE)
    list(estimate = shape + quantiles[1, ], conf.low = shape + quantiles[2, ],
         conf.high = shape + quantiles[3, ])
  }, curves, seq_along(curves), equations_of(model, targets))
}

# A slight bend is seldom chosen, and bands around a line would miss it. Each curve needs its rows.
with_free_shapes <- function(edges, model, data) {
  if (is_coded(model$nodes)) {
    may_curve <- vapply(model$nodes$coding, function(coding) isTRUE(coding$may_curve), logical(1))
    has_rows <- 20 * tabulate(edges$to)[edges$to] <= nrow(data$values)
    edges$is_curved <- edges$is_curved | may_curve[edges$from] & has_rows
  }
  edges
}

# NULL gives a table without rows.
curve_table <- function(model, curve) {
  nodes <- model$nodes
  count <- length(curve$estimate)
  along <- function(values) rep_len(as.character(values), count)
  has_labels <- any(nodes$name[curve$from] %in% names(model$levels))
  is_by_level <- any(has_traits(nodes, "signal_by_level")[curve$to])
  levels <- if (is_by_level) rep(level_labels(model, curve$to)[-1], each = length(curve$values))
  data.frame(from = along(nodes$name[curve$from]), to = along(nodes$name[curve$to]),
             value = rep_len(as.double(curve$values), count), estimate = as.double(curve$estimate),
             conf.low = as.double(curve$conf.low), conf.high = as.double(curve$conf.high),
             scale = along(weight_scales(nodes, curve$to) %||% "linear"),
             label = along(if (has_labels) level_labels(model, curve$from) else NA),
             level = along(levels %||% NA))
}
