# Which effects are asked for, and the graph that they run through.

# `nodes` reach far enough back to hold the `sources`, `lag` steps before the `targets`, and their
# parents. Column s + 1 of `shifted` gives each of the model's own nodes, s steps earlier.
effect_query <- function(model, from, to, lag) {
  lag <- check_count(lag, "lag", 0, if (has_past(model$nodes)) 1000 else 0)
  variables <- variables_of(model)
  nodes <- new_nodes(variables, greatest_lag(model$nodes) + lag)
  shifted <- node_at(nodes, rep(model$nodes$column, lag + 1), c(outer(model$nodes$lag, 0:lag, `+`)))
  dim(shifted) <- c(nrow(model$nodes), lag + 1)
  sources <- shifted[locate(from, variables, "from"), lag + 1]
  targets <- locate(to, variables, "to")
  if (as.double(length(sources)) * length(targets) > most_effects) {
    fail("too_many_effects",
         paste0("That is ", counted(as.double(length(sources)) * length(targets), "pair"),
                ", and the limit is ", count_text(most_effects), "."),
         "Name the variables in `from` or `to`.")
  }
  list(nodes = nodes, shifted = shifted, scale = model$nodes$scale[nodes$column],
       is_nonlinear = is_nonlinear(model$nodes)[nodes$column], sources = sources, targets = targets)
}

most_effects <- 1e8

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
