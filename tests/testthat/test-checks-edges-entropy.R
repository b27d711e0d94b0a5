test_that("the test of direction is Vuong's, with the jackknife's spread", {
  withr::local_seed(1)
  n <- 500
  held <- rnorm(n)
  cause <- held + runif(n, -2, 2)
  design <- unit_scaled(cbind(cause, cause - held + rexp(n), held))
  negentropy <- function(x) {
    z <- x / sqrt(mean(x^2))
    79.047 * (mean(log(cosh(z))) - 0.37457)^2 + 7.4129 * mean(z * exp(-z^2 / 2))^2
  }
  ends <- residuals(lm(design[, 1:2] ~ held))
  ratio <- function(rows) {
    path <- function(x, y) negentropy(x - mean(x)) + negentropy(.lm.fit(cbind(1, x), y)$residuals)
    path(ends[rows, 1], ends[rows, 2]) - path(ends[rows, 2], ends[rows, 1])
  }
  tests <- reversal_tests(design, list(1:3, c(1, 3, 3)), logical(3))
  expect_equal(tests[1, c(1, 3)], c(n * ratio(1:n), 0))
  error <- sd(vapply(-(1:n), ratio, numeric(1))) * sqrt(n)
  expect_equal(-qnorm(tests[1, 2] / 2), ratio(1:n) / error, tolerance = 0.05)
  expect_identical(tests[2, ], rep(NA_real_, 3))
})

test_that("the evidence for a collider compares two partial correlations", {
  withr::local_seed(2)
  design <- unit_scaled(matrix(rnorm(500), 100) %*% matrix(runif(25), 5))
  unshared <- function(held) log(1 - cor(residuals(lm(design[, c(4, 2)] ~ design[, held])))[1, 2]^2)
  expected <- unshared(c(1, 3)) - unshared(c(1, 3, 5))
  expect_equal(core_collider_contrast(design, c(4, 2, 5, 1, 3), FALSE), expected)
  expect_equal(core_collider_contrast(crossprod(design), c(4, 2, 5, 1, 3), TRUE), expected)
  with_sum <- cbind(design, design[, 4] + design[, 2])
  expect_true(is.na(core_collider_contrast(with_sum, c(4, 2, 6), FALSE)))
})
