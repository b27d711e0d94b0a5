test_that("a bootstrap is drawn in each of its views", {
  boot <- withr::with_seed(1, bootstrap_lingam(paralingam(chain_data()), 20))
  labels <- function(...) drawn_text(plot(boot, ...))$label
  expect_setequal(grep("->", labels(most = 2), value = TRUE), c("x -> y", "y -> z"))
  expect_identical(intersect(labels(type = "order"), letters), c("x", "y", "z"))
  expect_match(labels(type = "heatmap"), "probability", all = FALSE)
})

test_that("bootstraps of groups and of series are drawn", {
  withr::local_seed(1)
  labels <- function(fit) drawn_text(plot(bootstrap_lingam(fit, 5)))$label
  expect_identical(sum(labels(multigroup_lingam(trial_data(), "arm")) == "marker -> outcome"), 2L)
  expect_true("y (lag 1) -> x" %in% labels(var_lingam(series_data())))
})

test_that("checks are drawn, even with no pair to show", {
  X <- chain_data()
  expect_true("x, y" %in% drawn_text(plot(check_assumptions(paralingam(X))))$label)
  expect_true("Nothing to show" %in% drawn_text(plot(check_assumptions(paralingam(X[, 1]))))$label)
})
