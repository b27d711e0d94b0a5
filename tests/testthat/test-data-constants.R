dropped_by <- function(fit) {
  determined <- determined_variables(fit)
  unique(determined$variable[determined$kind == "constant"])
}

test_that("the refusal names the option, a few columns and their count", {
  X <- cbind(chain_data(), matrix(0, 1000, 400, dimnames = list(NULL, paste0("gene", 1:400))))
  expect_refusal(paralingam(X), "constant_column")
  message <- expect_message(fit <- paralingam(X, constant = "drop"))
  expect_text(message)
  expect_identical(message$columns, paste0("gene", 1:400))
  expect_same_fit(fit, paralingam(chain_data()))
  expect_silent(paralingam(chain_data(), constant = "drop"))
  expect_refusal(quiet(paralingam(X[, 4:9], constant = "drop")), "constant_column")
  expect_refusal(paralingam(X, constant = TRUE), "argument")
})

test_that("a constant of any type is dropped, and its name stays text", {
  constants <- data.frame(1L, TRUE, "site", factor("a", c("a", "b")), factor("only"))
  X <- data.frame(diamond_data(), setNames(constants, odd_names), check.names = FALSE)
  fit <- quiet(paralingam(X, constant = "drop"))
  expect_identical(dropped_by(fit), odd_names)
  expect_same_fit(fit, paralingam(diamond_data()))
})

test_that("a constant's missing cells cost no rows", {
  X <- transform(diamond_data(), zero = c(NA, numeric(1999)))
  for (na_action in c("fail", "omit")) {
    expect_same_fit(quiet(paralingam(X, constant = "drop", na_action = na_action)),
                    paralingam(diamond_data()))
  }
})

test_that("a column that is constant in the complete rows is dropped, and that is said once", {
  X <- transform(diamond_data(), rare = c(1, numeric(1999)), a = c(NA, a[-1]))
  messages <- capture_messages(fit <- paralingam(X, constant = "drop", na_action = "omit"))
  expect_length(messages, 2)
  expect_match(messages[1], "in the complete rows")
  expect_same_fit(fit, paralingam(diamond_data()[-1, ]))
})

test_that("a column that is constant in one group or at one visit is dropped from all", {
  X <- trial_data()
  X$dose <- (X$arm == "drug") * X$other^2
  expect_text(expect_message(fit <- multigroup_lingam(X, "arm", constant = "drop")))
  expect_same_fit(fit, multigroup_lingam(trial_data(), "arm"))
  tables <- lapply(split(X[-2], X$arm), cbind, site = "north")
  expect_identical(dropped_by(quiet(multigroup_lingam(tables, constant = "drop"))),
                   c("dose", "site"))

  long <- withr::with_seed(1, claim_simulations()$draw_levelled_panel(runif, 200, level = 0))
  long <- long[long$visit <= 3, ]
  dosed <- transform(long, dose = (visit > 1) * sin(seq_along(visit)))
  expect_text(expect_message(fit <- longitudinal_lingam(dosed, "id", "visit", constant = "drop")))
  expect_same_fit(fit, longitudinal_lingam(long, "id", "visit"))
  expect_identical(predict(fit, dosed), predict(fit, long))
})

test_that("a series drops a column that is constant at one lag", {
  X <- transform(series_data(), start = c(1, numeric(1499)))
  fit <- quiet(var_lingam(X, 1, constant = "drop"))
  expect_identical(dropped_by(fit), "start")
  expect_same_fit(fit, var_lingam(series_data(), 1))
})

test_that("imputations, covariates and an outcome are as they are without the constant", {
  skip_if_not_installed("mice")
  X <- cohort_data("dead")
  X$a[1:50] <- NA
  fit_of <- function(X) {
    imputed <- withr::with_seed(1, suppressWarnings(mice::mice(X, 2, printFlag = FALSE)))
    quiet(cohort_fit(imputed, outcome = "dead", constant = "drop"))
  }
  fit <- fit_of(cbind(X, zero = 0))
  expect_identical(dropped_by(fit), "zero")
  expect_same_fit(fit, fit_of(X))
})

test_that("a prior may name a dropped column, but cannot require an arc of it", {
  X <- transform(diamond_data(), zero = 0)
  prior <- prior_knowledge(tiers = list(c("zero", "e"), "a"), blacklist = c("zero", "d"))
  expect_same_fit(quiet(paralingam(X, prior = prior, constant = "drop")),
                  paralingam(diamond_data(), prior = prior_knowledge(tiers = list("e", "a"))))
  prior <- prior_knowledge(whitelist = c("zero", "d"))
  expect_refusal(quiet(paralingam(X, prior = prior, constant = "drop")), "prior_conflict")
})

test_that("a verb that is asked about a dropped column says that it was dropped", {
  fit <- quiet(paralingam(transform(diamond_data(), zero = 0), constant = "drop"))
  expect_refusal(total_effects(fit, "zero"), "unknown_variable")
  expect_error(total_effects(fit, to = "zero"), "dropped as constant")
  expect_error(predict(fit, variables = "zero"), "dropped as constant")
  expect_error(simulate(fit, intervene = list(zero = 1)), "dropped as constant")
})

test_that("a resample in which a kept column is constant fails, and drops nothing", {
  X <- transform(diamond_data(300), zero = 0, rare = c(1, 2, numeric(298)))
  boot_of <- function(...) quiet(withr::with_seed(1, bootstrap_lingam(paralingam(...), 30)))
  expect_identical(tidy(boot_of(X, constant = "drop")), tidy(boot_of(X[names(X) != "zero"])))
})

test_that("deviations pass over missing cells, and hold in any units", {
  sizes <- c(1e-300, 1e-14, 1, 1.7e308)
  values <- cbind(outer(c(-1, NA, 1, 1, -1), sizes), 2^40 + c(0, 2, NA, 2, 0) / 1024)
  deviations <- deviations_of(values, 1:5, core_column_facts(values))
  expect_equal(deviations / c(sizes, 1 / 1024), rep(1, 5))
})
