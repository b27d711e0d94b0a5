test_that("covariates and spiky noise do not pass for dependence", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  claims <- claim_simulations()
  expect_lte(claims$adjusted_chains_rejected(100, claims$noises$`zero-inflated`), 0.1)
})

test_that("the tests do not depend on the residuals' units", {
  withr::local_seed(1)
  residuals <- matrix(rexp(1800), 600)
  tests <- function(values) independence_tests(values, NULL, c(1, 1, 2), c(2, 3, 3), list())
  expect_equal(tests(t(t(residuals) * c(1e300, 1e-300, 1) + c(0, 0, 1000))), tests(residuals))
})

test_that("a block's residuals are what the parents leave, whatever its other columns hold", {
  withr::local_seed(1)
  design <- cbind(matrix(rnorm(30), 10), NA)
  edges <- list(from = c(1L, 2L, 1L), to = c(3L, 3L, 4L), estimate = c(2, -1, 5))
  expect_equal(sample_residuals(list(design = design), edges, c(3L, 1L)),
               cbind(design[, 3] - 2 * design[, 1] + design[, 2], design[, 1]))
})
