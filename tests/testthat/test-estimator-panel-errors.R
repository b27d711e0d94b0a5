test_that("responses and information are those of plain algebra and of numerical derivatives", {
  withr::local_seed(1)
  X <- data.frame(matrix(runif(3 * 480), 480), id = rep(1:60, each = 8))[-c(3, 20, 21), ]
  model <- models_of(var_lingam(X, 2, id = "id", subject_effects = TRUE, edges = "ols"))[[1]]
  panel <- panel_of(model$nodes, model$data)
  from <- edges_of(model)$from
  to <- edges_of(model)$to
  weights <- replace(matrix(0, 9, 3), cbind(from, to), runif(length(to), -0.15, 0.15))

  at_once <- solve(diag(3) - weights[1:3, ])
  responses <- list(0 * at_once, at_once)
  for (step in seq_len(ncol(panel$pairs))) {
    responses[[step + 2]] <-
      (responses[[step + 1]] %*% weights[4:6, ] + responses[[step]] %*% weights[7:9, ]) %*% at_once
  }
  expect_equal(impulse_responses(weights, panel), vapply(responses[-1], c, numeric(9)))

  bias <- function(weights) centring_bias(weights, panel)[cbind(from, to)]
  derivatives <- vapply(seq_along(to), function(k) {
    change <- replace(0 * weights, cbind(from[k], to[k]), 1e-5)
    (bias(weights + change) - bias(weights - change)) / 2e-5
  }, numeric(length(to)))
  inverse <- solve(outer(to, to, `==`) *
                     (panel$products[from, from] / residual_variances(weights, panel)[to] -
                        2 * tcrossprod(bias(weights)) / panel$freedom) - derivatives)
  scores <- subject_scores(weights, impulse_responses(weights, panel), bias(weights), from, to,
                           panel)
  sandwich <- crossprod(scores %*% inverse) * 60 / 59
  expect_equal(weight_covariance(weights, from, to, panel), sandwich, tolerance = 1e-7)
  expect_equal(weight_variances(weights, from, to, panel, 2L), diag(sandwich), tolerance = 1e-7)
  panel$sizes <- panel$sizes[1:10]
  expect_equal(weight_covariance(weights, from, to, panel), inverse, tolerance = 1e-7)
})
