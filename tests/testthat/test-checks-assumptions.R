test_that("false alarms on true models are near the nominal rate", {
  skip_if_simulated_elsewhere()
  alarms <- vapply(1:300, function(seed) {
    checks <- check_assumptions(paralingam(diamond_data(500, seed)))
    c(!checks$independent, !checks$non_gaussian)
  }, logical(2))
  expect_near(mean(alarms[1, ]), 0.05, 0.03)
  expect_identical(sum(alarms[2, ]), 0L)
})

test_that("a true model passes, in plain words", {
  checks <- check_assumptions(paralingam(diamond_data()))
  expect_identical(glance(checks), data.frame(non_gaussian = TRUE, independent = TRUE,
                                              gaussian_residuals = 0L, dependent_pairs = 0L))
  expect_identical(nrow(tidy(checks)), 10L)
  expect_snapshot_output(print(checks))
})

test_that("Gaussian noise is flagged", {
  withr::local_seed(1)
  x <- rnorm(1000)
  checks <- check_assumptions(paralingam(cbind(x, y = x + rnorm(1000), z = runif(1000))))
  expect_false(checks$non_gaussian)
  expect_setequal(with(checks$normality, variable[gaussian]), c("x", "y"))
  expect_snapshot_output(print(checks))
})

test_that("a strong confounder and a curved relation are flagged, for the right pair", {
  withr::local_seed(1)
  is_flagged <- function(x, y) {
    pairs <- tidy(check_assumptions(paralingam(cbind(x, y, other = runif(1000)))))
    pairs$dependent[1] && setequal(unlist(pairs[1, c("first", "second")]), c("x", "y"))
  }
  flagged <- replicate(20, {
    cause <- runif(1000, -1, 1)
    c(is_flagged(2 * cause + runif(1000, -1, 1), 2 * cause + runif(1000, -1, 1)),
      is_flagged(cause, cause^2 + runif(1000)))
  })
  expect_true(all(rowMeans(flagged) >= 0.9))
})

test_that("a failed check says which variables, and what it means", {
  X <- transform(diamond_data(), e = e + (a - 1)^2)
  expect_match(printed(check_assumptions(paralingam(X))),
               "noise: FAILS.*curved.* (a e|e a) .*not named above can be reversed too")
})

test_that("determined and discrete variables, and a lone one, can be checked", {
  X <- transform(diamond_data(), total = a + e, flag = rep(0:1, 1000))
  checks <- check_assumptions(quiet(paralingam(X)))
  expect_identical(nrow(checks$normality), 6L)
  pairs <- checks$independence
  expect_identical(is.na(pairs$p.value), pairs$first == "flag")
  lone <- check_assumptions(paralingam(X["a"]))
  expect_true(lone$independent)
  expect_snapshot_output(print(lone))
})

test_that("valid chains are seldom rejected, whatever their noise", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  claims <- claim_simulations()
  for (name in names(claims$noises)) {
    expect_lte(claims$chains_rejected(150, claims$noises[[name]], 300),
               if (name == "cubed normal") 0.15 else 0.1, label = name)
  }
  for (noise in claims$noises[c("Poisson", "Likert", "zero-inflated")]) {
    expect_lte(claims$chains_rejected(60, noise, 3000), 0.1)
  }
})

test_that("a hidden cause of half the variance is usually found", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  expect_gte(claim_simulations()$hidden_causes_found(500, runif, 1000), 0.65)
})

test_that("the strength is that of the plain definition, on every SIMD level", {
  fit <- paralingam(withr::with_seed(1, cbind(a = rlnorm(333), b = runif(333), c = rexp(333))))
  z <- apply(residuals(fit), 2, unit)
  features <- function(z) {
    waves <- cbind(cos(outer(z, c(0.5, 1.2, 2, 3))), sin(outer(z, c(0.5, 1.2, 2, 3))))
    scale(waves, scale = rep(exp(0.08 * c(0.5, 1.2, 2, 3)^2), 2))
  }
  strength <- function(first, second) {
    x <- z[, first]
    weights <- pmax(exp(-min(max(mean(x^4) - 3, 0) / (4 * sqrt(333)), 0.125) * x^2), 1e-4)
    earlier <- weights * residuals(lm(features(x) ~ x, weights = weights))
    later <- features(z[, second])
    norm(crossprod(earlier, later), "F") /
      sqrt(norm(crossprod(earlier), "F") * norm(crossprod(later), "F"))
  }
  for (level in backend_info()$simd_levels) {
    pairs <- withr::with_envvar(c(PARALINGAM_SIMD = level), tidy(check_assumptions(fit)))
    expect_equal(pairs$strength, mapply(strength, pairs$first, pairs$second, USE.NAMES = FALSE))
  }
})

test_that("exogenous variables may depend on each other", {
  X <- transform(diamond_data(), e = e + (a - 1)^2)
  checks <- check_assumptions(paralingam(X, prior = prior_knowledge(exogenous = c("a", "e"))))
  expect_true(checks$independent)
  expect_match(printed(checks), "9 pairs of residuals. 1 more could not be tested")
})

test_that("the summary, the glance and the checks find the same Gaussian residuals", {
  for (seed in 1:10) {
    fit <- paralingam(simulated(seed, 150, 12)$data)
    gaussian <- with(check_assumptions(fit)$normality, variable[gaussian])
    expect_identical(with(summary(fit)$variables, variable[gaussian]), gaussian)
    expect_identical(glance(fit)$gaussian, length(gaussian))
  }
})

test_that("the verdict on logged Sachs data, whose edges are reversed, vouches for none", {
  checks <- check_assumptions(quiet(paralingam(log(public_data("sachs_obs.csv")))))
  expect_match(printed(checks), "Do not read any edge as causal")
})
