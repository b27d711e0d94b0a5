test_that("observed changes are Welch's, and predicted ones follow the paths", {
  X <- chain_experiment(rep(c("", "a", "a;c", "e"), c(300, 100, 100, 1)))
  fit <- quiet(sparse_lingam(X, targets = "target"))
  effects <- perturbation_effects(fit)
  expect_named(effects, c("target", "to", "observed", "std.error", "predicted", "seen"))
  expect_identical(c(table(effects$target)), c(a = 4L, `a;c` = 3L, e = 4L))
  row_of <- function(condition, name) effects[effects$target == condition & effects$to == name, ]
  test_of <- function(condition, name) t.test(X[X$target == condition, name], X[1:300, name])
  change_of <- function(...) -diff(unname(test_of(...)$estimate))
  expect_equal(unlist(row_of("a", "d")[3:4]), c(change_of("a", "d"), test_of("a", "d")$stderr),
               ignore_attr = TRUE)
  expect_equal(row_of("e", "d")$std.error, sd(X$d[1:300]) * sqrt(1 + 1 / 300))
  expect_equal(row_of("a", "d")$predicted,
               change_of("a", "a") * total_effects(fit, "a", "d")$estimate)
  # Setting c cuts d off from a.
  expect_equal(row_of("a;c", "d")$predicted, change_of("a;c", "c") * coef(fit)["c", "d"])
  expect_identical(unique(perturbation_effects(fit, to = "d")$to), "d")
  expect_text(simpleCondition(paste(capture.output(print(effects[1:4, ])), collapse = "\n")))
})

test_that("a covariate that differs between conditions is held fixed, as by lm()", {
  target <- rep(c("", "a", "b"), c(300, 100, 100))
  age <- withr::with_seed(2, rnorm(500) + 2 * (target == "a"))
  X <- data.frame(chain_experiment(target, age = age), age)
  fit <- sparse_lingam(X, targets = "target", covariates = ~ age)
  effects <- perturbation_effects(fit, to = "e")
  model <- summary(lm(e ~ target + age, X))$coefficients
  expect_equal(effects$observed, unname(model[2:3, 1]))
  expect_near(effects$std.error / model[2:3, 2], c(1, 1), 0.1)
})

test_that("rows that the fit has not seen are told from those that it has", {
  X <- chain_experiment(noise = skewed_noise)
  effects <- perturbation_effects(sparse_lingam(X[X$target != "b", ], targets = "target"),
                                  newdata = X)
  expect_identical(effects$seen, effects$target != "b")
  expect_lt(max(abs(effects$observed - effects$predicted) / effects$std.error), 3)
  expect_match(printed(effects), "2 of 2 clear changes .* had not seen.* flatters it")
  expect_length(drawn(plot(effects), "C_plot_new"), 2)

  observed <- paralingam(X[1:300, 1:5])
  expect_false(any(perturbation_effects(observed, newdata = X, targets = "target")$seen))
  expect_refusal(perturbation_effects(observed), "no_targets")
  expect_refusal(perturbation_effects(observed, newdata = X[1:300, ], targets = "target"),
                 "no_targets")
})

test_that("without controls, the reference is a condition that targets nothing, or the others", {
  X <- chain_experiment()
  expected <- perturbation_effects(sparse_lingam(X, targets = "target"))
  X$target[1:300] <- "non-targeting"
  effects <- perturbation_effects(quiet(sparse_lingam(X, targets = "target")))
  expect_equal(effects$observed, expected$observed)
  expect_match(printed(effects), 'Changes from "non-targeting"')

  X <- X[-(1:300), ]
  effects <- perturbation_effects(sparse_lingam(X, targets = "target"), to = "e")
  expect_equal(effects$observed[1], mean(X$e[1:100]) - mean(X$e[-(1:100)]))
  expect_match(printed(effects), "there are no controls")
})

test_that("predictions follow curves and scales, and a shift off target is a miss", {
  withr::local_seed(1)
  target <- rep(c("", "a"), c(800, 200))
  a <- ifelse(target == "a", rnorm(1000, 1.5, 0.3), rnorm(1000))
  X <- data.frame(a, b = exp((a^2 + runif(1000)) / 4), c = runif(1000) + (target == "a"), target)
  X$c[1:400] <- X$c[1:400] + 0.3
  fit <- quiet(additive_lingam(X, targets = "target"))
  seed <- .Random.seed
  effects <- perturbation_effects(fit)
  expect_identical(.Random.seed, seed)
  expect_lt(with(effects[1, ], abs(observed - predicted) / std.error), 2)
  expect_gt(effects$predicted[1], 0.3)
  expect_identical(effects$predicted[2], 0)
  expect_written(effects, "a -> c")
})

test_that("standard errors cover the true change", {
  skip_if_simulated_elsewhere()
  claims <- withr::with_seed(1, experiment_simulations()$perturbation_claims(10, noise = "zeros"))
  expect_near(claims[["coverage"]], 0.95, 0.04)
})
