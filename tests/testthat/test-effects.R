test_that("an effect is the regression adjusted for the cause's parents", {
  X <- diamond_data()
  effect <- total_effects(paralingam(X), "b", "d", level = 0.9)
  expected <- lm(d ~ b + a, X)
  expect_equal(unlist(effect[c("estimate", "std.error", "conf.low", "conf.high")]),
               c(coef(summary(expected))["b", 1:2], confint(expected, "b", 0.9)),
               ignore_attr = TRUE)
  expect_match(printed(effect), "take the graph as given")
})

test_that("where there is no path the effect is zero, with no interval", {
  effects <- total_effects(paralingam(diamond_data()))
  expect_identical(nrow(effects), 20L)
  expect_setequal(with(effects, paste(from, to)[estimate != 0]),
                  c("a b", "a c", "a d", "b d", "c d"))
  for (column in c("std.error", "conf.low", "conf.high")) {
    expect_identical(is.na(effects[[column]]), effects$estimate == 0)
  }
})

test_that("path products are summed over more paths than could be listed", {
  fit <- paralingam(simulated(1, 400, 60)$data, edges = "ols")
  effects <- total_effects(fit, method = "path")
  expected <- solve(diag(60) - adjacency_matrix(fit))
  expect_equal(effects$estimate, expected[cbind(effects$from, effects$to)])
})

test_that("95% intervals cover about 95% of the time when the graph is right", {
  skip_if_simulated_elsewhere()
  skeleton <- igraph::make_graph(c("a", "b", "a", "c", "b", "d", "c", "d"), isolates = "e")
  prior <- as_prior_knowledge(skeleton, directed = TRUE)
  covers <- vapply(1:400, function(seed) {
    fit <- paralingam(diamond_data(100, seed), prior = prior)
    effects <- total_effects(fit, c("a", "b", "c"), "d")
    effects$conf.low < c(2.2, 2, 1) & c(2.2, 2, 1) < effects$conf.high
  }, logical(3))
  expect_near(rowMeans(covers), rep(0.95, 3), 0.03)
})

test_that("bootstrap effects are those of each replicate's own graph and rows", {
  X <- diamond_data(60)
  boot <- withr::with_seed(1, bootstrap_lingam(paralingam(X), 21))
  refits <- lapply(boot$seeds, function(seed) {
    quiet(paralingam(X[core_resample_rows(seed, 1L, 60L), ]))
  })
  for (method in c("adjusted", "path")) {
    each <- sapply(refits, function(fit) total_effects(fit, method = method)$estimate)
    effects <- total_effects(boot, method = method)
    expect_equal(effects$estimate, apply(each, 1, median))
    never <- which(rowSums(each != 0) == 0)
    expect_gt(length(never), 0)
    expect_equal(effects$std.error, replace(apply(each, 1, sd), never, NA))
    expect_equal(effects$conf.high, replace(apply(each, 1, quantile, 0.975), never, NA))
    expect_equal(effects$path_probability, rowMeans(each != 0))
  }
})

test_that("lagged effects follow the series through time", {
  fit <- var_lingam(series_data(5000))
  # x -> x is 0.5 - 1.5 * 0.3 = 0.05 a step, and y follows x by 1.5.
  for (method in c("adjusted", "path")) {
    effect <- function(from, to, lag) {
      total_effects(fit, from, to, method = method, lag = lag)$estimate
    }
    expect_near(effect("x", "y", 0), 1.5, 0.06)
    expect_near(effect(c("y", "x"), c("x", "y"), 1), c(-0.3, -0.45, 0.05, 0.075), 0.04)
    expect_identical(effect("y", "x", 0), 0)
  }
})

test_that("an effect several steps on is the product of the steps", {
  withr::local_seed(1)
  x <- c(stats::filter(runif(5000, -1, 1), c(0.6, 0.2), "recursive"))
  fit <- var_lingam(data.frame(x, y = 2 * x + runif(5000, -1, 1)), 2)
  for (method in c("adjusted", "path")) {
    effect <- function(lag) total_effects(fit, "x", "y", method = method, lag = lag)$estimate
    expect_near(vapply(1:3, effect, 1), 2 * c(0.6, 0.6^2 + 0.2, 0.6^3 + 2 * 0.6 * 0.2), 0.08)
  }
})

test_that("an empty choice of variables gives an empty table", {
  fit <- paralingam(chain_data())
  for (method in c("adjusted", "path")) {
    expect_identical(nrow(total_effects(fit, to = character(), method = method)), 0L)
    expect_identical(nrow(total_effects(fit, from = character(), method = method)), 0L)
  }
})

test_that("effects are those of `lm()`, whether few or all are asked for", {
  X <- simulated(1, 500, 60)$data
  fit <- paralingam(X)
  all_pairs <- total_effects(fit)
  known <- all_pairs[!is.na(all_pairs$std.error), ]
  for (k in round(seq(1, nrow(known), length.out = 8))) {
    predictors <- c(known$from[k], names(which(adjacency_matrix(fit)[, known$from[k]] != 0)))
    expected <- coef(summary(lm(X[, known$to[k]] ~ X[, predictors])))[2, 1:2]
    for (effect in list(known[k, ], total_effects(fit, known$from[k], known$to[k]))) {
      expect_equal(c(effect$estimate, effect$std.error), unname(expected), tolerance = 1e-10)
    }
  }
})

test_that("replicates are summarised without those that lack the effect", {
  effects <- withr::with_seed(1, matrix(rnorm(44) * rbinom(44, 1, 0.7), 4))
  effects[2, 1:3] <- NA
  effects[3, -1] <- NA
  effects[4, ] <- NA
  probabilities <- c(0.5, 0.025, 0.975, 1)
  summary <- core_summarize_effects(split(1e200 * effects, col(effects)), rep(1e200, 4),
                                    probabilities)
  expect_identical(summary$size, c(11L, 8L, 1L, 0L))
  expect_equal(summary$deviation[1:3] / 1e200, apply(effects[1:3, ], 1, sd, na.rm = TRUE))
  expect_equal(t(summary$quantiles[1:3, ]) / 1e200,
               apply(effects[1:3, ], 1, quantile, probabilities, na.rm = TRUE, names = FALSE))
})
