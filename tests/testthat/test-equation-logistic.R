test_that("the logistic fit is that of glm(), with an offset, aliasing and separation", {
  withr::local_seed(1)
  x <- matrix(rnorm(600), 200)
  events <- as.double(rlogis(200) < x[, 1] - x[, 2])
  offset <- rnorm(200)
  rare <- events * rbinom(200, 1, 0.1)
  for (x in list(x, cbind(x[, 1:2], x[, 1] - x[, 2], x[, 3]), cbind(x, rare, deparse.level = 0))) {
    fit <- regress_logistic(x, events, offset)
    plain <- suppressWarnings(glm(events ~ x, binomial, offset = offset))
    expect_equal(c(fit$intercept, fit$estimate), unname(coef(plain)), tolerance = 1e-6)
    expect_equal(fit$std.error, unname(sqrt(diag(vcov(plain))))[-1], tolerance = 1e-6)
    expect_equal(fit[c("deviance", "table_freedom")], plain[c("deviance", "df.residual")],
                 ignore_attr = TRUE)
    expect_identical(fit$is_unbounded, colSums(x != rare) == 0)
  }
})
