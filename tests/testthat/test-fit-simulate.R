test_that("simulated rows have the data's moments and the noise's shape", {
  X <- diamond_data()
  rows <- simulate(paralingam(X), 50000, seed = 1)
  expect_named(rows, names(X))
  expect_near(colMeans(rows), colMeans(X), 0.05)
  expect_near(cor(rows), cor(X), 0.05)
  expect_true(all(rows$a >= 0 & rows$a <= 2))
})

test_that("an intervention changes only descendants", {
  fit <- paralingam(diamond_data())
  low <- simulate(fit, 100, seed = 1, intervene = list(b = 0))
  high <- simulate(fit, 100, seed = 1, intervene = c(b = 1))
  expect_identical(high$b, rep(1, 100))
  expect_identical(high[c("a", "c", "e")], low[c("a", "c", "e")])
  expect_equal(high$d - low$d, rep(coef(fit)["b", "d"], 100))
  expect_refusal(simulate(fit, intervene = list(1)), "argument")
  expect_refusal(simulate(fit, 10, intervene = list(b = 1:3)), "argument")
})

test_that("a seed leaves the caller's stream alone", {
  fit <- paralingam(chain_data())
  withr::local_seed(1)
  seed <- .Random.seed
  expect_identical(simulate(fit, seed = 5), simulate(fit, seed = 5))
  expect_identical(.Random.seed, seed)
})

test_that("a simulated series gives back the model, and holds an intervention", {
  fit <- var_lingam(series_data())
  again <- var_lingam(simulate(fit, 60000, seed = 1))
  for (lag in 0:1) expect_near(coef(again, lag = lag), coef(fit, lag = lag), 0.03)
  expect_equal(simulate(fit, 9, seed = 1, intervene = list(x = 2))$x, rep(2, 9))
})

test_that("fixing a two-valued variable leaves the noise of the others as it was", {
  withr::local_seed(1)
  x <- runif(800, -2, 2)
  X <- data.frame(x, first = as.double(rlogis(800) < 2 * x), second = as.double(rlogis(800) < -x))
  fit <- sparse_lingam(X, prior = prior_knowledge(tiers = list("x", "first", "second")))
  expect_identical(arcs_of(fit), c("x first", "x second"))
  plain <- simulate(fit, seed = 1)
  expect_identical(simulate(fit, seed = 1, intervene = list(first = 1))$second, plain$second)
  # With each row's own noise, a greater cause takes no event away.
  expect_true(all(simulate(fit, seed = 1, intervene = list(x = 2))$first >= plain$first))
})

test_that("the draws say which seed made them", {
  fit <- paralingam(chain_data())
  expect_identical(attr(simulate(fit, seed = 5), "seed"), structure(5, kind = as.list(RNGkind())))
  withr::local_seed(1)
  drawn <- simulate(fit, 3)
  assign(".Random.seed", attr(drawn, "seed"), globalenv())
  expect_identical(simulate(fit, 3), drawn)
})

test_that("two-valued exogenous variables keep their joint distribution beside covariates", {
  withr::local_seed(1)
  age <- runif(1500, -1, 1)
  a <- rbinom(1500, 1, plogis(2 * age))
  b <- abs(a - rbinom(1500, 1, 0.1))
  X <- data.frame(a, b, y = a + b + runif(1500), age)
  fit <- sparse_lingam(X, covariates = "age", prior = prior_knowledge(exogenous = c("a", "b")))
  expect_near(cor(simulate(fit, 20000, seed = 1)), cor(X), 0.02)
})

test_that("a two-valued variable is set by name, and to no other value", {
  X <- withr::with_seed(1, data.frame(x = runif(400), smokes = sample(c("no", "yes"), 400, TRUE)))
  fit <- sparse_lingam(X)
  set <- function(value) simulate(fit, 2, seed = 1, intervene = list(smokes = value))
  expect_identical(set(c("yes", "no")), set(c(1, 0)))
  expect_refusal(set(7), "new_level")
  expect_error(set("maybe"), class = "paralingam_error_new_level")
})

test_that("a fit takes its own draws, whatever its outcome was made from", {
  skip_if_not_installed("survival")
  X <- cohort_data(c("time", "status"))
  for (outcome in c(~ survival::Surv(time, status == 1), ~ time < 1 & status == 1)) {
    fit <- cohort_fit(X, outcome = outcome)
    drawn <- simulate(fit, 4000, seed = 1)
    expect_near(coef(update(fit, drawn))[, 4], coef(fit)[, 4], 0.1)
    expect_identical(nobs(logLik(fit, drawn)), 4000L)
  }
})

test_that("the covariates of those who stayed are not passed off as everyone's", {
  long <- withr::with_seed(1, claim_simulations()$draw_leaving_panel(runif, 400, visits = 3))
  long$dose <- withr::with_seed(2, runif(1200))
  fit <- function(stays) {
    quiet(longitudinal_lingam(long[long$time < 3 | stays, ], "id", "time", covariates = "dose"))
  }
  biased <- fit(long$dose[long$time == 2][long$id] < 0.5)
  expect_caution(simulate(biased, seed = 1), "drop_out")
  expect_silent(simulate(biased, seed = 1, intervene = list(dose = 0.5)))
  expect_silent(simulate(fit(long$id <= 200), seed = 1))
})
