# Which effects are asked for, and the graph that they run through.

# `nodes` reach far enough back to hold the `sources`, `lag` steps before the `targets`, and their
# parents. Column s + 1 of `shifted` gives each of the model's own nodes, s steps earlier.
# With visits, `lag` and `visit` only choose among the pairs, and NULL chooses all. An effect on a
# `conditional` target is the weight in its own kind of regression.
effect_query <- function(model, from, to, lag, visit = NULL) {
  nodes <- model$nodes
  chosen <- chosen_pairs(model, lag, visit)
  lag <- if (has_visits(nodes)) 0L else check_count(lag %||% 0, "lag", 0, 1000 * has_past(nodes))
  if (has_past(nodes)) nodes <- new_nodes(variables_of(model), greatest_lag(nodes) + lag)
  shifted <- node_at(nodes, rep(model$nodes$column, lag + 1), c(outer(model$nodes$lag, 0:lag, `+`)))
  dim(shifted) <- c(nrow(model$nodes), lag + 1)
  sources <- shifted[locate_nodes(from, model, "from"), lag + 1]
  targets <- locate_nodes(to, model, "to")
  if (!is.null(chosen)) targets <- targets[nodes$visit[targets] %in% chosen$visits]
  if (as.double(length(sources)) * length(targets) > most_effects) {
    fail("too_many_effects",
         paste0("That is ", counted(as.double(length(sources)) * length(targets), "pair"),
                ", and the limit is ", count_text(most_effects), "."),
         "Name the variables in `from` or `to`.")
  }
  list(nodes = nodes, shifted = shifted, scale = model$nodes$scale[nodes$column],
       is_nonlinear = !is_linear(model$nodes["type"])[nodes$column],
       sources = sources, targets = targets,
       lag = lag, chosen_lags = chosen$lags, has_scales = !is.null(model$outcome),
       conditional = intersect(model$outcome, which(has_traits(nodes, "linear_in_parents"))))
}

# A column's name stands for that variable at every visit.
locate_nodes <- function(names, model, argument) {
  check_not_dropped(names, model, argument)
  variables <- variables_of(model)
  if (is.null(names) || !has_visits(model$nodes)) {
    return(locate(names, variables, argument))
  }
  known <- unique(c(base_names(model$nodes), variables))
  names <- known[locate(names, known, argument)]
  unique(unlist(lapply(names, function(name) {
    if (name %in% base_names(model$nodes)) which(base_names(model$nodes) == name) else
      match(name, variables)
  })))
}

most_effects <- 1e8

# Each of `columns` is a matrix of sources by targets.
query_table <- function(query, columns) {
  from <- rep(query$sources, each = length(query$targets))
  to <- rep(query$targets, length(query$sources))
  columns <- lapply(columns, function(column) c(t(matrix(column, length(query$sources)))))
  table <- c(named_arcs(query$nodes, from, to), columns)
  if (query$has_scales && "estimate" %in% names(table)) {
    table$scale <- weight_scales(query$nodes, to)
  }
  is_chosen <- if (is.null(query$chosen_lags)) TRUE else table$lag %in% query$chosen_lags
  plain_frame(lapply(table, `[`, from != to & is_chosen))
}

# The graph over the query's nodes: a copy for each time from the sources' to the targets'.
unrolled <- function(query, edges, order) {
  steps <- seq_len(ncol(query$shifted))
  list(edges = list(from = c(query$shifted[edges$from, ]), to = c(query$shifted[edges$to, ]),
                    estimate = rep(edges$estimate, length(steps))),
       is_bent = !is_plain_edge(query$nodes, edges),
       order = c(query$shifted[order, rev(steps)]), size = length(query$nodes$name))
}
