# Sex and arm are correlated, and the effect of arm is -0.5.
arm_data <- function(n = 2000) {
  withr::local_seed(1)
  sex <- rbinom(n, 1, 0.5)
  arm <- rbinom(n, 1, 0.2 + 0.6 * sex)
  data.frame(sex, arm, y = 2 * sex - 0.5 * arm + runif(n))
}

arm_priors <- list(
  exogenous = prior_knowledge(exogenous = c("sex", "arm")),
  blacklist = prior_knowledge(blacklist = cbind(c("arm", "y", "sex", "y"),
                                                c("sex", "sex", "arm", "arm")))
)

expect_regression <- function(effect, regression) {
  expect_equal(c(effect$estimate, effect$std.error), coef(summary(regression))[effect$from, 1:2],
               ignore_attr = TRUE)
}

test_that("an effect adjusts for a cause that the prior keeps apart, in either order", {
  X <- arm_data()
  for (prior in arm_priors) {
    fit <- expect_silent(paralingam(X, prior = prior))
    boot <- withr::with_seed(1, bootstrap_lingam(fit, 20))
    for (cause in c("sex", "arm")) {
      expect_regression(total_effects(fit, cause, "y"), lm(y ~ sex + arm, X))
    }
    for (method in c("adjusted", "path")) {
      expect_near(total_effects(boot, c("sex", "arm"), "y", method = method)$estimate, c(2, -0.5),
                  0.05)
    }
    groups <- multigroup_lingam(X, rep(1:2, 1000), prior = prior)
    expect_near(total_effects(groups, "arm", "y")$estimate, c(-0.5, -0.5), 0.07)
    expect_near(total_effects(var_lingam(X, prior = prior), "arm", "y")$estimate, -0.5, 0.05)
  }
})

test_that("those effects are unbiased and their intervals cover, with skewed or discrete noise", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  claims <- claim_simulations()
  for (noise in claims$noises[c("Poisson", "zero-inflated")]) {
    for (prior in arm_priors) {
      result <- claims$arm_effects(100, noise, 500, prior)
      expect_lt(abs(result[["bias"]]), 0.02)
      expect_gte(result[["coverage"]], 0.89)
    }
  }
})

test_that("a ban on one direction does not hide a confounder, and a descendant is left alone", {
  withr::local_seed(1)
  z <- runif(3000)
  x <- z + runif(3000)
  X <- data.frame(z, x, y = 2 * z - 0.5 * x + runif(3000), other = runif(3000))
  fit <- quiet(paralingam(X, prior = prior_knowledge(blacklist = rbind(c("z", "x"),
                                                                       c("other", "x")))))
  expect_regression(total_effects(fit, "x", "y"), lm(y ~ x + z, X))

  fit <- quiet(paralingam(X, prior = prior_knowledge(blacklist = c("z", "y"))))
  expect_regression(total_effects(fit, "z", "y"), lm(y ~ z, X))
})

test_that("adjusting for a linked variable opens no path through its parents", {
  withr::local_seed(1)
  hidden <- runif(5000)
  w <- runif(5000)
  x <- hidden + runif(5000)
  X <- data.frame(w, x, z = 2 * hidden + 2 * w + runif(5000), y = x + 3 * w + runif(5000))
  graph <- igraph::make_graph(c("w", "z", "w", "y", "x", "y"))
  fit <- paralingam(X, prior = as_prior_knowledge(graph, directed = TRUE))
  expect_regression(total_effects(fit, "x", "y"), lm(y ~ x + z + w, X))
})

test_that("a lagged confounder that the prior bans is adjusted for", {
  withr::local_seed(1)
  z <- runif(3001)
  x <- z[-3001] + runif(3000)
  X <- data.frame(z = z[-1], x, y = 2 * z[-3001] - 0.5 * x + runif(3000))
  ban <- prior_knowledge(list("x", "y"), blacklist = data.frame(from = "z", to = "x", lag = 1))
  expect_near(total_effects(var_lingam(X, prior = ban), "x", "y")$estimate, -0.5, 0.06)
})

test_that("simulation keeps the joint distribution of exogenous variables", {
  stage <- withr::with_seed(1, sample(3, 900, TRUE))
  X <- data.frame(two = stage == 2, three = stage == 3, y = stage + chain_data(900)[, "x"])
  fit <- paralingam(X, prior = prior_knowledge(exogenous = c("two", "three")))
  rows <- simulate(fit, 20000, seed = 1)
  expect_setequal(paste(rows$two, rows$three), c("0 0", "1 0", "0 1"))
  expect_near(sd(rows$y), sd(X$y), 0.02)
  expect_identical(simulate(fit, 20000, seed = 1, intervene = list(two = 1))$three, rows$three)

  fit <- paralingam(arm_data(), prior = arm_priors$blacklist)
  expect_near(cor(simulate(fit, 20000, seed = 1)), cor(arm_data()), 0.03)
})

test_that("converters that cannot hold a dependence say so, and only if there is one", {
  fit <- paralingam(arm_data(), prior = arm_priors$exogenous)
  expect_caution(as_amat(fit), "dependence_lost")
  expect_warning(as_amat(paralingam(arm_data(), prior = arm_priors$exogenous, keep_data = FALSE)),
                 class = "paralingam_warning_dependence_lost")
  expect_silent(as_amat(paralingam(diamond_data(), prior = prior_knowledge(NULL, c("a", "e")))))
  skip_if_not_installed("pcalg")
  expect_warning(as_gauss_pardag(fit), class = "paralingam_warning_dependence_lost")
})

test_that("bnlearn's converters warn of a dependence, and dagitty's keeps it", {
  skip_if_not_installed("bnlearn")
  skip_if_not_installed("dagitty")
  fit <- paralingam(arm_data(), prior = arm_priors$exogenous)
  expect_warning(as_bn_fit(fit), class = "paralingam_warning_dependence_lost")
  expect_warning(as_bn_strength(withr::with_seed(1, bootstrap_lingam(fit, 5))),
                 class = "paralingam_warning_dependence_lost")
  expect_identical(unlist(dagitty::adjustmentSets(as_dagitty(fit), "arm", "y"), use.names = FALSE),
                   "sex")
})

test_that("lavaan's model reproduces the covariance of exogenous variables", {
  skip_if_not_installed("lavaan")
  X <- arm_data()
  model <- lavaan::sem(as_lavaan(paralingam(X, prior = arm_priors$exogenous)), X)
  expect_near(lavaan::fitted(model)$cov[names(X), names(X)], cov(X), 0.002)
})
