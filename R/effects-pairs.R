# What pairs leave of effects.

# Sources by targets: whether `pairs` leave the effect unidentified. A pair may hide an edge either
# way, so that is so if a path could run through one. It is also so if pairs join the source to one
# of its own descendants on the way, since no adjustment then blocks their common cause.
unidentified_effects <- function(model, query, edges, pairs) {
  is_open <- matrix(FALSE, length(query$sources), length(query$targets))
  if (length(pairs$first) == 0) {
    return(is_open)
  }
  both <- list(from = c(pairs$first, pairs$second), to = c(pairs$second, pairs$first))
  hidden <- lapply(both, `[`, !is_ruled_out(model, both$from, both$to))
  # The graph has no cycle, so no path leads back to an ancestor.
  mark <- function(sources, starts, ancestors) {
    to <- c(edges$to, hidden$to)
    is_usable <- !to %in% ancestors
    reached <- followed(setdiff(starts, ancestors), c(edges$from, hidden$from)[is_usable],
                        to[is_usable])
    is_open[query$sources %in% sources, query$targets %in% reached] <<- TRUE
  }
  for (node in unique(both$from)) {
    ancestors <- followed(node, edges$to, edges$from)
    mark(ancestors, hidden$to[hidden$from == node], ancestors)
    descendants <- followed(node, edges$from, edges$to)[-1]
    is_inward <- both$to %in% descendants
    district <- followed(node, both$from[!is_inward], both$to[!is_inward])
    mark(node, both$to[is_inward & both$from %in% district], ancestors)
  }
  is_open
}

# `nodes`, and then all that the arcs lead to from them.
followed <- function(nodes, from, to) {
  repeat {
    grown <- unique(c(nodes, to[from %in% nodes]))
    if (length(grown) == length(nodes)) {
      return(nodes)
    }
    nodes <- grown
  }
}

without_unidentified <- function(columns, is_open, model, query) {
  if (!any(is_open)) {
    return(columns)
  }
  ends <- which(matrix(is_open, length(query$sources)), arr.ind = TRUE)
  from <- model$nodes$name[query$sources[ends[, 1]]]
  to <- model$nodes$name[query$targets[ends[, 2]]]
  caution("unidentified_effect",
          paste0(counted(sum(is_open), "effect is", "effects are"), " NA, because a pair that no ",
                 "edge explains may lie on the way: ", listed(arc_text(from, to), 3), "."),
          "A hidden common cause may come with an edge, and the data cannot tell the two apart.",
          "`confounded_pairs()` lists the pairs. Add the cause to the table, or try a transform.",
          columns = union(from, to))
  lapply(columns, replace, which(is_open), NA)
}

unidentified_note <- function(model, table) {
  if (!is.null(pairs_of(model)) && anyNA(table$estimate)) {
    " An NA estimate is not identified: a pair that no edge explains may lie on the way."
  }
}

paired_slopes_note <- function(model) {
  if (has_pairs(model)) {
    paste0(" The effects on ", name_list(paired_columns(model)), " may not be direct: they ",
           "include what passes along any edge that a pair hides.")
  }
}

# `shares` of the replicates left each effect unidentified. Those are left out of its interval.
without_unstable <- function(columns, shares, level, model, query) {
  is_open <- shares > 0.5 | c(unidentified_effects(model, query, edges_of(model), pairs_of(model)))
  is_thinned <- !is_open & shares > (1 - level) / 2
  if (any(is_thinned)) {
    caution("unidentified_replicates",
            paste0("A pair left ", counted(sum(is_thinned), "effect"), " unidentified in some ",
                   "replicates (at most ", percent_up(max(shares[is_thinned])), "%)."),
            "The intervals are from the other replicates. `consensus_graph()` shows such pairs.")
  }
  without_unidentified(columns, is_open, model, query)
}

warn_of_hidden_edges <- function(model, positions) {
  if (!has_pairs(model) || length(positions) == 0) {
    return(invisible())
  }
  query <- list(sources = positions, targets = setdiff(variable_nodes(model$nodes), positions))
  is_open <- colSums(unidentified_effects(model, query, edges_of(model), pairs_of(model))) > 0
  if (any(is_open)) {
    columns <- model$nodes$name[query$targets[is_open]]
    caution("unidentified_effect",
            paste0("The effect of the intervention on ", name_list(columns), " is not identified."),
            "A pair may hide an edge, and these draws take it to have none.", columns = columns)
  }
}
