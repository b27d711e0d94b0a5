# Where variables have codings, each parent has a *term*: a line on its scale with a step at each
# limit, a curve, or a value for each level. Any kind of equation is fitted to the terms' columns.
# Unless all are plain lines, its parameters then have:
#   coefficients   for each term in turn, a row for a constant and one for each of its columns.
#                  There is a column for each signal. A term has a mean of 0 in the fitted rows
#   sizes          each term's standard deviation
# A weight is then the slope of the best line through its term.

is_coded <- function(nodes) !is.null(nodes$coding)

# Notes, for each node, the parents whose terms are `curved`, and whether it `has_terms`.
with_terms <- function(nodes, edges) {
  if (is_coded(nodes)) {
    into <- edges_into(edges$to, length(nodes$name))
    nodes$curved <- unname(lapply(into, function(own) edges$from[own][edges$is_curved[own]]))
    nodes$has_terms <- seq_along(into) %in% edges$to[!is_plain_edge(nodes, edges)]
  }
  nodes
}

# Whether its term is its weight times its parent.
is_plain_edge <- function(nodes, edges) {
  if (!is_coded(nodes)) {
    return(rep(TRUE, length(edges$to)))
  }
  vapply(nodes$coding, is_plain_coding, logical(1))[edges$from] & !edges$is_curved
}

has_terms <- function(equation) {
  !is.null(equation$all_codings) &&
    (has_signal_by_level(equation) || any(equation$parents %in% equation$curved) ||
       !all(vapply(equation$all_codings[equation$parents], is_plain_coding, logical(1))))
}

has_signal_by_level <- function(equation) "signal_by_level" %in% kind_of(equation)$traits

measurements_of <- function(nodes) {
  vapply(nodes$coding, function(coding) coding$measurement %||% "", character(1))
}

# "line", "curve" or "levels" for each edge. NULL unless the variables have codings.
term_shapes <- function(nodes, edges) {
  if (is_coded(nodes)) {
    measurements <- measurements_of(nodes)
    shapes <- rep("line", length(edges$to))
    shapes[edges$is_curved | measurements[edges$from] == "nominal" |
             measurements[edges$to] == "nominal"] <- "levels"
    replace(shapes, edges$is_curved & measurements[edges$from] == "continuous", "curve")
  }
}

# Each node's standard deviation on its own scale.
spreads_of <- function(nodes) {
  if (!is_coded(nodes)) {
    return(nodes$scale)
  }
  unlist(Map(function(coding, scale) coding$spread %||% scale, nodes$coding, nodes$scale))
}

on_scales <- function(nodes, design) {
  for (node in which(!vapply(nodes$coding, is_plain_coding, logical(1))[seq_len(ncol(design))])) {
    allow_interrupt()
    design[, node] <- on_scale(nodes$coding[[node]], design[, node])
  }
  design
}

# The first is the line. The attribute `straight` counts it and its steps.
term_columns <- function(coding, x, is_curved) {
  allow_interrupt()
  standard <- function(x) (on_scale(coding, x) - coding$center) / coding$spread
  z <- standard(x)
  line <- cbind(z, x <= coding$floor, x >= coding$ceiling, deparse.level = 0)
  line <- line[, is.finite(c(0, coding$floor, coding$ceiling)), drop = FALSE]
  knots <- standard(coding$knots)
  bends <- if (!is_continuous(coding) && (is_curved || coding$measurement == "nominal")) {
    pmax(outer(z, knots[-c(1, length(knots))], `-`), 0)
  } else if (is_curved) {
    span <- knots[2] - knots[1]
    outer((z - knots[1]) / span, (knots[-(1:2)] - knots[1]) / span, natural_bend)
  }
  structure(if (is.null(bends)) line else cbind(line, bends), straight = ncol(line))
}

# A natural cubic spline with one inner knot, `share` of the way from 0 to 1. These span what the
# search's do, in src/core/additive/basis.cpp.
natural_bend <- function(at, share) {
  within <- pmin(at, 1)
  pmax(within - share, 0)^3 - (1 - share) * (pmax(within, 0)^3 + 3 * share * (at - within))
}

# A matrix for each column of `parents`.
columns_by_term <- function(equation, parents) {
  lapply(seq_along(equation$parents), function(k) {
    parent <- equation$parents[k]
    term_columns(equation$all_codings[[parent]], parents[, k], parent %in% equation$curved)
  })
}

term_widths <- function(equation) {
  if (!has_terms(equation)) {
    return(rep(1L, length(equation$parents)))
  }
  unknown <- matrix(NA_real_, 1, length(equation$parents))
  vapply(columns_by_term(equation, unknown), ncol, integer(1))
}

# For each node, the coefficients of its terms.
term_counts <- function(model) {
  counts <- tabulate(edges_of(model)$to, nrow(model$nodes))
  for (equation in equations_of(model, which(model$nodes$has_terms %||% FALSE))) {
    counts[equation$node] <- sum(term_widths(equation))
  }
  counts
}

# All that the signal of an equation is linear in: the covariates, and its terms' columns.
known_columns <- function(equation, sample) {
  parents <- sample$design[, equation$parents, drop = FALSE]
  if (has_terms(equation)) parents <- do.call(cbind, columns_by_term(equation, parents))
  cbind(sample$design[, 0, drop = FALSE], sample$covariates, parents)
}

# In one of `adjusted_samples()`: what the terms in `parents` have beyond their lines.
further_columns <- function(nodes, node, parents, sample) {
  equation <- new_equation(nodes, node, parents)
  columns <- if (has_terms(equation)) {
    lapply(columns_by_term(equation, sample$recorded[, parents, drop = FALSE]), function(own) {
      (cbind(1, own) %*% untangling(own))[, -1, drop = FALSE]
    })
  }
  columns <- do.call(cbind, c(list(sample$design[, 0, drop = FALSE]), columns))
  if (ncol(columns) > 0) adjusted_columns(list(design = columns, covariates = sample$covariates),
                                          seq_len(ncol(columns))) else columns
}

# What least squares on those terms leaves of a node.
regressed_noise <- function(nodes, node, parents, sample) {
  lines <- scaled_predictors(sample$design[, c(node, parents), drop = FALSE])
  further <- further_columns(nodes, node, parents, sample)
  lines$scale[1] * residuals_on(cbind(1, lines$values[, -1], further), lines$values[, 1])
}

# The sum of the terms: a vector, or a column for each signal.
summed_terms <- function(equation, parents) {
  columns <- lapply(columns_by_term(equation, parents), function(own) cbind(rep(1, nrow(own)), own))
  sums <- do.call(cbind, c(list(parents[, 0, drop = FALSE]), columns)) %*%
    equation$parameters$coefficients
  if (has_signal_by_level(equation)) sums else drop(sums)
}

# The term in its parent number `k`, at the values `x`, with a column for each signal.
term_values <- function(equation, k, x, center) {
  if (!has_terms(equation)) {
    return(cbind(equation$weights[k] * (x - center)))
  }
  rows <- rep(seq_along(equation$parents), 1 + term_widths(equation)) == k
  equation$parameters$coefficients <- equation$parameters$coefficients[rows, , drop = FALSE]
  equation$parents <- equation$parents[k]
  cbind(summed_terms(equation, cbind(x)))
}

# From a constant and a term's `columns`, to centred ones whose bends are uncorrelated with the line
# and with each other. A bend that these rows cannot show becomes 0.
untangling <- function(columns) {
  straight <- seq_len(attr(columns, "straight"))
  change <- rbind(-colMeans(columns), diag(ncol(columns)))
  if (ncol(columns) > length(straight)) {
    factors <- qr(cbind(1, columns), tol = 1e-9)
    kept <- factors$pivot[seq_len(factors$rank)]
    inverse <- matrix(0, nrow(change), nrow(change))
    inverse[kept, kept] <- backsolve(factors$qr, diag(length(kept)), length(kept))
    change[, -straight] <- sqrt(nrow(columns)) * inverse[, -c(1, 1 + straight)]
  }
  change
}

# The kind's fit, with one estimate for each parent. It gains the `rank`, each term's Wald statistic
# as `squares` over its `dimensions`, and `term_errors(k, x)`, which goes with `term_values()`.
fit_terms <- function(equation, rows) {
  raw <- columns_by_term(equation, rows$parents)
  changes <- lapply(raw, untangling)
  columns <- Map(function(own, change) cbind(1, own) %*% change, raw, changes)
  given <- ncol(cbind(rows$parents[, 0, drop = FALSE], rows$given))
  rows$parents <- do.call(cbind, c(list(rows$parents[, 0, drop = FALSE]), columns))
  fit <- kind_of(equation)$fit(equation, rows)
  owner <- c(integer(given), rep(seq_along(raw), vapply(raw, ncol, integer(1))))
  estimates <- fit$all_estimates %||% matrix(fit$estimate, length(owner), 1)
  errors <- fit$all_errors %||% matrix(fit$std.error, length(owner), 1)
  fit$rank <- sum(!is.na(estimates))
  estimates[is.na(estimates)] <- 0
  own <- lapply(seq_along(raw), function(k) estimates[owner == k, , drop = FALSE])
  sizes <- as.double(Map(function(columns, own) greatest_size(columns %*% own), columns, own))
  fit$parameters$coefficients <-
    do.call(rbind, c(list(estimates[0, , drop = FALSE]), Map(`%*%`, changes, own)))
  fit$parameters$sizes <- sizes
  correlation <- fit$correlation()
  fit$term_errors <- function(k, x) {
    columns <- term_columns(equation$all_codings[[equation$parents[k]]], x,
                            equation$parents[k] %in% equation$curved)
    errors_of_sums(cbind(1, columns) %*% changes[[k]], errors, correlation, owner == k)
  }
  fit[c("squares", "dimensions")] <- term_statistics(estimates / errors, correlation, owner)
  with_first_columns(fit, owner, vapply(equation$all_codings[equation$parents], `[[`, 0, "spread"))
}

# The greatest root mean square among the columns, in any units.
greatest_size <- function(values) {
  unit <- max(abs(values), 1e-300)
  unit * sqrt(max(colMeans((values / unit)^2)))
}

# Of the `weights` times the `chosen` estimates, for each signal.
errors_of_sums <- function(weights, errors, correlation, chosen) {
  errors[is.na(errors)] <- 0
  unit <- max(errors[chosen, ], 1e-300)
  sums <- vapply(seq_len(ncol(errors)), function(signal) {
    places <- which(chosen) + (signal - 1) * nrow(errors)
    scaled <- weights * rep(errors[places] / unit, each = nrow(weights))
    unit * sqrt(pmax(rowSums(scaled %*% correlation[places, places] * scaled), 0))
  }, numeric(nrow(weights)))
  matrix(sums, nrow(weights))
}

term_statistics <- function(ratios, correlation, owner) {
  places <- lapply(seq_len(max(0, owner)), function(k) which(owner == k & is.finite(ratios)))
  squares <- vapply(places, function(own) {
    solution <- qr.coef(qr(correlation[own, own, drop = FALSE], tol = 1e-12), ratios[own])
    sum(ratios[own] * solution, na.rm = TRUE) / max(1, length(own))
  }, numeric(1))
  list(squares, lengths(places))
}

# A U can have a slope of exactly 0, which a matrix of weights would take for no edge.
with_first_columns <- function(fit, owner, spreads) {
  is_first <- owner == 0 | !duplicated(owner)
  is_parent <- owner[is_first] > 0
  units <- replace(rep(1, sum(is_first)), is_parent, spreads)
  estimates <- fit$estimate[is_first]
  estimates[is_parent] <- ifelse(estimates[is_parent] == 0, 1e-16 * fit$parameters$sizes,
                                 estimates[is_parent])
  fit$estimate <- estimates / units
  fit$std.error <- fit$std.error[is_first] / units
  if (!is.null(fit$is_unbounded)) {
    fit$is_unbounded <- c(rowsum(fit$is_unbounded + 0, cumsum(is_first))) > 0
  }
  whole <- fit$correlation
  last <- which(is_first) + length(owner) * ((ncol(fit$all_estimates) %||% 1) - 1)
  fit$correlation <- function() whole()[last, last, drop = FALSE]
  fit
}
