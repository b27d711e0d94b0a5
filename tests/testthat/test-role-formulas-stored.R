aged_data <- function(n = 300) {
  withr::local_seed(1)
  age <- rnorm(n, 50, 10)
  a <- 0.05 * age + rexp(n)
  data.frame(a, b = 0.8 * a + rexp(n), age)
}

test_that("summaries in a formula keep the values that they had in the fit", {
  X <- aged_data()
  formulas <- c(~ I(age - mean(age)), ~ I(age > median(age)), ~ I(scale(age)^2),
                ~ cut(age, quantile(age), include.lowest = TRUE), ~ log(age / max(age)))
  for (formula in formulas) {
    fit <- paralingam(X, covariates = formula)
    expect_equal(expect_silent(predict(fit, X[5:6, ])), fitted(fit)[5:6, ], ignore_attr = TRUE)
    expect_same_fit(update(fit), fit)
  }
  fit <- paralingam(X, covariates = formulas[[1]])
  at <- function(age) simulate(fit, 5, seed = 1, intervene = list(age = age))$a
  expect_equal(at(70) - at(30), rep(40 * covariate_effects(fit)$estimate[1], 5))
})

test_that("an outcome's summaries keep their values too", {
  X <- aged_data()
  fit <- paralingam(X, outcome = ~ age > median(age))
  old <- X[X$age > median(X$age), ]
  expect_true(all(augment(fit, old)[[".resid_age > median(age)"]] > 0))
})

test_that("a term that needs the whole column is warned of in new rows", {
  X <- aged_data()
  expect_caution(predict(paralingam(X, covariates = ~ rank(age)), X[1:5, ]), "whole_column")
  X$stage <- factor(c("I", "II", "III"))
  expect_warning(predict(paralingam(X, covariates = ~ age + as.integer(stage)), X[2, ]),
                 class = "paralingam_warning_whole_column")
})

test_that("new rows are brought to the fit's units, or refused", {
  X <- aged_data()
  as_given <- function(age) replace(X, "age", list(age))
  days <- as.difftime(X$age, units = "days")
  hours <- as.difftime(24 * X$age, units = "hours")
  fit <- paralingam(as_given(days), covariates = "age")
  expect_equal(predict(fit, as_given(hours)), fitted(fit))
  expect_equal(simulate(fit, 3, seed = 1, intervene = list(age = hours[1])),
               simulate(fit, 3, seed = 1, intervene = list(age = days[1])))
  dates <- as.Date("2020-01-01") + round(X$age)
  expect_refusal(predict(fit, as_given(dates)), "units")
  fit <- paralingam(as_given(dates), covariates = "age")
  expect_equal(predict(fit, as_given(as.POSIXct(format(dates), "Asia/Tokyo"))), fitted(fit))
  expect_caution(predict(paralingam(X, covariates = "age"), as_given(hours)), "units")
})

test_that("a whole number is the same label as an integer and as a double", {
  X <- transform(diamond_data(300), centre = c(100000L, 200000L))
  doubled <- transform(X, centre = as.double(centre))
  fit <- paralingam(X, covariates = ~ factor(centre))
  expect_equal(predict(fit, doubled), fitted(fit))
  groups <- multigroup_lingam(X, "centre")
  expect_identical(logLik(groups, doubled), logLik(groups, X))
  long <- transform(shuffled_panel(), id = match(id, unique(id)) + 99990L)
  fit <- quiet(var_lingam(long, id = "id", time = "visit", subject_effects = TRUE,
                          na_action = "omit"))
  expect_identical(quiet(predict(fit, transform(long, id = as.double(id)))),
                   quiet(predict(fit, long)))
  expect_identical(respelt(c("007", "1e+05", "x"), c("7", "100000")), c("007", "100000", "x"))
})

test_that("a level for the missing values is a category, and a blank is said to be missing", {
  X <- transform(diamond_data(300), stage = c("I", "II", NA))
  named <- paralingam(transform(X, stage = c("I", "II", "NA")), covariates = "stage")
  for (fit in list(paralingam(transform(X, stage = addNA(stage)), covariates = "stage"),
                   paralingam(X, covariates = ~ addNA(stage)))) {
    expect_equal(covariate_effects(fit)$estimate, covariate_effects(named)$estimate)
  }
  expect_equal(predict(fit, X), fitted(fit))
  expect_length(multigroup_lingam(transform(X, stage = addNA(stage)), "stage"), 3)
  expect_refusal(paralingam(transform(X, stage = c("I", "II", "")), covariates = "stage"),
                 "missing_values")
})

test_that("a function in a formula does not take the table along", {
  analyse <- function(table, formula) {
    unit <- 10
    scaled <- function(x) x / unit
    decades <- function(x) if (is.list(x)) decades(x[[1]]) else scaled(x)
    centred <- function(x) x - mean(table$age)
    paralingam::paralingam(table[1:3], covariates = eval(formula), keep_data = FALSE)
  }
  environment(analyse) <- globalenv()
  X <- transform(aged_data(), name = paste0("PATIENT", 1:300))
  fit <- expect_silent(analyse(X, quote(~ decades(age))))
  expect_length(grepRaw("PATIENT77", serialize(fit, NULL)), 0)
  expect_equal(predict(fit, X), fitted(paralingam(X[1:3], covariates = "age")))
  expect_caution(analyse(X, quote(~ centred(age))), "kept_object")
})

test_that("a refit has the contrasts of the fit", {
  X <- transform(diamond_data(300), site = c("A", "B", "C"))
  fit <- withr::with_options(list(contrasts = c("contr.sum", "contr.poly")),
                             paralingam(X, covariates = "site"))
  expect_identical(covariate_effects(update(fit)), covariate_effects(fit))
  expect_identical(covariate_effects(update(fit, X)), covariate_effects(fit))
})

test_that("a penalised term is refused, or said to lose its penalty", {
  skip_if_not_installed("survival")
  X <- transform(aged_data(), centre = 1:30)
  expect_refusal(paralingam(X, covariates = ~ survival::frailty.gaussian(centre)), "covariates")
  expect_caution(paralingam(X, covariates = ~ survival::ridge(age, centre)), "penalty_lost")
})
