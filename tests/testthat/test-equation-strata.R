test_that("a stratified equation is that of coxph(), and its risks those of survfit()", {
  X <- causes_data(ticks = 8)
  fit <- expect_silent(death_fit(X, ~ age + strata(site)))
  name <- causal_order(fit)[3]
  model <- cox_model(Surv(time, status == "death") ~ age + strata(site) + b, X)
  expect_coefficients(subset(tidy(fit, conf.int = TRUE), to == name), model, "b")
  slopes <- subset(covariate_effects(fit), to == name)
  expect_coefficients(slopes[1, ], model, "age")
  expect_identical(slopes$estimate[2:3], c(NA_real_, NA_real_))
  expect_coefficients(total_effects(fit, "a", name),
                      cox_model(Surv(time, status == "death") ~ age + strata(site) + a, X), "a")
  expect_equal(residuals(fit)[, name], residuals(model), ignore_attr = TRUE)
  expect_equal(fitted(fit)[, name], predict(model, type = "risk", reference = "sample"),
               ignore_attr = TRUE)
  expect_equal(predict(fit, X[1:8, ], type = "risk", times = c(3, 8)),
               survfit_risks(model, X[1:8, ], c(3, 8)), ignore_attr = TRUE, tolerance = 1e-7)
  alone <- logLik(paralingam(X[1:4], covariates = ~ age + site))
  expect_equal(c(logLik(fit)), c(alone) + c(logLik(model)))
  expect_equal(attr(logLik(fit), "df"), attr(alone, "df") + 2)
  absorbed <- expect_caution(total_effects(fit, "site", name), "absorbed_effect")
  expect_identical(absorbed$estimate, c(NA_real_, NA_real_))
  expect_caution(predict(fit, type = "risk", times = max(X$time)), "late_times")
})

test_that("strata cross, absorb what is constant in them, and go with late entry", {
  X <- transform(causes_data(), sex = rep(0:1, 200), coast = site == "west", entry = time %/% 3)
  model <- cox_model(Surv(entry, time, status == "death") ~ age + strata(site, sex) + a + b, X)
  formulas <- c(~ age + coast + strata(site) + strata(sex), ~ age + strata(site, sex) + coast)
  for (covariates in formulas) {
    fit <- quiet(paralingam(X, covariates = covariates, edges = "ols",
                            outcome = ~ survival::Surv(entry, time, status == "death")))
    expect_coefficients(subset(tidy(fit, conf.int = TRUE), to != "b"), model, c("a", "b"))
    slopes <- subset(covariate_effects(fit), scale == "log hazard")
    expect_identical(slopes$term[!is.na(slopes$estimate)], "age")
    expect_equal(predict(fit, X[1:6, ], type = "risk", times = 10),
                 survfit_risks(model, X[1:6, ], 10), ignore_attr = TRUE, tolerance = 1e-7)
  }
})

test_that("competing causes have their incidences in each stratum", {
  X <- causes_data(200, ticks = NULL)
  fit <- causes_fit(X, ~ age + strata(site), edges = "ols")
  model <- cox_model(Surv(time, status) ~ age + strata(site) + a + b, cbind(X, id = 1:200), id = id)
  new <- data.frame(age = 50, a = 0.5, b = 1)
  curves <- survival::survfit(model, new)
  strata <- rep(1:3, curves$strata)
  last <- vapply(1:3, function(k) max(which(strata == k & curves$time <= 1)), 0)
  expect_equal(c(predict(fit, cbind(new, site = sort(unique(X$site))), type = "risk", times = 1)),
               c(curves$pstate[last, 1, -1]), tolerance = 1e-6)
})

test_that("simulate() draws from the baseline of each row's stratum", {
  fit <- death_fit(covariates = ~ age + strata(site))
  drawn <- simulate(fit, 30000, seed = 1, intervene = list(b = 0, age = 55))
  shares <- tapply(drawn[[3]][, 1] <= 5 & drawn[[3]][, 2] == 1, drawn$site, mean)
  risks <- predict(fit, data.frame(b = 0, age = 55, site = names(shares)), type = "risk", times = 5)
  expect_gt(diff(range(risks)), 0.1)
  expect_near(c(shares), c(risks), 0.015)
})

test_that("strata mend hazards that are not proportional, and replicates keep them", {
  X <- causes_data(900)
  expect_true(any(check_assumptions(death_fit(X))$equations$found))
  fit <- death_fit(X, ~ age + strata(site))
  expect_false(any(check_assumptions(fit)$equations$found))
  slopes <- covariate_effects(withr::with_seed(1, bootstrap_lingam(fit, 5)))
  expect_identical(is.na(slopes$estimate), slopes$term != "age" & slopes$scale == "log hazard")
})

test_that("many strata cost no events, and one without events has no risk", {
  X <- transform(causes_data(), site = rep(1:50, 8))
  X$status[X$site == 1] <- "alive"
  fit <- expect_silent(death_fit(X, ~ age + strata(site)))
  expect_identical(c(quiet(predict(fit, X[1, ], type = "risk", times = 10))), 0)
  expect_identical(simulate(fit, 3, intervene = list(site = 1))[[3]][, 2], numeric(3))
  bare <- death_fit(transform(X[-1], a = rev(a), b = rev(b)), ~ strata(site))
  expect_identical(arcs_of(bare), "a b")
  expect_identical(dim(quiet(predict(bare, type = "risk", times = 10))), c(400L, 1L))
})

test_that("a combination of strata that was not seen has no risk", {
  X <- subset(transform(causes_data(), sex = rep(0:1, 200)), site != "west" | sex == 0)
  fit <- death_fit(X, ~ age + strata(site) + strata(sex))
  new <- data.frame(age = 50, a = 0, b = 0, site = "west", sex = 0:1)
  risks <- expect_caution(predict(fit, new, type = "risk", times = 5), "beyond_covariates")
  expect_identical(c(is.na(risks)), c(FALSE, TRUE))
  expect_refusal(simulate(fit, intervene = list(sex = 1)), "beyond_covariates")
})
