test_that("a fit's rows get the fitted values and residuals of their regressions", {
  X <- cohort_data("dead", n = 200)
  X$a[3] <- NA
  X$dead <- factor(X$dead, 0:1, c("no", "yes"))
  fit <- quiet(cohort_fit(X, outcome = "dead", edges = "ols", na_action = "omit"))
  own <- augment(fit)
  expect_identical(own$.row, (1:200)[-3])
  expect_equal(own[names(X)], X[-3, ], ignore_attr = "row.names")
  expect_equal(own$.resid_c, unname(residuals(lm(c ~ . - dead, X))))
  expect_equal(own$.resid_dead, unname(residuals(glm(dead ~ ., binomial, X), "response")))

  whole <- augment(fit, X)
  expect_equal(whole[-3, ], own[names(whole)], ignore_attr = "row.names")
  expect_identical(whole$.fitted_b[3], NA_real_)
  expect_identical(augment(fit, newdata = X), whole)
  expect_identical(setdiff(names(whole), names(augment(fit, X[-7]))), c("dead", ".resid_dead"))
})

test_that("series and visits keep the table's order, with NA where the past is lacking", {
  X <- shuffled_panel()
  fits <- quiet(list(
    var_lingam(X, id = "id", time = "visit", covariates = "dose", na_action = "omit"),
    var_lingam(X, id = "id", time = "visit", covariates = "dose", na_action = "omit",
               subject_effects = TRUE),
    longitudinal_lingam(X, "id", "visit", covariates = "dose")
  ))
  for (fit in fits) {
    own <- augment(fit)
    expect_equal(own[c("visit", "a", "dose")], na.omit(X)[c("visit", "a", "dose")],
                 ignore_attr = TRUE)
    residuals <- residuals(fit)[, "b"]
    expect_equal(own$.resid_b, unname(residuals[as.character(own$.row)]))
    is_fitted <- !is.na(own$.resid_b)
    expect_equal(augment(fit, X)$.resid_b[own$.row][is_fitted], own$.resid_b[is_fitted])
  }
})

test_that("each row is predicted by its own group", {
  X <- trial_data(c(100, 80))
  fit <- multigroup_lingam(X, "arm")
  expected <- unname(residuals(lm(outcome ~ arm * marker, X)))
  expect_equal(augment(fit)$.resid_outcome, expected)
  expect_identical(augment(fit)$.group, X$arm)
  expect_equal(augment(fit, X)$.resid_outcome, expected)
  expect_equal(augment(fit, as.matrix(X[-2]), group = X$arm)$.resid_outcome, expected)
  expect_equal(augment(fit, X[X$arm == "drug", ])$.resid_outcome, expected[X$arm == "drug"])
  expect_refusal(augment(fit, X[-2]), "missing_column")
  expect_refusal(augment(fit, transform(X, arm = "other")), "new_level")
  expect_refusal(augment(fit, transform(X, arm = NA)), "missing_values")
  expect_refusal(augment(fit[["drug"]], X, group = "arm"), "argument")
  expect_refusal(augment(fit, group = "arm"), "argument")
})

test_that("imputations are stacked, and a survival time stays one", {
  skip_if_not_installed("survival")
  stored <- readRDS(test_path("fixtures", "format-2-cohort.rds"))$objects
  rows <- augment(stored$imputed)
  expect_identical(rows$.imp, rep(1:2, each = 150))
  expect_equal(c(rowsum(rows$.resid_b, rows$.row)) / 2, unname(residuals(stored$imputed)[, "b"]))
  X <- cohort_data(c("time", "status"), n = 200)
  fit <- multigroup_lingam(X, "arm", covariates = ~ age + stage,
                           outcome = ~ survival::Surv(time, status))
  expect_equal(augment(fit)$`Surv(time, status)`[, 1], X$time)
  expect_s3_class(augment(fit)$`Surv(time, status)`, "Surv")
  expect_false(".resid_Surv(time, status)" %in% names(augment(fit, X)))
})

test_that("a fit without its rows takes new ones, and format 1 makes up no places", {
  X <- chain_data(100)
  expect_identical(augment(paralingam(X, keep_data = FALSE), X), augment(paralingam(X))[-1])
  groups <- readRDS(test_path("fixtures", "format-1.rds"))$groups
  expect_identical(names(augment(groups))[1:2], c(".group", "outcome"))
})
