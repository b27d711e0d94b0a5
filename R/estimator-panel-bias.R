# Centring a subject puts a little of each shock into the earlier rows too, so least squares within
# subjects is biased. The size of that bias follows from the weights, and the corrected estimate is
# the one that accounts for its own.
#
# `weights` is a matrix of nodes by variables, between columns that are divided by `panel$scale`.

# Shocks further apart than this are taken to have died away.
most_panel_steps <- 100

# The `design` within subjects and beside the covariates, its `products`, and for each subject and
# distance d the `pairs` of its rows that are d steps apart, over its number of rows.
panel_of <- function(nodes, data) {
  sample <- samples_of(nodes, data)[[1]]
  design <- adjusted_columns(sample, seq_along(nodes$name))
  units <- scaled_predictors(design)
  scale <- units$scale[nodes$column]
  design <- standardized(design, units$center, scale)
  subject <- match(sample$subject, unique(sample$subject))
  time <- data$time[windows_of(nodes, data)[, 1]]
  elapsed <- time - time[match(subject, subject)]
  key <- subject * (max(elapsed) + most_panel_steps + 1) + elapsed
  sizes <- tabulate(subject)
  pairs <- vapply(seq_len(min(max(elapsed), most_panel_steps)), function(steps) {
    tabulate(subject[(key + steps) %in% key], length(sizes)) / sizes
  }, numeric(length(sizes)))
  list(nodes = nodes, design = design, products = cross_product(design), scale = scale,
       sample = sample, subject = subject, time = time, sizes = sizes,
       pairs = matrix(pairs, length(sizes)), freedom = nrow(design) - sample$lost - 1)
}

# Column s + 1 holds a matrix of the responses, s steps on, to each variable's shock: [shock, to].
# It gives those columns times `mixtures`.
impulse_responses <- function(weights, panel, mixtures = diag(ncol(panel$pairs) + 1)) {
  count <- ncol(weights)
  at_once <- solve(diag(count) - weights[seq_len(count), , drop = FALSE], tol = 0)
  carried <- matrix_product(weights[-seq_len(count), , drop = FALSE], at_once)
  checked_result(core_mixed_responses(at_once, carried, mixtures, algebra_options()))$value
}

# Column k sums the responses, each times the pairs of rows that are `offsets[k]` further apart.
summed_responses <- function(weights, panel, offsets) {
  pairs <- c(0, colSums(panel$pairs), numeric(max(offsets)))
  steps <- ncol(panel$pairs) + 1
  impulse_responses(weights, panel, matrix(pairs[outer(seq_len(steps), offsets, `+`)], steps))
}

# What centring takes from each node's product with each variable's shock of variance 1.
centring_bias <- function(weights, panel) {
  t(matrix(summed_responses(weights, panel, 0:greatest_lag(panel$nodes)), ncol(weights)))
}

# Each column gives a variable's residual from the design.
residual_map <- function(weights) diag(1, nrow(weights), ncol(weights)) - weights

residual_variances <- function(weights, panel) {
  map <- residual_map(weights)
  colSums(map * matrix_product(panel$products, map)) / panel$freedom
}

# Repeats `step` from least squares. Without a solution it slows down and then runs away, and the
# slowest point is the nearest to one.
fixed_point <- function(weights, step) {
  best <- list(weights = weights, change = Inf)
  for (turn in 1:1000) {
    stepped <- step(weights)
    change <- max(abs(stepped - weights))
    if (!is.finite(change) || change > 4 * best$change) break
    if (change < best$change) best <- list(weights = stepped, change = change)
    if (change < 1e-9) break
    weights <- stepped
  }
  list(weights = best$weights, is_solved = best$change < 1e-6)
}

# Each variable on all the lagged ones, with shocks that may be correlated.
corrected_autoregression <- function(panel) {
  present <- variable_nodes(panel$nodes)
  inverse <- chol2inv(chol(panel$products[-present, -present]))
  with_bias <- function(bias) {
    rbind(diag(0, length(present)),
          matrix_product(inverse, panel$products[-present, present, drop = FALSE] + bias))
  }
  fixed_point(with_bias(0), function(weights) {
    map <- residual_map(weights)
    covariance <- cross_product(map, matrix_product(panel$products, map)) / panel$freedom
    with_bias(matrix_product(centring_bias(weights, panel)[-present, , drop = FALSE], covariance))
  })
}

# Each variable on the nodes that `is_edge` marks. `inverses` are those of their products.
corrected_weights <- function(is_edge, panel) {
  count <- ncol(is_edge)
  inverses <- lapply(seq_len(count), function(node) {
    parents <- is_edge[, node]
    if (any(parents)) chol2inv(chol(panel$products[parents, parents])) else matrix(0, 0, 0)
  })
  cells <- which(is_edge)
  into <- edges_into(col(is_edge)[cells], count)
  with_bias <- function(bias) {
    products <- panel$products[cells] + bias
    weights <- lapply(seq_len(count), function(k) inverses[[k]] %*% products[into[[k]]])
    replace(array(0, dim(is_edge)), cells, unlist(weights))
  }
  solution <- fixed_point(with_bias(0), function(weights) {
    with_bias(centring_bias(weights, panel)[cells] *
                rep(residual_variances(weights, panel), lengths(into)))
  })
  c(solution, list(inverses = inverses))
}
