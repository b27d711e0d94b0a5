skip_if_not_installed("survival")

followed_cohort <- function(hazard, later = hazard, n = 2000) {
  withr::local_seed(1)
  X <- data.frame(x = runif(n, -1.5, 1.5), age = runif(n, -1.5, 1.5))
  X$m <- X$x + runif(n, -1, 1)
  time <- rexp(n, 0.4 * exp(hazard(X)))
  time <- ifelse(time < 1, time, 1 + rexp(n, 0.4 * exp(later(X))))
  X$death <- survival::Surv(pmin(time, 4), time < 4)
  X
}

findings <- function(fit) {
  found <- check_assumptions(fit)$equations
  paste(found$from, found$problem)[found$found]
}

test_that("a U-shaped risk is found without its edge, and a spline mends it", {
  X <- followed_cohort(function(X) 0.4 * X$m^2)
  fit <- paralingam(X, covariates = "age", outcome = "death")
  expect_false("death" %in% tidy(fit)$to)
  expect_identical(findings(fit)[1], "m curvature")
  expect_match(printed(check_assumptions(fit)), 'Verdict: the model does not fit "death"')
  expect_match(printed(check_edges(fit)), 'A line does not fit "m" -> "death"')
  expect_no_match(printed(check_edges(fit)), "No problem")
  expect_length(findings(update(fit, X, covariates = ~ age + splines::ns(m, 4))), 0)
})

test_that("a curved covariate is found, and a curved risk of two values", {
  X <- followed_cohort(function(X) 0.5 * X$age^2)
  expect_identical(findings(paralingam(X, covariates = "age", outcome = "death")), "age curvature")
  X$death <- X$death[, "time"] < 1
  expect_identical(findings(paralingam(X, outcome = "death")), "age curvature")
})

test_that("hazards that cross or fade are found, and the early follow-up alone passes", {
  X <- followed_cohort(function(X) 0.8 * X$m, function(X) -0.8 * X$m)
  expect_identical(findings(paralingam(X, outcome = "death"))[1], "m hazards")
  X <- followed_cohort(function(X) 0.5 * X$age, function(X) 0.1 * X$age)
  checks <- check_edges(paralingam(X, outcome = "death"))
  expect_identical(checks$problem[checks$to == "death"], "dependence")
  expect_match(printed(checks), 'The hazards are not proportional in "age" -> "death"')
  X$death <- survival::Surv(pmin(X$death[, "time"], 1), X$death[, "time"] < 1)
  expect_length(findings(paralingam(X, outcome = "death")), 0)
})

test_that("the test of proportional hazards is that of survival, with ties and late entry", {
  X <- transform(survival::veteran, entry = pmin(diagtime, time - 1),
                 time = ceiling(time / 10) * 10)
  for (times in list(with(X, survival::Surv(time, status)),
                     with(X, survival::Surv(entry, time, status)))) {
    cox <- survival::coxph(times ~ karno, X)
    events <- sort(X$time[X$status == 1])
    ranks <- function(time) (findInterval(time, events) + findInterval(time - 1, events) + 1) / 2
    expect_equal(proportional_p_values(cox$linear.predictors, unclass(times), cbind(X$karno)),
                 survival::cox.zph(cox, ranks)$table[1, "p"], tolerance = 1e-4)
  }
})

test_that("equations that hold pass, with skewed causes or with tied times", {
  claims <- claim_simulations()
  withr::local_seed(1)
  expect_identical(max(claims$misfits_found(6, rlnorm, function(m) 0.6 * m)), 0)
  expect_identical(max(claims$misfits_found(6, runif, function(m) 0.6 * m, grid = 0.5)), 0)
})

test_that("the gains of many bends at once are those of lm(), without aliased columns", {
  withr::local_seed(1)
  left <- matrix(rnorm(50 * 9), 50)
  left[, 2] <- 0
  left[, 9] <- left[, 3] - left[, 6]
  working <- rnorm(50)
  unexplained <- function(columns) deviance(lm(working ~ 0 + left[, columns]))
  expect_equal(bend_gains(left, working, 1e-10),
               vapply(1:3, function(k) unexplained(k) - unexplained(k + c(0, 3, 6)), numeric(1)))
})
