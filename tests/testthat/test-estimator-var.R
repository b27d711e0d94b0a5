test_that("same-time and lagged effects are recovered", {
  fit <- var_lingam(series_data())
  expect_identical(with(tidy(fit), sort(paste(from, to, lag))), c("x x 1", "x y 0", "y x 1"))
  expect_near(c(coef(fit)), c(0, 1.5, 0, 0), 0.06)
  expect_near(c(coef(fit, lag = 1)), c(0, 0, -0.3, 0.5), 0.06)
  expect_equal(igraph::ecount(fit), 1)
  expect_identical(nobs(fit), 1499L)
  expect_true(check_assumptions(fit)$independent)
  expect_snapshot_output(print(fit))
})

test_that("the order is that of the autoregression's residuals", {
  X <- scale(simulated(1, 300, 6)$data, scale = FALSE)
  X[-1, ] <- X[-1, ] + 0.5 * X[-300, 6:1]
  X <- scale(X, scale = FALSE)
  innovations <- residuals(lm(X[-1, ] ~ 0 + X[-300, ]))
  expect_identical(causal_order(var_lingam(X)), reference_order(innovations))
})

test_that("a series' units do not change its graph", {
  X <- series_data()
  scaled <- var_lingam(transform(X, x = 1e-170 * x, y = 1e9 + y))
  expect_equal(tidy(scaled)[-4], tidy(var_lingam(X))[-4], tolerance = 1e-6)
})

test_that("BIC finds the number of lags", {
  withr::local_seed(1)
  X <- replicate(3, c(stats::filter(runif(1500), c(0.2, 0, 0.5), "recursive")))[-(1:100), ]
  expect_same_fit(var_lingam(X, "bic"), var_lingam(X, 3))
  expect_identical(max(tidy(var_lingam(series_data(), "bic"))$lag), 1L)
})

test_that("a prior binds the same-time graph", {
  fit <- var_lingam(series_data(), prior = prior_knowledge(exogenous = "y"))
  expect_identical(causal_order(fit), c("y", "x"))
  expect_true(any(tidy(fit)$to == "y" & tidy(fit)$lag == 1))
})

test_that("a random walk gets a warning", {
  X <- withr::with_seed(1, replicate(2, cumsum(runif(500, -1, 1))))
  fit <- expect_caution(var_lingam(X), "not_stationary")
  expect_match(printed(fit), "do not look stationary")
})

test_that("series that cannot be fitted are refused", {
  X <- series_data()
  expect_refusal(var_lingam(X[1:9, ], lags = 3), "too_few_rows")
  expect_refusal(var_lingam(X, lags = 0), "argument")
  expect_refusal(var_lingam(X, lags = "aic"), "argument")
  expect_refusal(var_lingam(cbind(X[-1, ], before = X$x[-1500])), "no_innovation")
})

test_that("the bootstrap of a series keeps its lagged effects, which resampled rows would lose", {
  fit <- var_lingam(series_data(600))
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 30))
  edges <- tidy(boot)[tidy(boot)$original != 0, ]
  expect_identical(edges$probability, rep(1, 3))
  expect_true(with(edges, all(conf.low < original & original < conf.high)))
  expect_near(total_effects(boot, "y", "y", lag = 1)$estimate, -0.45, 0.1)
})

test_that("a prior's lagged arcs bind at their own lag alone, in the bootstrap too", {
  X <- series_data()
  edges <- tidy(var_lingam(X, 2))
  prior <- prior_knowledge(blacklist = edges[edges$from == "y" & edges$lag == 1, ],
                           whitelist = cbind(from = "x", to = "y", lag = 2))
  fit <- expect_silent(var_lingam(X, 2, prior = prior))
  arcs <- function(x) with(tidy(x), paste(from, to, lag))
  for (x in list(fit, withr::with_seed(1, bootstrap_lingam(fit, 5)))) {
    expect_identical(c("y x 1", "x y 2", "x y 0") %in% arcs(x), c(FALSE, TRUE, TRUE))
  }
  ban <- prior_knowledge(blacklist = data.frame(from = "x", to = "y", lag = 1:2))
  expect_same_fit(var_lingam(X, prior = ban), var_lingam(X), tolerance = 1e-9)
  expect_refusal(var_lingam(X, prior = prior), "prior_lag")
  expect_refusal(paralingam(X, prior = prior), "prior_lag")
})

test_that("the number of lags has the least BIC of plain regressions on the same rows", {
  for (seed in 1:10) {
    X <- withr::with_seed(seed, replicate(2, c(stats::filter(runif(150, -1, 1), c(0.3, 0.2, 0.2),
                                                             "recursive"))))
    design <- embed(scale(X), 5)
    criteria <- vapply(1:4, function(lags) {
      left <- lm.fit(design[, 2 + seq_len(2 * lags)], design[, 1:2])$residuals
      log(det(crossprod(left))) + log(146) / 146 * lags * 4
    }, numeric(1))
    expect_same_fit(var_lingam(X, "bic", max_lags = 4), var_lingam(X, which.min(criteria)))
  }
})
