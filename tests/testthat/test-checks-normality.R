test_that("the normality test has its nominal level", {
  withr::local_seed(1)
  for (n in c(50, 1000)) {
    Z <- apply(matrix(rnorm(n * 2000), n), 2, unit)
    p <- normality_table(as.character(1:2000), colMeans(Z^3), colMeans(Z^4), n)$p.value
    expect_near(mean(p < 0.05), 0.05, 0.02)
  }
})

test_that("skewed, heavy and flat noise are all told from Gaussian", {
  withr::local_seed(1)
  X <- cbind(rexp(500), rt(500, 3), runif(500), rep(c(-1, 1), 250) + 0.01 * runif(500), rnorm(500))
  expect_identical(gaussian_looking(model_of(paralingam(X))), "V5")
})
