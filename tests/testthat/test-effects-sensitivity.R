# Age and `u` confound `x` and `y`, and `m` lies between them.
confounded_chain <- function(n = 600) {
  X <- data.frame(age = runif(n, 40, 70), u = rexp(n))
  X$x <- 0.03 * X$age + X$u + rexp(n)
  X$m <- 0.7 * X$x + rexp(n)
  X$y <- 0.6 * X$m - 0.8 * X$u + 0.02 * X$age + rexp(n)
  X
}

published_robustness <- function(model, term) {
  f <- abs(coef(summary(model))[term, "t value"]) / sqrt(model$df.residual)
  (sqrt(f^4 + 4 * f^2) - f^2) / 2
}

published_e_value <- function(ratio) ratio + sqrt(ratio * (ratio - 1))

test_that("the formulas give the published figures", {
  # Cinelli and Hazlett's Darfur example, and VanderWeele and Ding's on breastfeeding.
  expect_near(robustness_value(4.18445 / sqrt(783)), 0.13878, 5e-6)
  expect_near(e_value(c(3.9, 1 / 3.9)), c(7.263034, 7.263034), 1e-6)
  expect_identical(robustness_value(c(0, Inf, -Inf)), c(0, 1, 1))
  expect_identical(e_value(c(1, 0, Inf)), c(1, Inf, Inf))
})

test_that("a robustness value is that of the adjusted regression", {
  withr::local_seed(1)
  X <- confounded_chain()
  fit <- paralingam(X, covariates = ~age)
  found <- confounding_sensitivity(fit, c("age", "x"), "y")
  expect_named(found, c("from", "to", "estimate", "robustness", "e.value"))
  expect_equal(found$estimate, total_effects(fit, c("age", "x"), "y")$estimate)
  expect_equal(found$robustness, c(published_robustness(lm(y ~ age, X), "age"),
                                   published_robustness(lm(y ~ x + u + age, X), "x")))
  expect_identical(found$e.value, c(NA_real_, NA_real_))
  expect_match(printed(found), "share of the residual variance")
  expect_identical(unlist(confounding_sensitivity(fit, "y", "x")[3:4], use.names = FALSE), c(0, 0))
  expect_equal(confounding_sensitivity(fit)[1:3], total_effects(fit)[1:3], ignore_attr = TRUE)
  expect_identical(nrow(confounding_sensitivity(fit, character())), 0L)
  boot <- bootstrap_lingam(fit, 3, cluster = rep(1:60, 10))
  expect_identical(confounding_sensitivity(boot, c("age", "x"), "y"), found)
})

test_that("a cause with just the robustness value brings the estimate to 0", {
  withr::local_seed(1)
  X <- confounded_chain()
  share <- confounding_sensitivity(paralingam(X, covariates = ~age), "x", "y")$robustness
  left <- function(formula) c(scale(resid(lm(formula, X))))
  X$noise <- rnorm(nrow(X))
  slope_beside <- function(share) {
    X$hidden <- sqrt(share) * left(x ~ u + age) + sqrt(1 - share) *
      (sqrt(share) * left(y ~ x + u + age) + sqrt(1 - share) * left(noise ~ y + x + u + age))
    expect_equal(cor(left(x ~ u + age), resid(lm(hidden ~ u + age, X)))^2, share)
    expect_equal(cor(left(y ~ x + u + age), resid(lm(hidden ~ x + u + age, X)))^2, share)
    coef(lm(y ~ x + u + age + hidden, X))[["x"]]
  }
  expect_near(slope_beside(share), 0, 1e-10)
  expect_gt(slope_beside(0.9 * share), 0.02)
})

test_that("an effect that is all confounding gets the strength of its hidden cause", {
  withr::local_seed(1)
  n <- 1e5
  for (share in c(0.1, 0.4)) {
    hidden <- rexp(n)
    X <- data.frame(x = sqrt(share / (1 - share)) * hidden + rexp(n),
                    y = sqrt(share) / (1 - share) * hidden + rexp(n))
    fit <- paralingam(X, prior = prior_knowledge(exogenous = "x"))
    expect_near(confounding_sensitivity(fit, "x", "y")$robustness, share, 0.01)
  }
  # It is four times as common among the exposed, and makes the event four times as likely.
  X <- data.frame(exposed = rep(0:1, n / 2), a = runif(n), b = runif(n))
  hidden <- runif(n) < ifelse(X$exposed == 1, 1, 1 / 4)
  X$event <- runif(n) < 0.015 * 4^hidden
  fit <- paralingam(X, covariates = ~exposed, outcome = "event")
  expect_near(confounding_sensitivity(fit, "exposed", "event")$e.value, 4, 0.4)
})

test_that("an odds ratio is converted if neither value of the outcome is rare", {
  withr::local_seed(1)
  X <- confounded_chain(1500)[c("u", "x")]
  for (case in list(c(-5, 1), c(-2, 0.5), c(1.5, 1))) {
    X$event <- rlogis(1500) < case[1] + 0.6 * X$x
    expect_identical(min(mean(X$event), mean(!X$event)) < 0.15, case[2] == 1)
    found <- confounding_sensitivity(paralingam(X, outcome = "event"), "x", "event")
    ratio <- exp(coef(glm(event ~ x + u, binomial, X))[["x"]])
    expect_equal(found$e.value, published_e_value(ratio^case[2]), tolerance = 1e-6)
    expect_identical(as.list(found[c("robustness", "scale")]),
                     list(robustness = NA_real_, scale = "log odds"))
  }
})

test_that("a hazard ratio is converted by the share of subjects with the event, not of rows", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  X <- confounded_chain(1000)[c("u", "x")]
  death <- rexp(1000, exp(1.5 - 0.5 * X$x))
  sensitivity <- function(X, outcome) {
    confounding_sensitivity(quiet(paralingam(X, outcome = outcome)), "x", "death")
  }
  common <- function(ratio) published_e_value((1 - 0.5^sqrt(ratio)) / (1 - 0.5^sqrt(1 / ratio)))
  for (share in c(0.12, 0.25)) {
    end <- quantile(death, share)
    X$death <- survival::Surv(pmin(death, end), death < end)
    ratio <- exp(-coef(survival::coxph(death ~ x + u, X))[["x"]])
    expect_equal(sensitivity(X, "death")$e.value,
                 if (share < 0.15) published_e_value(ratio) else common(ratio), tolerance = 1e-6)
  }
  time <- pmin(death, end)
  halves <- rbind(X[1:2], X[1:2])
  halves$death <- survival::Surv(c(0 * time, time / 2), c(time / 2, time),
                                 c(logical(1000), death < end))
  expect_equal(sensitivity(halves, "death")$e.value, common(ratio), tolerance = 1e-6)
})

test_that("a separated outcome has no E-value", {
  withr::local_seed(1)
  X <- data.frame(a = runif(300), b = runif(300), rare = rep(0:1, c(290, 10)))
  X$event <- runif(300) < 0.4 & X$rare == 0
  fit <- quiet(paralingam(X, covariates = ~rare, outcome = "event"))
  found <- expect_caution(confounding_sensitivity(fit, c("rare", "a"), "event"), "separation")
  expect_identical(found$e.value, c(NA, 1))
})

test_that("each group has its own figures", {
  withr::local_seed(1)
  tables <- list(small = confounded_chain(400)[-1], large = confounded_chain(900)[-1])
  found <- confounding_sensitivity(multigroup_lingam(tables), "x", "y")
  expect_identical(found$group, names(tables))
  expect_equal(found$robustness, unname(vapply(tables, function(X) {
    published_robustness(lm(y ~ x + u, X), "x")
  }, numeric(1))))
})

test_that("missing values that were imputed leave the robustness value about as it was", {
  skip_if_not_installed("mice")
  withr::local_seed(1)
  X <- confounded_chain(2000)[-1]
  whole <- published_robustness(lm(y ~ x + u, X), "x")
  X$y[1:800] <- NA
  fit <- quiet(paralingam(mice::mice(X, 5, maxit = 1, printFlag = FALSE)))
  found <- confounding_sensitivity(fit, "x", "y")
  expect_equal(found$estimate, total_effects(fit, "x", "y")$estimate)
  expect_near(found$robustness, whole, 0.03)
})

test_that("an additive fit is regressed on its scales, and its adjusters keep their curves", {
  withr::local_seed(1)
  n <- 1500
  X <- data.frame(u = runif(n, -2, 2))
  noise <- runif(n, -1, 1)
  X$x <- exp(X$u^2 / 2 + noise)
  X$y <- 0.8 * log(X$x) - X$u^2 + runif(n, -1, 1)
  X$event <- rlogis(n) < log(X$x) - X$u^2 / 2
  fit <- additive_lingam(X, outcome = "event")
  found <- confounding_sensitivity(fit, "x", c("y", "event"))
  expect_identical(found$scale, c("linear per log", "log odds per log"))
  expect_near(found$estimate, c(0.8, 1), 0.15)
  expect_near(found$robustness[1], published_robustness(lm(y ~ log(x) + I(u^2), X), "log(x)"), 0.01)
  expect_equal(found$e.value[2], published_e_value(exp(found$estimate[2] / 2)))
  bent <- expect_caution(confounding_sensitivity(fit, "u", "y"), "logistic_path")
  expect_identical(c(bent$estimate, bent$robustness), c(NA_real_, NA_real_))
})

test_that("an additive fit of lines agrees with a linear one", {
  withr::local_seed(1)
  X <- confounded_chain()
  fit <- additive_lingam(X, covariates = ~age, curves = FALSE, scales = FALSE)
  expect_equal(confounding_sensitivity(fit, c("age", "x"), "y"),
               confounding_sensitivity(paralingam(X, covariates = ~age), c("age", "x"), "y"))
})

test_that("an effect that a pair leaves unknown has no figures", {
  withr::local_seed(1)
  hidden <- runif(2000, -2, 2)
  X <- data.frame(x = hidden + runif(2000, -1, 1), y = hidden + runif(2000, -1, 1))
  fit <- quiet(confounded_lingam(X))
  found <- expect_caution(confounding_sensitivity(fit, "x", "y"), "unidentified_effect")
  expect_identical(c(found$estimate, found$robustness), c(NA_real_, NA_real_))
})

test_that("a series has a row for each lag, and a panel is refused", {
  withr::local_seed(1)
  X <- data.frame(x = runif(601, -1, 1))
  X$y <- 0.5 * c(0, X$x[-601]) + runif(601, -1, 1)
  fit <- var_lingam(X, lags = 1)
  found <- confounding_sensitivity(fit, "x", "y")
  expect_identical(found$lag, 0:1)
  expect_equal(found$estimate[2], total_effects(fit, "x", "y", lag = 1)$estimate)
  expect_equal(found$robustness, c(0, published_robustness(lm(X$y[-(1:2)] ~ X$x[2:600]), 2)))
  panel <- quiet(var_lingam(X[-1, ], lags = 1, id = rep(1:20, each = 30), subject_effects = TRUE))
  expect_refusal(confounding_sensitivity(panel), "subject_effects")
})

test_that("wrong input is refused", {
  withr::local_seed(1)
  X <- confounded_chain(100)
  fit <- paralingam(X)
  expect_refusal(confounding_sensitivity(total_effects(fit)), "argument")
  expect_refusal(confounding_sensitivity(fit, "agee"), "unknown_variable")
  expect_refusal(confounding_sensitivity(paralingam(X, keep_data = FALSE)), "no_data")
})

test_that("each competing cause has its own share of events, and strata are kept", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  n <- 1500
  X <- data.frame(x = rexp(n), other = runif(n), site = sample(c("a", "b"), n, TRUE))
  times <- cbind(1, rexp(n, exp(0.5 * X$x - 1 + (X$site == "a"))), rexp(n, exp(0.7 * X$x - 3.3)))
  X$time <- apply(times, 1, min)
  X$status <- factor(max.col(-times), labels = c("censored", "death", "transplant"))
  fit <- paralingam(X, covariates = ~ strata(site), outcome = ~ survival::Surv(time, status))
  strata <- survival::strata
  ratios <- vapply(c("death", "transplant"), function(cause) {
    exp(coef(survival::coxph(survival::Surv(time, status == cause) ~ x + strata(site), X)))
  }, numeric(1), USE.NAMES = FALSE)
  ratios[1] <- (1 - 0.5^sqrt(ratios[1])) / (1 - 0.5^sqrt(1 / ratios[1]))
  expect_equal(confounding_sensitivity(fit, "x", c("death", "transplant"))$e.value,
               published_e_value(ratios), tolerance = 1e-6)
  absorbed <- expect_caution(confounding_sensitivity(fit, "site", "death"), "absorbed_effect")
  expect_identical(absorbed$e.value, NA_real_)
})

test_that("the effect of an intervention has the E-value of its risk ratio", {
  withr::local_seed(1)
  X <- confounded_chain()
  X$event <- rlogis(600) < X$m - 4
  fit <- paralingam(X, covariates = ~age, outcome = "event")
  effects_on <- function(to, ...) {
    intervention_effects(fit, list(x = c(3.5, 4, 4.5)), to, versus = list(x = 4), ...)
  }
  ratios <- effects_on("event", scale = "ratio")$estimate
  expected <- published_e_value(c(1 / ratios[1], 1, ratios[3]))
  found <- confounding_sensitivity(effects_on("event"))
  expect_equal(found$e.value, expected)
  expect_identical(as.list(found[c("from", "x")]), list(from = rep("x", 3), x = c(3.5, 4, 4.5)))
  parts <- confounding_sensitivity(subset(effects_on("event", through = "m"), x > 4))
  expect_equal(parts$e.value, c(expected[3], NA, NA))

  both <- effects_on(c("event", "y"))
  expect_equal(confounding_sensitivity(both, "x", "event")$e.value, expected)
  expect_identical(is.na(expect_caution(confounding_sensitivity(both), "no_risk_ratio")$e.value),
                   both$to == "y")
  expect_refusal(confounding_sensitivity(both, to = "y"), "no_risk_ratio")
  expect_refusal(confounding_sensitivity(both, "m"), "unknown_variable")
  expect_refusal(confounding_sensitivity(both[c("to", "estimate")]), "missing_column")
})

test_that("a path through two values is NA, and the advice gives its E-value", {
  withr::local_seed(1)
  X <- data.frame(x = runif(800, -2, 2))
  X$flag <- as.double(rlogis(800) < 1.5 * X$x)
  X$y <- X$flag + runif(800)
  for (fit in list(sparse_lingam(X), additive_lingam(X))) {
    expect_warning(found <- confounding_sensitivity(fit, c("x", "flag"), "y"),
                   class = "paralingam_warning_logistic_path")
    expect_equal(found$robustness, c(NA, published_robustness(lm(y ~ flag + x, X), "flag")))
    effect <- intervention_effects(fit, list(x = 1), "flag", versus = list(x = 0))
    expect_near(confounding_sensitivity(effect)$e.value, published_e_value(2 * plogis(1.5)), 0.3)
  }
})

test_that("visits have a row for each pair of them", {
  withr::local_seed(1)
  first <- data.frame(id = 1:500, visit = 1, x = runif(500), y = runif(500))
  second <- data.frame(id = 1:500, visit = 2, x = runif(500), y = first$x + runif(500))
  fit <- longitudinal_lingam(rbind(first, second), id = "id", visit = "visit")
  found <- confounding_sensitivity(fit, "x", "y")
  expect_equal(found[1:5], total_effects(fit, "x", "y")[1:5], ignore_attr = TRUE)
  expect_equal(found$robustness[found$lag == 1], published_robustness(lm(second$y ~ first$x), 2))
})
