# Standard errors that allow for the correction of estimator-panel-bias.R, which magnifies noise.

# With fewer subjects their scores are too few for a sandwich, and the model's own errors are used.
least_robust_subjects <- 50

# Of the weights `from` and `to` nodes. It is NA where the correction has no solution.
weight_covariance <- function(weights, from, to, panel) {
  check_memory(8 * 8 * length(to)^2, "Standard errors need fewer edges: leave `edges` as it is.")
  variances <- residual_variances(weights, panel)
  responses <- impulse_responses(weights, panel)
  bias <- centring_bias(weights, panel)[cbind(from, to)]
  sums <- summed_responses(responses, panel, 0:(ncol(responses) + 2 * greatest_lag(panel$nodes)))
  information <- matrix(0, length(to), length(to))
  # R cannot be interrupted while it indexes, so a million cells are done at a time.
  for (part in split(seq_along(to), as.integer(seq_along(to) * (length(to) / 1e6)))) {
    within <- panel$products[from, from[part], drop = FALSE] / variances[to] -
      2 * outer(bias, bias[part]) / panel$freedom
    information[, part] <- within * outer(to, to[part], `==`) -
      bias_derivatives(responses, sums, from, to, part, panel)
  }
  inverse <- positive_inverse(information)
  subjects <- length(panel$sizes)
  if (subjects < least_robust_subjects) {
    return(inverse)
  }
  scores <- subject_scores(weights, responses, bias, from, to, panel)
  cross_product(matrix_product(scores, inverse)) * subjects / (subjects - 1)
}

# The place of [shock, to] in a column of `impulse_responses()`.
response_cells <- function(shock, node, panel) {
  shock + max(panel$nodes$column) * (panel$nodes$column[node] - 1L)
}

# Of each edge's bias, by the weight of each edge in `part`.
bias_derivatives <- function(responses, sums, from, to, part, panel) {
  cells <- outer(to, from[part], response_cells, panel)
  lags <- outer(panel$nodes$lag[from], panel$nodes$lag[from[part]], `+`)
  mirrored <- c(t(outer(to[part], from, response_cells, panel)) + nrow(sums) * lags)
  derivatives <- 0 * cells
  for (step in which(colSums(abs(responses)) > 1e-10)) {
    derivatives <- derivatives +
      responses[c(cells), step] * sums[mirrored + nrow(sums) * (step - 1)]
  }
  derivatives
}

# What each subject adds to each edge's corrected equation, and through the variance of the shocks.
subject_scores <- function(weights, responses, bias, from, to, panel) {
  residuals <- matrix_product(panel$design, residual_map(weights))
  variances <- colSums(residuals^2) / panel$freedom
  excess <- t(t(rowsum(residuals^2, panel$subject)) / variances) - (panel$sizes - 1)
  cells <- response_cells(to, from, panel)
  steps <- ncol(panel$pairs)
  delayed <- vapply(seq_along(to), function(k) {
    c(numeric(panel$nodes$lag[from[k]]), responses[cells[k], ])[1 + seq_len(steps)]
  }, numeric(steps))
  scores <- matrix_product(panel$pairs, matrix(delayed, steps))
  for (node in unique(to)) {
    own <- which(to == node)
    products <- rowsum(panel$design[, from[own], drop = FALSE] * residuals[, node], panel$subject)
    scores[, own] <- products / variances[node] + scores[, own] +
      outer(excess[, node], bias[own]) / panel$freedom
  }
  scores
}

# Of the estimates of `edges`, which are all the model's, in the data's units.
panel_covariance <- function(model, edges, panel = panel_of(model$nodes, model$data)) {
  if (nrow(edges) == 0) {
    return(matrix(0, 0, 0))
  }
  units <- panel$scale[edges$to] / panel$scale[edges$from]
  weights <- matrix(0, nrow(model$nodes), length(variables_of(model)))
  weights[cbind(edges$from, edges$to)] <- edges$estimate / units
  covariance <- weight_covariance(weights, edges$from, edges$to, panel) * tcrossprod(units)
  if (model$stats$converged) covariance else NA * covariance
}

panel_freedom <- function(model) {
  if (model$subjects < least_robust_subjects) model$n - model$subjects else model$subjects - 1
}

panel_edge_errors <- function(model, edges) {
  list(std.error = sqrt(diag(panel_covariance(model, edges))), freedom = panel_freedom(model))
}

# Of the sums of path products, by the delta method.
panel_path_errors <- function(model, query, has_path) {
  edges <- edges_of(model)
  covariance <- panel_covariance(model, edges)
  graph <- unrolled(query, edges, order_of(model))
  copies <- rep(seq_len(nrow(edges)), ncol(query$shifted))
  before <- path_products(graph, query$sources)[, graph$edges$from, drop = FALSE]
  heads <- unique(graph$edges$to)
  after <- path_products(graph, heads)[match(graph$edges$to, heads), query$targets, drop = FALSE]
  errors <- NA_real_ * has_path
  for (k in which(rowSums(has_path) > 0)) {
    gradients <- rowsum(before[k, ] * after, copies)
    errors[k, ] <- sqrt(colSums(gradients * matrix_product(covariance, gradients)))
  }
  list(std.error = replace(errors, !has_path, NA), freedom = panel_freedom(model))
}

# The covariates' direct effects, as matrices of covariates by `targets`.
panel_slopes <- function(model, targets) {
  edges <- edges_of(model)
  panel <- panel_of(model$nodes, model$data)
  sample <- panel$sample
  estimates <- model$covariates$slopes[, targets, drop = FALSE]
  estimates[!is_estimable(sample$aliasing, model$covariates), ] <- NA
  errors <- NA_real_ * estimates
  if (covariate_count(sample) > 0) {
    covariance <- panel_covariance(model, edges, panel)
    slopes <- adjust(sample$design, sample$covariates)$slopes
    scaled <- scaled_predictors(sample$covariates)
    alone <- diag(chol2inv(triangular_factor(scaled$values))) / scaled$scale^2
    for (k in seq_along(targets)) {
      incoming <- which(edges$to == targets[k])
      through <- slopes[, edges$from[incoming], drop = FALSE]
      errors[!sample$aliasing$is_aliased, k] <-
        sqrt(model$nodes$sigma[targets[k]]^2 * alone +
               rowSums((through %*% covariance[incoming, incoming, drop = FALSE]) * through))
    }
  }
  list(estimate = estimates, std.error = errors + 0 * estimates, freedom = panel_freedom(model))
}
