# Standard errors that allow for the correction of estimator-panel-bias.R, which magnifies noise.

# With fewer subjects their scores are too few for a sandwich, and the model's own errors are used.
least_robust_subjects <- 50

# Of the weights `from` and `to` nodes. It is NA where the correction has no solution.
weight_covariance <- function(weights, from, to, panel) {
  solved <- solved_information(weights, from, to, panel)
  if (has_sandwich(panel)) cross_product(t(solved)) else solved
}

# Its diagonal.
weight_variances <- function(weights, from, to, panel, threads) {
  solved <- solved_information(weights, from, to, panel, threads)
  if (has_sandwich(panel)) rowSums(solved^2) else diag(solved)
}

has_sandwich <- function(panel) length(panel$sizes) >= least_robust_subjects

# The inverse of the information. For a sandwich, that times a column of scores for each subject.
solved_information <- function(weights, from, to, panel, threads = 1L) {
  check_memory(8 * 8 * length(to)^2, "Standard errors need fewer edges: leave `edges` as it is.")
  responses <- impulse_responses(weights, panel)
  sums <- summed_responses(weights, panel, 0:(ncol(responses) + 2 * greatest_lag(panel$nodes)))
  bias <- sums[cbind(response_cells(to, from, panel), panel$nodes$lag[from] + 1)]
  subjects <- length(panel$sizes)
  scores <- if (has_sandwich(panel)) {
    t(subject_scores(weights, responses, bias, from, to, panel)) * sqrt(subjects / (subjects - 1))
  }
  steps <- seq_len(max(1, which(colSums(abs(responses)) > 1e-10)))
  checked_result(core_solve_information(
    panel$products, residual_variances(weights, panel), panel$freedom,
    t(responses[, steps, drop = FALSE]), t(sums), from, to, bias, scores, algebra_options(threads)
  ))$value %||% matrix(NA_real_, length(to), ncol(scores) %||% length(to))
}

# The place of [shock, to] in a column of `impulse_responses()`.
response_cells <- function(shock, node, panel) {
  shock + max(panel$nodes$column) * (panel$nodes$column[node] - 1L)
}

# What each subject adds to each edge's corrected equation, and through the variance of the shocks.
subject_scores <- function(weights, responses, bias, from, to, panel) {
  residuals <- matrix_product(panel$design, residual_map(weights))
  variances <- colSums(residuals^2) / panel$freedom
  excess <- t(t(rowsum(residuals^2, panel$subject)) / variances) - (panel$sizes - 1)
  steps <- outer(seq_len(ncol(panel$pairs)), panel$nodes$lag[from], `-`)
  cells <- rep(response_cells(to, from, panel), each = nrow(steps))
  delayed <- (steps >= 0) * responses[cells + nrow(responses) * pmax(c(steps), 0)]
  core_grouped_products(panel$design, from, standardized(residuals, 0, variances), to,
                        panel$subject) + matrix_product(panel$pairs, delayed) +
    excess[, to, drop = FALSE] * rep(bias / panel$freedom, each = nrow(excess))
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
