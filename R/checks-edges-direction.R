# What the direction of an edge rests on. A `view` is one of `edge_views()`.

# A row for each edge into `node`, from `reversal_tests()`.
direction_tests <- function(view, node) {
  t(vapply(parents_in(view, node), function(cause) {
    if (is_coded(view$model$nodes)) return(refitted_reversal(view, cause, node))
    ends <- reversible_ends(view, cause, node)
    if (is.null(ends)) rep(NA_real_, 3) else
      reversal_tests(ends, list(1:2), view$is_coarse[c(cause, node)])
  }, numeric(3)))
}

# The two ends of an edge, standardised, with the other parents of both regressed out. NULL if its
# reverse would not be a linear equation of the same rows.
reversible_ends <- function(view, cause, node) {
  if (!cause %in% view$nodes || !all(view$has_residuals[c(cause, node)]) ||
        length(unlist(view$further[c(cause, node)])) > 0) {
    return(NULL)
  }
  parents <- parents_in(view, node)
  ends <- if (has_own_weights(view, node) || has_own_weights(view, cause)) {
    weight <- view$edges$standardized[view$into[[node]][parents == cause]]
    cbind(view$noise[, cause], view$noise[, node] + weight * view$noise[, cause])
  } else {
    others <- setdiff(c(parents, parents_in(view, cause)), cause)
    residuals_on(view$design[, others, drop = FALSE], view$design[, c(cause, node)])
  }
  if (min(colMeans(ends^2)) >= determined_share^2) unit_columns(ends)
}

# The edges that every equivalent graph has, by Meek's rules. It starts from those that are
# `is_given`, and uses only the unshielded triples that the data bear out.
compelled_edges <- function(view, is_given, evidence = collider_evidence(view)) {
  edges <- view$edges
  pairs <- pairs_of(view$model)
  ends <- c(edges$from, edges$to, pairs$first, pairs$second)
  graph <- list(view = view, evidence = evidence,
                neighbours = split(c(edges$to, edges$from, pairs$second, pairs$first),
                                   factor(ends, seq_along(view$into))))
  is_compelled <- is_given
  for (edge in which(!is_given)) is_compelled[edge] <- is_in_collider(graph, edge)
  repeat {
    before <- is_compelled
    for (edge in which(!before)) is_compelled[edge] <- follows_from(graph, edge, is_compelled)
    if (identical(is_compelled, before)) {
      return(is_compelled)
    }
  }
}

least_evidence <- stats::qchisq(0.99, 1)

# A function of two variables that are not adjacent, and one between them. It gives twice the log
# likelihood ratio of their being independent without the middle one held fixed, to with it.
collider_evidence <- function(view) {
  rows <- nrow(view$design) - view$lost
  # Within subjects the past is correlated with the noise, so only what it leaves can be used.
  if (view$has_subject_effects) {
    is_past <- !view$edges$from %in% view$nodes
    left <- noise_of(view$design, lapply(view$edges, `[`, is_past))
    view$design[, view$nodes] <- left[, view$nodes]
  }
  used <- unique(c(view$edges$from, view$edges$to))
  # In a dense graph the same products would be taken again and again.
  products <- if (length(used)^2 < sum(lengths(view$into)^3)) {
    cross_product(view$design[, used, drop = FALSE])
  }
  place <- view$model$nodes$place
  function(first, second, middle) {
    later <- if (isTRUE(place[first] > place[second]) || !second %in% view$nodes) first else second
    held <- all_but(parents_in(view, later), middle)
    if (view$has_subject_effects) {
      if (!all(c(first, second) %in% view$nodes)) return(0)
      held <- intersect(held, view$nodes)
    }
    columns <- c(first, second, middle, held)
    allow_interrupt()
    rows * if (is.null(products)) core_collider_contrast(view$design, columns, FALSE) else
      core_collider_contrast(products, match(columns, used), TRUE)
  }
}

is_in_collider <- function(graph, edge) {
  from <- graph$view$edges$from[edge]
  to <- graph$view$edges$to[edge]
  others <- all_but(parents_in(graph$view, to), c(from, graph$neighbours[[from]]))
  any_of(others, function(other) graph$evidence(from, other, to) > least_evidence)
}

follows_from <- function(graph, edge, is_compelled) {
  view <- graph$view
  from <- view$edges$from[edge]
  to <- view$edges$to[edge]
  known_parents <- function(node) parents_in(view, node)[is_compelled[view$into[[node]]]]
  apart_from <- function(node, others) all_but(others, c(node, graph$neighbours[[node]]))
  is_chain <- function(first, second) graph$evidence(first, second, from) < -least_evidence
  beside <- known_parents(to)
  beside <- beside[beside %in% graph$neighbours[[from]]]
  # The reverse would close a cycle, or make a new collider, at once or a step further on.
  any_of(beside, function(other) from %in% known_parents(other)) ||
    any_of(apart_from(to, known_parents(from)), function(other) is_chain(other, to)) ||
    any_of(beside, function(other) {
      is_joined <- function(third) third %in% graph$neighbours[[from]]
      any_of(apart_from(other, beside), function(third) is_chain(other, third)) ||
        any_of(apart_from(to, known_parents(other)), function(third) {
          is_joined(third) && graph$evidence(third, to, other) < -least_evidence
        })
    })
}

# It stops at the first for which `holds()` is true.
any_of <- function(items, holds) {
  for (item in items) if (isTRUE(holds(item))) return(TRUE)
  FALSE
}

# For distinct `items`, it is `setdiff()` at a fifth of the cost.
all_but <- function(items, others) items[match(items, others, 0L) == 0L]
