X <- measured_data()
fit <- additive_lingam(X)

test_that("a curve follows the true term over its parent's range", {
  curve <- edge_curves(fit, "age")
  expect_named(curve, c("from", "to", "value", "estimate", "conf.low", "conf.high", "scale"))
  expect_identical(range(curve$value), range(X$age))
  term <- function(age) ((age - 45) / 20)^2
  expect_near(curve$estimate, term(curve$value) - mean(term(X$age)), 0.3)
  expect_true(all(curve$conf.low < curve$estimate & curve$estimate < curve$conf.high))
})

test_that("a factor has a row for each level", {
  curve <- edge_curves(fit, to = "marker")
  expect_identical(curve$label, c("A", "B", "O"))
  expect_near(curve$estimate - curve$estimate[1], c(0, 1, -1), 0.15)
  expect_identical(nrow(edge_curves(fit, "crp")), 0L)
})

test_that("a bootstrap's bands hold the fit's curve, and widen with the level", {
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 20))
  bands <- edge_curves(boot, "age")
  own <- edge_curves(fit, "age")$estimate
  expect_true(all(bands$conf.low < own & own < bands$conf.high))
  expect_true(all(edge_curves(boot, "age", level = 0.5)$conf.high < bands$conf.high))
})

test_that("the curves of a linear fit are its lines", {
  linear <- paralingam(diamond_data(300))
  curve <- edge_curves(linear, "a", "b")
  expect_equal(diff(curve$estimate) / diff(curve$value), rep(coef(linear)["a", "b"], 49))
  expect_refusal(edge_curves(var_lingam(series_data(300))), "time_series")
})

test_that("a bootstrap's bands cover a bend that is too slight to be chosen", {
  skip_if_simulated_elsewhere()
  claims <- claim_simulations()
  covered <- withr::with_seed(1, claims$band_claims(4, stats::rexp, claims$bends$slight, 30))
  expect_gt(covered[["bootstrap"]], 0.75)
})
