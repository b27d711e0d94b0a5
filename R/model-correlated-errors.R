# A prior can forbid the edge between two variables that are dependent. The graph then leaves their
# errors `correlated`, which is a list of `first` and `second` (nodes, in causal order),
# `is_exogenous`, and `is_clear`: too strong for chance among so many. It is NULL if there are none.

error_correlations <- function(model) {
  correlated <- correlations_in(model$nodes, barred_arcs(model), model$data, edges_of(model),
                                order_of(model))
  with_pairs(correlated, pairs_of(model))
}

# A function of a data set and its graph, which gives those that can bias an effect. A sink causes
# nothing, so its own cannot.
confounding_correlations <- function(model) {
  barred <- barred_arcs(model, without = setdiff(model$prior$sinks, model$prior$last))
  function(data, edges, order, pairs = pairs_of(model)) {
    with_pairs(correlations_in(model$nodes, barred, data, edges, order), pairs)
  }
}

# Every pair of them is looked at, so more are not.
most_correlated_sinks <- 1000

# The forbidden arcs that an order can run along. Those against the tiers it never does.
barred_arcs <- function(model, without = NULL) {
  if (is.null(model$prior)) {
    return(NULL)
  }
  # A period's sink can still cause what comes later.
  if (has_periods(model$nodes)) without <- NULL
  arcs <- lapply(periods_of(model), function(period) {
    barred <- barred_by(period$prior, period$nodes, without)
    replace(barred, 1:2, lapply(barred[1:2], function(ends) period$numbers[ends]))
  })
  do.call(Map, c(list(c), arcs))
}

barred_by <- function(prior, nodes, without) {
  at <- function(names) match(names, nodes$name)
  exogenous <- at(prior$exogenous)
  sinks <- if (length(prior$sinks) <= most_correlated_sinks) at(setdiff(prior$sinks, without))
  lagged <- prior$lagged[!prior$lagged$required & prior$lagged$lag <= greatest_lag(nodes), ]
  first <- c(rep(exogenous, length(exogenous)), rep(sinks, length(sinks)), at(prior$blacklist$from),
             node_at(nodes, at(lagged$from), lagged$lag))
  second <- c(rep(exogenous, each = length(exogenous)), rep(sinks, each = length(sinks)),
              at(prior$blacklist$to), at(lagged$to))
  is_kept <- !duplicated(row_numbers(first, second)) & !first %in% at(without) &
    !second %in% at(without)
  list(first = first[is_kept], second = second[is_kept],
       is_exogenous = (first %in% exogenous & second %in% exogenous)[is_kept])
}

# Exogenous variables are always correlated, and without `data` clearly so, since nothing says they
# are not. Others are if the BIC would pay for an edge between them.
correlations_in <- function(nodes, barred, data, edges, order) {
  place <- match(seq_along(nodes$name), order, nomatch = 0)
  correlated <- lapply(barred, `[`, place[barred$first] < place[barred$second])
  if (length(correlated$first) == 0) {
    return(NULL)
  }
  if (is.null(data)) {
    correlated$is_clear <- correlated$is_exogenous
    return(lapply(correlated, `[`, correlated$is_exogenous))
  }
  gain <- numeric(length(correlated$first))
  for (sample in residual_samples(nodes, edges, completed_table(1, data))) {
    here <- which(correlated$second %in% sample$nodes)
    if (length(here) == 0) next
    squares <- residual_correlations(sample, nodes, edges_within(edges, sample),
                                     correlated$first[here], correlated$second[here])^2
    gain[here] <- -(nrow(sample$design) - sample$lost) * log1p(-pmin(squares, 1))
  }
  price <- log(nrow(sample$design))
  correlated$is_clear <- gain > price + 2 * log(length(gain))
  lapply(correlated, `[`, correlated$is_exogenous | gain > price)
}

# It is 0 for a determined variable, whose residual is rounding error.
residual_correlations <- function(sample, nodes, edges, first, second) {
  design <- sample$design
  nodes <- with_terms(nodes, edges)
  spreads <- spreads_of(nodes)
  involved <- unique(c(first, second))
  into <- edges_into(edges$to, ncol(design))
  nonlinear_nodes <- which(!is_linear(nodes))
  residuals <- vapply(involved, function(node) {
    residual <- if (!is.null(sample$noise)) {
      sample$noise[, node]
    } else if (node %in% nonlinear_nodes) {
      regressed_noise(nodes, node, edges$from[into[[node]]], sample)
    } else {
      design[, node] - parents_sum(design, edges, into[[node]])
    }
    residual <- (residual - mean(residual)) / spreads[node]
    if (mean(residual^2) < 1e-16) 0 * residual else residual / sqrt(sum(residual^2))
  }, numeric(nrow(design)))
  pairs <- cbind(match(first, involved), match(second, involved))
  if (length(involved)^2 < 100 * nrow(pairs)) {
    return(cross_product(residuals)[pairs])
  }
  apply(pairs, 1, function(pair) sum(residuals[, pair[1]] * residuals[, pair[2]]))
}
