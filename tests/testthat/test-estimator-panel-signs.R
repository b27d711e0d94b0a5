claims <- claim_simulations()

within_fit <- function(rows, ...) {
  var_lingam(rows, id = "id", time = "time", subject_effects = TRUE, ...)
}

test_that("drop-out after a high value is warned of, and that by a subject's level is not", {
  withr::local_seed(1)
  noise <- claims$standard(rexp)
  after_high <- function(x, level) plogis(x - 5)
  expect_caution(within_fit(claims$draw_leaving_panel(noise, 2000, leaves = after_high)),
                 "drop_out")
  by_level <- claims$panel_shock_claims(6, rexp, 400, leaves = function(x, level) plogis(level - 2))
  expect_identical(by_level[["warned"]], 0)
  expect_lt(abs(by_level[["lagged_bias"]]), 0.05)
})

test_that("a spread that changes is warned of, and the visits that share one are sound", {
  rows <- withr::with_seed(1, claims$draw_leaving_panel(claims$standard(rexp), 1000, visits = 8,
                                                        function(time) 1 + (time < 3)))
  expect_caution(within_fit(rows), "changing_spread")
  expect_near(coef(expect_silent(within_fit(rows[rows$time >= 3, ])), lag = 1)["x", "x"], 0.5, 0.05)
})

test_that("advice names the time's own column, and is not what the call already does", {
  rows <- withr::with_seed(1, claims$draw_leaving_panel(runif, 100))
  advice <- function(...) trend_advice(model_of(quiet(within_fit(rows, ...))))
  expect_match(advice(), "factor(time)", fixed = TRUE)
  expect_match(advice(covariates = ~ time), "factor(time)", fixed = TRUE)
  expect_match(advice(covariates = ~ factor(time)), "already take out")
  expect_refusal(within_fit(rbind(rows, rows[1, ])), "repeated_time")
})
