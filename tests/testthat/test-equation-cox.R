test_that("the core's Cox fit is that of coxph(), with centres, ties, strata and late entries", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  n <- 603
  centre <- factor(sample(30, n, replace = TRUE))
  x <- cbind(model.matrix(~ centre)[, -1], matrix(rnorm(2 * n), n), rbinom(n, 1, 0.5))
  exit <- ceiling(20 * rexp(n, exp(x[, 30] / 2 + x[, 3]))) / 20
  status <- rbinom(n, 1, 0.7)
  entry <- floor(20 * exit * runif(n, 0, 0.8)) / 20
  stratum <- sample(c(0, 3, 7), n, replace = TRUE)
  offset <- rnorm(n, 0, 0.3)
  strata <- survival::strata
  expect_coxph <- function(times, formula, offset = NULL) {
    expect_gt(length(core_fit_cox(x, offset, without_strata(times),
                                  if (is_stratified(times)) stratum, algebra_options())), 0)
    fit <- regress_cox(x, times, offset)
    plain <- survival::coxph(formula)
    expect_equal(fit$estimate, unname(coef(plain)), tolerance = 1e-7)
    expect_equal(fit$correlation(), unname(cov2cor(vcov(plain))), tolerance = 1e-7)
    expect_equal(fit$std.error, unname(sqrt(diag(vcov(plain)))), tolerance = 1e-7)
    expect_equal(fit$deviance, -2 * plain$loglik[2])
    expect_equal(fit$score, unname(residuals(plain)), tolerance = 1e-7)
    expect_false(any(fit$is_unbounded))
  }
  expect_coxph(cbind(exit, status), survival::Surv(exit, status) ~ x)
  expect_coxph(cbind(exit, status), survival::Surv(exit, status) ~ x + offset(offset), offset)
  expect_coxph(cbind(entry, exit, status), survival::Surv(entry, exit, status) ~ x)
  expect_coxph(cbind(stratum, exit, status), survival::Surv(exit, status) ~ x + strata(stratum))
  expect_coxph(cbind(stratum, entry, exit, status),
               survival::Surv(entry, exit, status) ~ x + strata(stratum))
})

test_that("aliased predictors and centres without events are found as in coxph()", {
  skip_if_not_installed("survival")
  withr::local_seed(2)
  centre <- factor(rep(1:10, each = 30))
  z <- rnorm(300)
  x <- cbind(model.matrix(~ centre)[, -1], z, 2 * z - (centre == 2), rnorm(300))
  times <- cbind(rexp(300, exp(z)), centre != 4)
  fit <- regress_cox(x, times)
  plain <- suppressWarnings(survival::coxph(survival::Surv(times[, 1], times[, 2]) ~ x))
  expect_identical(which(is.na(fit$estimate)), 11L)
  expect_identical(which(fit$is_unbounded), 3L)
  expect_equal(fit$estimate[-3], unname(coef(plain))[-3], tolerance = 1e-6)
  expect_equal(fit$deviance, -2 * plain$loglik[2])
})
