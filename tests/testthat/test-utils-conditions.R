test_that("names are never evaluated in a message", {
  X <- setNames(diamond_data(), odd_names)
  X[[2]] <- 1
  expect_error(paralingam(X), "{stop('ran')}", fixed = TRUE, class = "paralingam_error")
  X[[2]] <- X[[1]]
  expect_warning(paralingam(X), "{stop('ran')}", fixed = TRUE, class = "paralingam_warning")
  expect_error(paralingam(X, "{stop('ran')}" = 1), class = "paralingam_error_argument")
})

test_that("a long list of columns is cut short, with a count", {
  X <- simulated(1, 100, 40)$data
  X[1, ] <- NA
  expect_refusal(paralingam(X), "missing_values")
})

test_that("a missing package is named, with the way to install it", {
  expect_refusal(need_package("notinstalled", "`as_bn_fit()`"), "missing_package")
})

test_that("an error carries the user's call, and the columns at fault", {
  X <- transform(diamond_data(), e = 1, a = 2)
  error <- expect_error(total_effects(paralingam(X, penalty = 2)))
  expect_identical(error$call, quote(paralingam(X, penalty = 2)))
  expect_identical(error$columns, c("e", "a"))

  groups <- multigroup_lingam(trial_data(), "arm", keep_data = FALSE)
  expect_identical(expect_error(residuals(groups))$call, quote(residuals(groups)))
  expect_identical(expect_error(paralingam(X, edges = "no"))$call,
                   quote(paralingam(X, edges = "no")))
  expect_identical(expect_error(total_effects(groups, "dose"))$columns, "dose")
})
