test_that("a misspelt argument or option gets the nearest right one", {
  X <- chain_data()
  expect_refusal(paralingam(X, serach = "threshold"), "argument")
  expect_refusal(paralingam(X, na.action = na.omit), "argument")
  expect_refusal(paralingam(X, "ols"), "argument")
  expect_error(paralingam(X, search = "bestfirst"), "Did you mean \"best_first\"",
               class = "paralingam_error_argument")
  expect_error(paralingam(X, edges = "lasso"), "adaptive_lasso", class = "paralingam_error")
  expect_refusal(paralingam(X, na_action = na.omit), "argument")
})

test_that("numbers and flags out of range are refused", {
  X <- chain_data()
  for (threads in list(0, NA, 2.5, "2", 1:2, Inf)) {
    expect_refusal(paralingam(X, threads = threads), "argument")
  }
  expect_refusal(paralingam(X, penalty = -1), "argument")
  expect_refusal(paralingam(X, keep_data = NA), "argument")
  expect_refusal(total_effects(paralingam(X), level = 95), "argument")
})

test_that("an absurd number of threads does no harm", {
  skip_on_cran()
  X <- simulated(1, 2000, 70)$data
  expect_same_fit(paralingam(X, threads = 1e6), paralingam(X))
})

test_that("an unknown variable gets the nearest right one", {
  X <- setNames(as.data.frame(chain_data()), c("response", "dose", "level"))
  expect_refusal(total_effects(paralingam(X), from = "Dose"), "unknown_variable")
  expect_refusal(total_effects(paralingam(X), from = 1), "argument")
})

test_that("every method refuses an argument that it has no use for, or warns of it", {
  fit <- paralingam(chain_data())
  objects <- list(fit, multigroup_lingam(trial_data(), "arm"), summary(fit), check_assumptions(fit),
                  withr::with_seed(1, bootstrap_lingam(fit, 3)), prior_knowledge(), backend_info())
  for (object in objects) {
    for (generic in c("print", "summary", "tidy", "glance", "nobs", "plot", "fitted", "simulate")) {
      if (is.null(getS3method(generic, class(object)[1], optional = TRUE))) next
      signal <- tryCatch(capture.output(get(generic)(object, digits = 2)), condition = identity)
      expect_true(inherits(signal, c("paralingam_error_argument",
                                     "paralingam_warning_ignored_argument")), label = generic)
    }
  }
  expect_identical(expect_caution(tidy(fit, 1, digits = 2), "ignored_argument"), tidy(fit))
  expect_silent(nobs(fit, use.fallback = TRUE))
})
