survival_fit <- function(X = cohort_data(c("time", "status")), ...) {
  skip_if_not_installed("survival")
  cohort_fit(X, outcome = ~ survival::Surv(time, status), ...)
}

test_that("a two-valued outcome is a last vertex with the equation of glm()", {
  X <- cohort_data("dead")
  fit <- expect_silent(cohort_fit(X, outcome = "dead"))
  expect_identical(causal_order(fit), c(causal_order(cohort_fit()), "dead"))
  expect_identical(arcs_of(fit), c("a b", "b c", "b dead"))
  direct <- glm(dead ~ age + stage + arm + b, binomial, X)
  edge <- subset(tidy(fit, conf.int = TRUE), to == "dead")
  expect_identical(edge$scale, "log odds")
  expect_coefficients(edge, direct, "b")
  expect_coefficients(subset(covariate_effects(fit), to == "dead"), direct, 2:5)
  expect_coefficients(total_effects(fit, "a", "dead"), update(direct, ~ . - b + a), "a")
  expect_coefficients(total_effects(fit, "arm", "dead"), update(direct, ~ . - b), "armdrug")
  new <- cohort_data(n = 5, seed = 2)
  expect_equal(predict(fit, new)[, "dead"], predict(direct, new, "response"), ignore_attr = TRUE)
  expect_near(mean(simulate(fit, 5000, seed = 1)$dead), mean(X$dead), 0.03)
})

test_that("a survival outcome has the equation of coxph(), with ties and with late entry", {
  X <- transform(cohort_data(c("time", "status")), time = ceiling(20 * time))
  fit <- expect_silent(survival_fit(X))
  name <- "Surv(time, status)"
  expect_identical(causal_order(fit)[4], name)
  direct <- survival::coxph(survival::Surv(time, status) ~ age + stage + arm + b, X)
  edge <- subset(tidy(fit, conf.int = TRUE), to == name)
  expect_identical(edge$scale, "log hazard")
  expect_coefficients(edge, direct, "b")
  expect_coefficients(subset(covariate_effects(fit), to == name), direct, 1:4)
  expect_coefficients(total_effects(fit, "a", name), update(direct, ~ . - b + a), "a")
  new <- cohort_data(n = 5, seed = 2)
  expect_equal(predict(fit, new)[, name], predict(direct, new, "risk"), ignore_attr = TRUE)
  expect_equal(residuals(fit)[, name], residuals(direct), ignore_attr = TRUE)

  X$entry <- floor(X$time * withr::with_seed(1, runif(500, 0, 0.5)))
  late <- cohort_fit(X, outcome = ~ survival::Surv(entry, time, status))
  expect_coefficients(subset(tidy(late, conf.int = TRUE), scale == "log hazard"),
                      update(direct, survival::Surv(entry, time, status) ~ .), "b")
})

test_that("an outcome gives the same weights however its event is written", {
  X <- cohort_data("dead")
  weights <- function(dead, outcome = "dead") {
    tidy(cohort_fit(replace(X, "dead", list(dead)), outcome = outcome))$estimate
  }
  for (dead in list(X$dead == 1, X$dead + 1, c("no", "yes")[X$dead + 1],
                    factor(X$dead, 0:1, c("well", "ill")))) {
    expect_equal(weights(dead), weights(X$dead))
  }
  expect_equal(weights(ifelse(X$dead == 1, 2, 0:1), ~ dead == 2), weights(X$dead))
})

test_that("an outcome needs no covariates, and follows a prior", {
  X <- transform(as.data.frame(chain_data()), ill = withr::with_seed(2, runif(1000) < x))
  fit <- paralingam(X, outcome = "ill")
  expect_identical(arcs_of(fit), c("x ill", "x y", "y z"))
  prior <- prior_knowledge(blacklist = c("x", "ill"), whitelist = c("z", "ill"))
  arcs <- arcs_of(quiet(paralingam(X, outcome = "ill", prior = prior)))
  expect_identical(c("x ill", "z ill") %in% arcs, c(FALSE, TRUE))
  expect_refusal(paralingam(X, outcome = "ill", prior = prior_knowledge(whitelist = c("ill", "x"))),
                 "prior_conflict")
})

test_that("a fit with an outcome can be resampled, checked, drawn and simulated", {
  fit <- survival_fit()
  name <- causal_order(fit)[4]
  effect <- total_effects(withr::with_seed(1, bootstrap_lingam(fit, 20)), "b", name)
  expect_true(effect$conf.low < 0.5 && 0.5 < effect$conf.high)
  expect_identical(effect$scale, "log hazard")
  expect_true(check_assumptions(fit)$independent)
  expect_match(drawn_text(plot(fit))$label, "Surv", all = FALSE)
  expect_match(printed(fit), "log hazard ratios")
  drawn <- simulate(fit, 3000, seed = 1)
  refitted <- survival::coxph(drawn[[name]] ~ b + age + stage + arm, drawn)
  expect_near(coef(refitted)[["b"]], coef(fit)["b", name], 0.06)
})

test_that("separation and too few events get warnings", {
  X <- cohort_data("dead")
  rare <- transform(X, stage = replace(as.character(stage), which(dead == 0)[1:20], "IV"))
  expect_caution(cohort_fit(rare, outcome = "dead"), "separation")
  few <- transform(X, dead = seq_len(500) <= 15)
  expect_caution(cohort_fit(few, outcome = "dead"), "few_events")
})

test_that("an outcome that cannot be fitted is refused with the cause", {
  X <- cohort_data(c("time", "status"))
  expect_refusal(cohort_fit(X, outcome = "time"), "outcome")
  expect_refusal(survival_fit(transform(X, status = status + (seq_len(500) %% 3 == 0))), "outcome")
  expect_refusal(survival_fit(transform(X, status = 0)), "no_events")
  expect_refusal(survival_fit(transform(X, time = replace(time, 1, NA))), "missing_values")
  expect_refusal(cohort_fit(X, outcome = "arm"), "covariates")
  expect_refusal(as_lavaan(survival_fit()), "logistic")
})

test_that("draws of tied times have the risks of survfit()", {
  skip_if_not_installed("survival")
  X <- with(survival::veteran,
            data.frame(karno, death = survival::Surv(ceiling(time / 91), status)))
  drawn <- simulate(paralingam(X, outcome = "death"), 4e4, seed = 1, intervene = list(karno = 50))
  curve <- survival::survfit(survival::coxph(death ~ karno, X), data.frame(karno = 50))
  expect_near(vapply(1:3, function(time) mean(drawn$death[, 1] > time), 0), curve$surv[1:3],
              0.01)
})

test_that("the total effect along a lone edge is its weight, whatever else causes the outcome", {
  withr::local_seed(1)
  X <- data.frame(x = runif(1000, -2, 2), z = runif(1000, -2, 2))
  fit <- paralingam(transform(X, dead = rlogis(1000) < x + 2 * z), outcome = "dead")
  expect_equal(total_effects(fit, "x", "dead")$estimate, coef(fit)["x", "dead"])
})

test_that("the outcome's own time is refused as a cause, in any units", {
  skip_if_not_installed("survival")
  X <- with(survival::lung, data.frame(age, death = survival::Surv(time, status)))
  time <- survival::lung$time
  expect_refusal(paralingam(cbind(X, futime = time), outcome = "death"), "outcome_determined")
  for (covariates in list(NULL, "years")) {
    expect_error(paralingam(cbind(X, years = round(log(time / 365), 1)), outcome = "death",
                            covariates = covariates), class = "paralingam_error_outcome_determined")
  }
})

test_that("a sink that causes the outcome is warned of, and `last` lets it", {
  X <- cohort_data("dead", n = 1500)[c("a", "b", "dead")]
  fit <- function(...) paralingam(X, outcome = "dead", prior = prior_knowledge(...))
  expect_identical(arcs_of(expect_caution(fit(sinks = "b"), "barred_cause")), c("a b", "a dead"))
  last <- expect_silent(fit(last = "b"))
  expect_identical(arcs_of(last), c("a b", "b dead"))
  expect_same_fit(update(last), last)
  expect_identical(check_edges(fit(last = "b", whitelist = c("b", "dead")))$oriented_by,
                   c("prior", "prior"))
  expect_identical(causal_order(fit(last = "a")), c("b", "a", "dead"))
})

test_that("ratios are given for the outcome alone", {
  fit <- paralingam(cohort_data("dead")[c("a", "b", "dead")], outcome = "dead")
  for (x in list(fit, withr::with_seed(1, bootstrap_lingam(fit, 5)))) {
    plain <- tidy(x, conf.int = TRUE, conf.level = 0.9)
    ratios <- tidy(x, conf.int = TRUE, conf.level = 0.9, exponentiate = TRUE)
    expect_identical(ratios$scale, ifelse(plain$to == "dead", "odds ratio", "linear"))
    expect_identical(ratios$conf.low,
                     ifelse(plain$to == "dead", exp(plain$conf.low), plain$conf.low))
  }
  expect_identical(plain, tidy(x, 0.9))
  expect_caution(tidy(paralingam(chain_data()), exponentiate = TRUE), "ignored_argument")
})
