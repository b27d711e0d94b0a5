test_that("strata() is a factor to equations that are not Cox", {
  X <- cohort_data("dead")
  fit <- paralingam(X, covariates = ~ age + strata(stage) + arm, outcome = "dead")
  plain <- cohort_fit(X, outcome = "dead")
  expect_same_fit(fit, plain)
  expect_identical(covariate_effects(fit)$estimate, covariate_effects(plain)$estimate)
  expect_identical(predict(fit, X[1, ]), predict(plain, X[1, ]))
})

test_that("strata() does not depend on its prefix, the contrasts or the rows at hand", {
  X <- causes_data()
  fit <- death_fit(X, ~ strata(site, age > median(age)))
  risks <- function(fit, new = X[1:2, ]) predict(fit, new, type = "risk", times = 5)
  expect_equal(c(risks(fit)), risks(fit, NULL)[1:2])
  expect_identical(risks(death_fit(X, ~ survival::strata(site, age > median(age)))), risks(fit))
  summed <- withr::with_options(list(contrasts = c("contr.sum", "contr.poly")),
                                death_fit(X, ~ strata(site, age > median(age))))
  expect_identical(risks(summed), risks(fit))
  expect_identical(risks(update(fit)), risks(fit))
  expect_identical(risks(update(fit, X)), risks(fit))
  expect_same_fit(update(death_fit(X), covariates = ~ . - site + strata(site)),
                  death_fit(X, ~ age + strata(site)))
  expect_error(risks(fit, transform(X, site = "east")), class = "paralingam_error_new_level")
})

test_that("strata() must be a plain term, and the advice works", {
  X <- causes_data()
  expect_refusal(death_fit(X, ~ age * strata(site)), "covariates")
  expect_refusal(death_fit(X, ~ age + factor(strata(site))), "covariates")
  expect_refusal(death_fit(X, ~ age + strata(site, na.group = TRUE)), "covariates")
  slopes <- covariate_effects(death_fit(X, ~ strata(site) + age:site, edges = "ols"))
  model <- cox_model(Surv(time, status == "death") ~ a + b + strata(site) + age:site, X)
  expect_coefficients(subset(slopes, scale == "log hazard" & !is.na(estimate)), model, 3:5)
  X$site[X$site == "west"] <- NA
  expect_identical(nobs(death_fit(X, ~ age + strata(addNA(site)))), 400L)
})
