# The greater p-value of the F test and of the robust score test, for adding `term` to `others`.
plain_term_p_value <- function(response, others, term) {
  without <- lm(response ~ others)
  shares <- residuals(lm(term ~ others)) * residuals(without)
  robust <- length(response) - sum(lm.fit(shares, rep(1, length(response)))$residuals^2)
  max(anova(without, lm(response ~ others + term))[2, "Pr(>F)"],
      pchisq(robust, ncol(term), lower.tail = FALSE))
}

test_that("the tests of shape are those of lm(), together or with few rows one by one", {
  withr::local_seed(1)
  for (n in c(301, 30)) {
    z <- unit_scaled(matrix(rnorm(2 * n), n))
    further <- scale(z[, 2]^3)
    response <- drop(z %*% c(1, -1)) + 0.1 * z[, 1]^2 + runif(n) * exp(z[, 2] / 5)
    tests <- shape_tests(list(list(response = response, causes = 3 * z)), 0, list(further))
    curves <- lapply(1:2, function(k) cbind(z[, k]^2, bounded_terms(z[, k])))
    is_together <- n > 30
    expect_equal(tests$curvature, vapply(1:2, function(k) {
      plain_term_p_value(response, cbind(z, further, if (is_together) curves[[3 - k]]), curves[[k]])
    }, numeric(1)))
    left <- residuals(lm(response ~ cbind(z, further, if (is_together) do.call(cbind, curves))))
    expect_equal(drop(tests$residuals), unname(left))
    left <- left / sqrt(mean(left^2))
    sizes <- sqrt(1 + left^2) - mean(left / sqrt(1 + left^2)) * left
    expect_equal(tests$spread, vapply(1:2, function(k) {
      plain_term_p_value(sizes, curves[[3 - k]][, -1], curves[[k]][, -1])
    }, numeric(1)))
  }
})

test_that("edges get the same tests together as alone, on any number of threads", {
  withr::local_seed(2)
  X <- simulate_lingam(400, 12, "random")$data
  X[, 1] <- X[, 1] + X[, 2]^2 / 2
  model <- models_of(paralingam(X))[[1]]
  view <- edge_views(model, data_of(model), edges_of(model))[[1]]
  nodes <- unique(view$edges$to)
  alone <- function(test) do.call(rbind, lapply(nodes, test, view = view))
  expect_equal(all_problem_tests(view, nodes), alone(all_problem_tests))
  expect_equal(all_direction_tests(view, nodes), alone(direction_tests))

  wide <- sparse_lingam(simulate_lingam(100, 300, "random")$data)
  on_threads <- function(count) {
    withr::with_options(list(paralingam.threads = count), tidy(check_edges(wide)))
  }
  expect_identical(on_threads(2), on_threads(1))
})
