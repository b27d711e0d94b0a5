# A prior can forbid the edge between two variables that are dependent. The graph then leaves that
# dependence in their residuals, and they are *linked*. Links are a list of `first` and `second`
# (nodes, in causal order), `is_exogenous`, and `is_clear`: too strong for chance among so many
# pairs. They are NULL if there are none.

model_links <- function(model) {
  links <- links_in(model$nodes, barred_arcs(model), model$data, edges_of(model), order_of(model))
  with_pairs(links, pairs_of(model))
}

# A function of a data set and its graph, which gives the links that can bias an effect. A sink
# causes nothing, so its links cannot.
confounding_links <- function(model) {
  barred <- barred_arcs(model, without = model$prior$sinks)
  function(data, edges, order, pairs = pairs_of(model)) {
    with_pairs(links_in(model$nodes, barred, data, edges, order), pairs)
  }
}

# Every pair of them is looked at, so more are not.
most_linked_sinks <- 1000

# The forbidden arcs that an order can run along. Those against the tiers it never does.
barred_arcs <- function(model, without = NULL) {
  prior <- model$prior
  if (is.null(prior)) {
    return(NULL)
  }
  if (has_visits(model$nodes)) {
    return(barred_at_visits(model))
  }
  nodes <- model$nodes
  at <- function(names) match(names, nodes$name)
  exogenous <- at(prior$exogenous)
  sinks <- if (length(prior$sinks) <= most_linked_sinks) at(setdiff(prior$sinks, without))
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
  gain <- numeric(length(links$first))
  for (block in adjusted_blocks(list(nodes = nodes), completed_table(1, data))) {
    here <- which(links$second %in% block$nodes)
    if (length(here) == 0) next
    squares <- residual_correlations(block$design, nodes, edges_within(edges, block),
                                     links$first[here], links$second[here])^2
    gain[here] <- -(nrow(block$design) - block$lost) * log1p(-pmin(squares, 1))
  }
  price <- log(nrow(block$design))
  links$is_clear <- gain > price + 2 * log(length(gain))
  lapply(links, `[`, links$is_exogenous | gain > price)
}

# It is 0 for a determined variable, whose residual is rounding error.
residual_correlations <- function(design, nodes, edges, first, second) {
  involved <- unique(c(first, second))
  into <- edges_into(edges$to, ncol(design))
  nonlinear_nodes <- which(is_nonlinear(nodes))
  residuals <- vapply(involved, function(node) {
    residual <- if (node %in% nonlinear_nodes) {
      stats::.lm.fit(cbind(1, design[, edges$from[into[[node]]]]), design[, node])$residuals
    } else {
      design[, node] - parents_sum(design, edges, into[[node]])
    }
    residual <- (residual - mean(residual)) / nodes$scale[node]
    if (mean(residual^2) < 1e-16) 0 * residual else residual / sqrt(sum(residual^2))
  }, numeric(nrow(design)))
  pairs <- cbind(match(first, involved), match(second, involved))
  if (length(involved)^2 < 100 * nrow(pairs)) {
    return(cross_product(residuals)[pairs])
  }
  apply(pairs, 1, function(pair) sum(residuals[, pair[1]] * residuals[, pair[2]]))
}
