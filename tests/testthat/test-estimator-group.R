test_that("groups share an order, and each has its own weights", {
  X <- trial_data()
  fit <- multigroup_lingam(X, "arm")
  expect_named(fit, c("placebo", "drug"))
  expect_identical(causal_order(fit$drug), causal_order(fit))
  expect_identical(tidy(fit)[1:3],
                   data.frame(group = c("placebo", "drug"), from = "marker", to = "outcome"))
  expect_equal(tidy(fit)$estimate[2], coef(lm(outcome ~ marker, X, arm == "drug"))[[2]])
  expect_equal(total_effects(fit, "marker", "outcome")$estimate, tidy(fit)$estimate)
  expect_identical(rownames(residuals(fit)$drug), rownames(X)[X$arm == "drug"])
  expect_setequal(check_assumptions(fit)$normality$group, names(fit))
  expect_snapshot_output(print(fit))
})

test_that("every search follows the score weighted by the groups' rows", {
  withr::local_seed(1)
  for (round in 1:5) {
    tables <- lapply(c(a = 301, b = 40, c = 97), function(n) simulate_lingam(n, 7)$data)
    expected <- do.call(reference_order, tables)
    for (search in c("best_first", "threshold", "exhaustive")) {
      expect_identical(causal_order(multigroup_lingam(tables, search = search)), expected)
    }
  }
})

test_that("a column, a vector and a list of tables give the same fit", {
  X <- trial_data()
  expected <- multigroup_lingam(X, "arm")
  values <- X[names(X) != "arm"]
  tables <- split(values, X$arm)
  tables$drug <- rev(tables$drug)
  expect_same_fit(multigroup_lingam(as.matrix(values), X$arm), expected)
  expect_same_fit(multigroup_lingam(tables), expected)
  expect_equal(coef(multigroup_lingam(list(all = values)))$all, coef(paralingam(values)))
})

test_that("a prior binds every group", {
  fit <- multigroup_lingam(trial_data(), "arm", prior = prior_knowledge(exogenous = "outcome"))
  expect_identical(tidy(fit)$from, c("outcome", "outcome"))
})

test_that("a group that cannot be fitted is named", {
  X <- trial_data()
  expect_refusal(multigroup_lingam(trial_data(c(50, 3)), "arm"), "too_few_rows")
  expect_refusal(multigroup_lingam(transform(X, other = other * (arm != "drug")), "arm"),
                 "constant_column")
  X$other[X$arm == "drug"] <- X$marker[X$arm == "drug"]
  expect_refusal(multigroup_lingam(X, "arm"), "partly_determined")
})

test_that("groups that are unclear are refused", {
  X <- trial_data()
  expect_refusal(multigroup_lingam(X, "Arm"), "unknown_column")
  expect_refusal(multigroup_lingam(X), "argument")
  expect_refusal(multigroup_lingam(list(X[-2], X[-2])), "names")
  expect_refusal(multigroup_lingam(list(a = X[-2], b = X[3:4])), "names")
})

test_that("rows without a group are refused or dropped", {
  X <- trial_data()
  X$arm[1] <- NA
  X$marker[2] <- NA
  expect_refusal(multigroup_lingam(X, "arm"), "missing_values")
  expect_message(fit <- multigroup_lingam(X, "arm", na_action = "omit"), "Dropped 2 of")
  expect_same_fit(fit, multigroup_lingam(X[-(1:2), ], "arm"))
})

test_that("both ways round a variable that is constant in one group work", {
  X <- cbind(diamond_data(400), arm = c("control", "knockout"))
  X$b[X$arm == "knockout"] <- 0
  expect_refusal(multigroup_lingam(X, "arm"), "constant_column")
  expect_false("b" %in% causal_order(quiet(multigroup_lingam(X, "arm", constant = "drop"))))
  apart <- lapply(split(X[1:5], X$arm), function(X) quiet(paralingam(X, constant = "drop")))
  expect_identical(lengths(lapply(apart, causal_order)), c(control = 5L, knockout = 4L))
})
