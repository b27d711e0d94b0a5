panel_data <- function(...) withr::with_seed(1, claim_simulations()$draw_panel(runif, ...))

centred <- function(X) transform(X, a = a - ave(a, id), b = b - ave(b, id))

test_that("subjects' own levels get a warning, which printing repeats", {
  fit <- expect_caution(var_lingam(panel_data(100, 6, level = 3), id = "id"), "subject_levels")
  expect_match(printed(fit), "levels of their own.*cannot be trusted")
  expect_warning(var_lingam(panel_data(3, 200, level = 1), id = "id"),
                 class = "paralingam_warning_subject_levels")
  expect_caution(var_lingam(panel_data(100, 2), id = "id"), "subject_levels")
})

test_that("centred subjects get a warning if they are short, also after rounding and gaps", {
  X <- centred(panel_data(300, 5, memory = 0))
  fit <- expect_caution(var_lingam(X, id = "id"), "centred_subjects")
  expect_lt(coef(fit, lag = 1)["a", "a"], -0.15)
  X <- round(X + 10, 2)
  X$a[seq(3, 300, 17)] <- NA
  expect_warning(suppressMessages(var_lingam(X, id = "id", na_action = "omit")),
                 class = "paralingam_warning_centred_subjects")
  expect_silent(var_lingam(centred(panel_data(3, 300, level = 3)), id = "id"))
})

test_that("panels without levels seldom get the warning, and those with them nearly always", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  claims <- claim_simulations()
  for (noise in claims$noises[c("Likert", "zero-inflated", "log-normal")]) {
    expect_lte(claims$panels_warned_of(40, noise, 60, 5), 0.05)
    expect_gte(claims$panels_warned_of(10, noise, 100, 6, level = 1.5), 0.9)
  }
})

test_that("a long memory gives the same warning, and more lags remove it as it says", {
  X <- panel_data(200, 8, memory = c(0.2, 0.5))
  expect_warning(var_lingam(X, id = "id"), class = "paralingam_warning_subject_levels")
  expect_silent(var_lingam(X, 2, id = "id"))
})

test_that("a mild shared trend gets a warning, with or without subjects' own levels", {
  X <- transform(panel_data(300, 6), visit = rep(1:6, 300))
  X[c("a", "b")] <- X[c("a", "b")] + 0.35 * X$visit
  for (has_subject_effects in c(FALSE, TRUE)) {
    fit <- function(...) {
      var_lingam(X, id = "id", time = "visit", subject_effects = has_subject_effects, ...)
    }
    expect_caution(fit(), "shared_trend")
    adjusted <- expect_silent(fit(covariates = ~ factor(visit)))
    expect_near(coef(adjusted, lag = 1)["a", "a"], 0.3, 0.06)
  }
})

test_that("a panel with a trend is not told to take differences, and the advice works", {
  visit <- rep(1:20, 50)
  X <- transform(panel_data(50, 20), a = a + 1.3^visit)
  warnings <- capture_warnings(var_lingam(X, id = "id"))
  expect_match(warnings, "covariates = ~ factor(visit)", all = FALSE, fixed = TRUE)
  expect_false(any(grepl("diff(", warnings, fixed = TRUE)))
  fit <- expect_silent(var_lingam(X, id = "id", covariates = ~ factor(visit)))
  expect_near(coef(fit, lag = 1)["a", "a"], 0.3, 0.08)
})
