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
