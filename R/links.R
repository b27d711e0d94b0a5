# A prior can forbid the edge between two variables that are dependent. The graph then leaves that
# dependence in their residuals, and they are *linked*. Links are a list of `first` and `second`
# (nodes, in causal order), `is_exogenous`, and `is_clear`: too strong for chance among so many
# pairs. They are NULL if there are none.

model_links <- function(model) {
  links_in(model$nodes, barred_arcs(model), model$data, edges_of(model), order_of(model))
}

# A function of a data set and its graph, which gives the links that can bias an effect. A sink
# causes nothing, so its links cannot.
confounding_links <- function(model) {
  barred <- barred_arcs(model, without = model$prior$sinks)
  function(data, edges, order) links_in(model$nodes, barred, data, edges, order)
}

# The forbidden arcs that an order can run along. Those against the tiers it never does.
barred_arcs <- function(model, without = NULL) {
  prior <- model$prior
  sizes <- c(length(prior$exogenous), length(setdiff(prior$sinks, without)))
  if (all(sizes < 2) && NROW(prior$blacklist) + NROW(prior$lagged) == 0) {
    return(NULL)
  }
  names <- model$nodes$name
  flags <- with_lagged_flags(prior_flags(prior, variables_of(model)), prior, model$nodes)
  arcs <- which(has_flag(flags, "forbidden"), arr.ind = TRUE, useNames = FALSE)
  is_sink <- names %in% without & model$nodes$lag == 0
  arcs <- arcs[!is_sink[arcs[, 1]] & !is_sink[arcs[, 2]], , drop = FALSE]
  is_exogenous <- names %in% prior$exogenous & model$nodes$lag == 0
  list(first = arcs[, 1], second = arcs[, 2],
       is_exogenous = is_exogenous[arcs[, 1]] & is_exogenous[arcs[, 2]])
}

# Exogenous variables are always linked, and without `data` clearly so, since nothing says they are
# not. Others are if the BIC would pay for an edge between them.
links_in <- function(nodes, barred, data, edges, order) {
  place <- match(seq_along(nodes$name), order, nomatch = 0)
  links <- lapply(barred, `[`, place[barred$first] < place[barred$second])
  if (length(links$first) == 0) {
    return(NULL)
  }
  if (is.null(data)) {
    links$is_clear <- links$is_exogenous
    return(lapply(links, `[`, links$is_exogenous))
  }
  design <- design_of(nodes, data)
  squares <- residual_correlations(design, nodes$scale, edges, links$first, links$second)^2
  gain <- -nrow(design) * log1p(-pmin(squares, 1))
  links$is_clear <- gain > log(nrow(design)) + 2 * log(length(gain))
  lapply(links, `[`, links$is_exogenous | gain > log(nrow(design)))
}

# It is 0 for a determined variable, whose residual is rounding error.
residual_correlations <- function(design, scale, edges, first, second) {
  involved <- unique(c(first, second))
  into <- edges_into(edges$to, ncol(design))
  residuals <- vapply(involved, function(node) {
    residual <- design[, node] - parents_sum(design, edges, into[[node]])
    residual <- (residual - mean(residual)) / scale[node]
    if (mean(residual^2) < 1e-16) 0 * residual else residual / sqrt(sum(residual^2))
  }, numeric(nrow(design)))
  crossprod(residuals)[cbind(match(first, involved), match(second, involved))]
}
