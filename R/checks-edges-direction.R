# What the direction of an edge rests on. A `view` is one of `edge_views()`.

# A row for each edge into `node`, from `reversal_test()`.
direction_tests <- function(view, node) {
  t(vapply(parents_in(view, node), function(cause) {
    if (is_coded(view$model$nodes)) return(refitted_reversal(view, cause, node))
    ends <- reversible_ends(view, cause, node)
    if (is.null(ends)) rep(NA_real_, 3) else reversal_test(ends, view$is_coarse[c(cause, node)])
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

# Vuong's test, of the first of `ends` causing the second against the reverse: the log likelihood
# ratio and its p-value. Then the one-sided p-value of a part that coarse ends cannot have made, or
# 0 if neither is coarse. A coarse cause flatters its own part, and a coarse effect harms its own.
reversal_test <- function(ends, is_coarse) {
  correlation <- mean(ends[, 1] * ends[, 2])
  left <- unit_columns(ends - correlation * ends[, 2:1])
  by_end <- cbind(negentropy_rows(ends[, 1]) - negentropy_rows(left[, 1], ends[, 2]),
                  negentropy_rows(left[, 2], ends[, 1]) - negentropy_rows(ends[, 2]))
  score <- function(rows) sum(rows) / (sqrt(length(rows)) * stats::sd(rows))
  c(sum(by_end), 2 * stats::pnorm(-abs(score(rowSums(by_end)))),
    if (any(is_coarse)) stats::pnorm(-score(by_end[, 1 + is_coarse[1]])) else 0)
}

# The negentropy of src/core/order/entropy.h, plus each row's influence on it. That includes the
# row's part in standardising `z`, and in the slope on the `regressor` that `z` is a residual of.
negentropy_rows <- function(z, regressor = 0) {
  part <- function(weight, values, slopes) {
    influence <- values - mean(values) - mean(slopes) * z - mean(slopes * z) * (z^2 - 1) / 2 -
      mean(slopes * regressor) * z * regressor
    weight * mean(values) * (mean(values) + 2 * influence)
  }
  allow_interrupt()
  bell <- exp(-z^2 / 2)
  part(79.047, abs(z) + log1p(exp(-2 * abs(z))) - log(2) - 0.37457, tanh(z)) +
    part(7.4129, z * bell, (1 - z^2) * bell)
}

# The edges that every equivalent graph has, by Meek's rules. It starts from those that are
# `is_given`, and uses only the unshielded triples that the data bear out.
compelled_edges <- function(view, is_given) {
  edges <- view$edges
  pairs <- pairs_of(view$model)
  ends <- c(edges$from, edges$to, pairs$first, pairs$second)
  graph <- list(view = view, evidence = collider_evidence(view),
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
    held <- setdiff(parents_in(view, later), middle)
    if (view$has_subject_effects) {
      if (!all(c(first, second) %in% view$nodes)) return(0)
      held <- intersect(held, view$nodes)
    }
    columns <- c(first, second, middle, held)
    allow_interrupt()
    among <- if (is.null(products)) cross_product(view$design[, columns]) else
      products[match(columns, used), match(columns, used)]
    rows * (log_unshared(among[-3, -3]) - log_unshared(among))
  }
}

# The log of one less the squared partial correlation of the first two variables. NA if collinear.
log_unshared <- function(products) {
  inverse <- tryCatch(chol2inv(chol(products)), error = function(error) NA * products)
  log1p(-min(1, inverse[1, 2]^2 / (inverse[1, 1] * inverse[2, 2])))
}

is_in_collider <- function(graph, edge) {
  from <- graph$view$edges$from[edge]
  to <- graph$view$edges$to[edge]
  others <- setdiff(parents_in(graph$view, to), c(from, graph$neighbours[[from]]))
  any_of(others, function(other) graph$evidence(from, other, to) > least_evidence)
}

follows_from <- function(graph, edge, is_compelled) {
  view <- graph$view
  from <- view$edges$from[edge]
  to <- view$edges$to[edge]
  known_parents <- function(node) parents_in(view, node)[is_compelled[view$into[[node]]]]
  apart_from <- function(node, others) setdiff(others, c(node, graph$neighbours[[node]]))
  is_chain <- function(first, second) graph$evidence(first, second, from) < -least_evidence
  beside <- intersect(known_parents(to), graph$neighbours[[from]])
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
any_of <- function(items, holds) !is.na(Position(function(item) isTRUE(holds(item)), items))
