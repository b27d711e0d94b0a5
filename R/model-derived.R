# Columns that were worked out from others, where the scales or limits of a fit hide that from it.

# NULL, or sets of names, each of which has an exact linear relation among its values or its logs.
derived_columns <- function(model, data) {
  nodes <- model$nodes
  values <- data$values
  edges <- edges_of(model)
  open <- setdiff(which(measurements_of(nodes) %in% c("continuous", "ordered") &
                          !nodes$name %in% names(data$levels)), model$diagnostics$dependences$to)
  # With few rows for all the columns, a relation is looked for only among neighbours.
  groups <- if (nrow(values) > 2 * length(open)) list(open) else lapply(open, function(node) {
    intersect(c(edges$from[edges$to == node], edges$to[edges$from == node], node), open)
  })
  groups <- Filter(function(group) length(group) > 2 && nrow(values) > 2 * length(group), groups)
  values <- values[spread_over(nrow(values), max(2000, 3 * length(open))), , drop = FALSE]
  sets <- unlist(lapply(groups, function(group) {
    positive <- group[data$facts$least[group] > 0]
    c(exact_sets(values[, group, drop = FALSE], group),
      exact_sets(log(values[, positive, drop = FALSE]), positive))
  }), recursive = FALSE)
  lapply(unique(lapply(sets, sort)), function(set) nodes$name[set])
}

# Of three or more of the columns, which have these `numbers`.
exact_sets <- function(values, numbers) {
  values <- scaled_predictors(values)$values
  aliased <- if (ncol(values) > 2) aliased_columns(values, near_share)
  if (length(aliased) == 0) {
    return(list())
  }
  slopes <- least_squares(values[, -aliased, drop = FALSE], values[, aliased, drop = FALSE],
                          near_share)$coefficients
  slopes <- matrix(slopes, ncol = length(aliased))
  sets <- lapply(seq_along(aliased), function(k) {
    c(numbers[-aliased][which(abs(slopes[, k]) > 10 * near_share)], numbers[aliased[k]])
  })
  sets[lengths(sets) > 2]
}

derived_caveats <- function(model) {
  sets <- model$diagnostics$derived
  if (length(sets) > 0) {
    problem <- paste0("One of ", listed(vapply(sets, name_list, character(1)), 3, "; and one of "),
                      " was worked out from the others, so the graph around them cannot be ",
                      "trusted.")
    list(new_caveat("collinear", problem, columns = unique(unlist(sets)),
                    c(problem, "Drop derived columns, such as totals and ratios.")))
  }
}
