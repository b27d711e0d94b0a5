test_that("the same graph has the same likelihood from any estimator, in the data's units", {
  X <- cohort_data("dead", n = 300)
  sparse <- sparse_lingam(X, covariates = ~ age + stage + arm, outcome = "dead")
  direct <- cohort_fit(X, outcome = "dead")
  expect_identical(arcs_of(direct), arcs_of(sparse))
  expect_equal(logLik(direct), logLik(sparse))
  expect_identical(c(logLik(sparse)), glance(sparse)$logLik)
  expect_equal(logLik(direct, X[1:50, ]), logLik(sparse, X[1:50, ]))

  X$b <- 1e200 * X$b
  scaled <- update(direct, X)
  expect_equal(logLik(scaled), logLik(direct) - 300 * log(1e200))
  expect_equal(logLik(scaled, X[1:50, ]),
               logLik(direct, cohort_data("dead", n = 300)[1:50, ]) - 50 * log(1e200))
})

test_that("the density of noise is proper, positive everywhere, and close to the truth", {
  withr::local_seed(1)
  grid <- seq(-20, 20, by = 0.002)
  noises <- claim_simulations()$noises
  for (noise in noises[c("uniform", "Poisson", "zero-inflated", "log-normal")]) {
    density <- noise_density(as.double(noise(30)))
    expect_near(sum(exp(density(sinh(grid))) * cosh(grid)) * 0.002, 1, 0.001)
    expect_true(is.finite(density(1e9)))
  }
  new <- rnorm(5000)
  expect_near(mean(noise_density(rnorm(2000))(new)), mean(dnorm(new, log = TRUE)), 0.01)
})

test_that("new rows are scored one by one, by a density that they did not shape", {
  fit <- paralingam(diamond_data(200))
  new <- diamond_data(50, seed = 2)
  whole <- logLik(fit, new)
  expect_equal(c(whole), c(logLik(fit, new[1, ])) + c(logLik(fit, new[-1, 5:1])))
  expect_identical(attributes(whole), list(df = 0L, nobs = 50L, class = "logLik"))
  new$e[1] <- NA
  expect_message(gappy <- logLik(fit, new), "Left out 1 row", class = "paralingam_message_omitted")
  expect_identical(gappy, logLik(fit, new[-1, ]))
  expect_refusal(logLik(fit, new[1, ]), "too_few_rows")
  expect_error(logLik(fit, new[-1]), class = "paralingam_error_missing_column")
  expect_error(logLik(fit, transform(new, e = Inf)), class = "paralingam_error_infinite_values")
})

test_that("new rows prefer the true graph, also with skewed, discrete and zero-inflated noise", {
  withr::local_seed(1)
  claims <- claim_simulations()
  for (noise in claims$noises[c("exponential", "Likert", "zero-inflated")]) {
    shares <- claims$true_chain_preferred(2, noise, 500, c("one_reversed", "one_missing"))
    expect_identical(unname(shares[1:2]), c(1, 1))
  }
})

test_that("logistic and Cox equations add the likelihoods of glm() and coxph()", {
  skip_if_not_installed("survival")
  X <- cohort_data(c("dead", "time", "status"), n = 300)
  X$dead <- c("no", "yes")[X$dead + 1]
  X$entry <- X$time / 3
  old <- X[1:200, ]
  new <- X[201:300, ]
  fit_with <- function(columns, ...) paralingam(old[c("a", "b", columns)], edges = "ols", ...)
  added <- function(fit, ...) c(logLik(fit, ...)) - c(logLik(fit_with(NULL), ...))

  fit <- fit_with("dead", outcome = "dead")
  risks <- predict(glm(dead == "yes" ~ a + b, binomial, old), new, type = "response")
  expect_equal(added(fit, new), sum(dbinom(new$dead == "yes", 1, risks, log = TRUE)))
  expect_refusal(logLik(fit, new[c("a", "b")]), "missing_column")

  for (times in c(~ survival::Surv(time, status), ~ survival::Surv(entry, time, status))) {
    fit <- fit_with(all.vars(times), outcome = times)
    cox <- survival::coxph(rlang::new_formula(times[[2]], quote(a + b)), old)
    expect_equal(added(fit), cox$loglik[2])
    new$signal <- predict(cox, new)
    held_out <- survival::coxph(rlang::new_formula(times[[2]], quote(offset(signal))), new)
    expect_equal(added(fit, new), held_out$loglik[1])
  }
})

test_that("a two-valued variable has probabilities from sparse_lingam(), and a warning otherwise", {
  X <- data.frame(smokes = rep(c(1, 1, 1, 2), 25))
  fit <- sparse_lingam(X)
  expect_equal(c(logLik(fit, X[3:4, , drop = FALSE])), log(0.75 * 0.25))
  expect_error(logLik(fit, X + 1), class = "paralingam_error_new_level")
  expect_caution(logLik(quiet(paralingam(X))), "two_valued")
})

test_that("a fit to imputations scores new rows much as one to the complete table does", {
  skip_if_not_installed("mice")
  X <- diamond_data(300)
  imputed <- withr::with_seed(1, mice::mice(transform(X, e = replace(e, 1:10, NA)), 2, maxit = 1,
                                            printFlag = FALSE))
  new <- diamond_data(100, seed = 2)
  expect_near(logLik(paralingam(imputed), new), logLik(paralingam(X), new), 2)
})

test_that("groups add up", {
  X <- trial_data(c(100, 80))
  fit <- multigroup_lingam(X, "arm")
  expect_equal(AIC(fit), AIC(fit[["placebo"]]) + AIC(fit[["drug"]]))
  expect_identical(nobs(logLik(fit)), 180L)
  expect_equal(c(logLik(fit, X)), sum(unlist(Map(logLik, fit, split(X, X$arm)))))
})

test_that("series and visits score the rows that have their past, whatever the graph", {
  X <- shuffled_panel()
  fits <- quiet(list(var_lingam(X, 2, id = "id", time = "visit", na_action = "omit"),
                     longitudinal_lingam(X, "id", "visit", covariates = "dose")))
  for (fit in fits) {
    empty <- quiet(update(fit, penalty = 1e4))
    scores <- quiet(lapply(list(fit, empty), logLik, X))
    expect_identical(vapply(scores, nobs, 1L), rep(nobs(fit), 2))
    expect_gt(scores[[1]], scores[[2]] + 50)
    expect_lt(BIC(fit), BIC(empty) - 50)
  }
})

test_that("subjects' own levels are used for their later times, and others are refused", {
  X <- cbind(series_data(600), id = rep(1:30, each = 20), time = 1:20)
  score <- function(X) {
    fit <- var_lingam(X[X$time <= 15, ], id = "id", time = "time", subject_effects = TRUE)
    expect_error(logLik(fit, transform(X, id = id + 1)), "no levels for subject \"31\"",
                 class = "paralingam_error_unknown_subject")
    logLik(fit, X[X$time >= 15, ])
  }
  plain <- score(X)
  expect_equal(score(transform(X, x = x + 3 * sin(id))), plain, tolerance = 0.01)
  # Two uniform noises of width 2.
  expect_near(c(plain) / 150, -2 * log(2) - 0.2, 0.2)
})

test_that("what has no likelihood is refused, or left out with a warning", {
  X <- diamond_data(200)
  derived <- quiet(paralingam(transform(X, copy = e)))
  expect_equal(expect_caution(logLik(derived), "determined"), logLik(paralingam(X)))
  expect_refusal(logLik(confounded_lingam(frailty_data())), "confounded")
  stored <- readRDS(test_path("fixtures", "format-2-cohort.rds"))$objects
  expect_refusal(logLik(stored$imputed), "imputations")
  expect_refusal(logLik(stored$cox, cohort_data()), "saved_without")
  expect_error(logLik(sparse_lingam(X, keep_data = FALSE), X), class = "paralingam_error_no_data")
})

test_that("heavy tails flatter the fit's own rows, which a warning says, and new rows do not", {
  X <- withr::with_seed(1, transform(data.frame(x = runif(1000, -2, 2)), y = exp(x + rnorm(1000))))
  fits <- list(quiet(sparse_lingam(X[1:500, ])), additive_lingam(X[1:500, ]))
  expect_caution(logLik(fits[[1]]), "heavy_tails")
  expect_no_warning(logLik(fits[[2]]))
  expect_gt(logLik(fits[[2]], X[-(1:500), ]), logLik(fits[[1]], X[-(1:500), ]) + 100)
})
