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
