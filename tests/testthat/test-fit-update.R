expect_same_model <- function(fit, expected) {
  plain <- function(model) {
    model$data <- model$data[sort(names(model$data))]
    model[names(model) != "stats"]
  }
  expect_equal(lapply(models_of(fit), plain), lapply(models_of(expected), plain))
}

# `make(...)` fits `X`, with further options.
expect_updates <- function(X, make, ...) {
  fit <- quiet(make())
  expected <- quiet(make(...))
  expect_same_model(quiet(update(fit, ...)), expected)
  expect_same_model(quiet(update(fit, X, ...)), expected)
}

test_that("an update is the fit that a new call gives, from the kept rows or from the table", {
  X <- trial_data(c(80, 60))
  expect_updates(X, function(...) sparse_lingam(X, max_parents = 1, ...), penalty = 9)
  expect_updates(X, function(...) multigroup_lingam(X, "arm", penalty = 2, ...), edges = "ols")
  X <- diamond_data(200)
  expect_updates(X, function(...) confounded_lingam(X, method = "rcd", ...), alpha = 0.2)
  expect_updates(X, function(...) paralingam(X, edges = "ols", ...), covariates = ~ poly(a, 2))
  X <- series_data(200)
  expect_updates(X, function(...) var_lingam(X, "bic", ...), max_lags = 2)

  X <- shuffled_panel()
  series <- function(...) var_lingam(X, id = "id", time = "visit", na_action = "omit", ...)
  expect_updates(X, series, lags = 2, covariates = ~ factor(visit))
  expect_updates(X, function(...) series(subject_effects = TRUE, ...), penalty = 3)
  X$visit <- ordered(X$visit, labels = letters[5:1])
  expect_updates(X, function(...) longitudinal_lingam(X, "id", "visit", ...), lags = 2)
  X$visit <- as.Date("2020-01-01") + 7 * as.integer(X$visit)
  expect_updates(X, series, penalty = 3)
})

test_that("outcomes, omitted rows, knots and imputations carry over", {
  skip_if_not_installed("survival")
  skip_if_not_installed("mice")
  X <- cohort_data(c("time", "status"), n = 200)
  X$a[1:20] <- NA
  event <- 1
  expect_updates(X, penalty = 2, function(...) {
    multigroup_lingam(X, "arm", covariates = ~ splines::ns(age, 2) + stage, na_action = "omit",
                      outcome = ~ survival::Surv(time, status == event), ...)
  })
  X <- withr::with_seed(1, mice::mice(X[1:4], 2, maxit = 1, printFlag = FALSE))
  prior <- prior_knowledge(exogenous = "age", sinks = "c")
  expect_updates(X, function(...) paralingam(X, covariates = "age", prior = prior, ...),
                 edges = "ols")
})

test_that("an update needs nothing from where the fit was made", {
  fit_within <- function(table, price) do.call(paralingam, list(table, penalty = price))
  fit <- fit_within(diamond_data(200), 1e4)
  counts <- vapply(c(1, 1e4), function(price) nrow(tidy(update(fit, penalty = price))), 1L)
  expect_identical(counts, c(4L, 0L))
  expect_identical(nobs(update(fit, diamond_data(90))), 90L)
  shared <- do.call(paralingam, list(diamond_data(5000), keep_data = FALSE))
  expect_lt(length(serialize(model_of(shared), NULL)), 5000)
})

test_that("covariates can be added with a dot, and those that are dropped are left out", {
  X <- cohort_data(n = 200)
  fit <- paralingam(X[-6], covariates = ~ stage)
  expect_same_fit(update(fit, covariates = ~ . + age),
                  paralingam(X[-6], covariates = ~ stage + age))
  expect_same_fit(update(fit, covariates = NULL), paralingam(X[1:4]))
  arm <- X$arm
  expect_same_fit(update(fit, covariates = ~ . + age + arm), cohort_fit(X), 1e-9)
})

test_that("what the kept rows cannot give is refused", {
  X <- cohort_data("dead", n = 200)
  X$age[1] <- NA
  fit <- quiet(cohort_fit(X, outcome = "dead", na_action = "omit"))
  expect_refusal(update(fit, outcome = NULL, covariates = ~ stage), "no_table")
  expect_refusal(update(fit, X, 2), "argument")
  expect_refusal(update(fit, penalti = 2), "argument")
  expect_refusal(update(paralingam(chain_data(), keep_data = FALSE)), "no_data")
  series <- var_lingam(series_data(200), id = rep(1:2, each = 100))
  expect_error(update(series, subject_effects = TRUE), class = "paralingam_error_no_table")
  expect_refusal(update(series, series_data(200)), "argument")

  X <- trial_data(c(80, 60))
  groups <- multigroup_lingam(X[-2], X$arm)
  noise <- X$other^2
  expect_refusal(update(groups, covariates = ~ noise), "no_table")
  expect_refusal(update(groups[["drug"]]), "one_group")
  expect_error(update(groups, X[-2]), "where in `X` to find `group`")
})

test_that("fits that were stored earlier are updated, or refused", {
  stored <- c(readRDS(test_path("fixtures", "format-1.rds"))[c("fit", "groups", "series")],
              readRDS(test_path("fixtures", "format-1-rarer.rds"))["panel"])
  for (fit in stored) {
    expect_same_fit(update(fit), fit, 1e-9)
    expect_identical(glance(update(fit)), glance(fit))
  }
  expect_error(bootstrap_lingam(update(stored$groups), cluster = 1:140),
               class = "paralingam_error_no_positions")
  cohort <- readRDS(test_path("fixtures", "format-2-cohort.rds"))$objects
  expect_refusal(update(cohort$imputed), "saved_without")
  expect_error(update(cohort$cox, cohort_data()), "where in `X` to find `outcome`")
})
