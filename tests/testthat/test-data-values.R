test_that("missing, infinite, constant and empty columns are refused", {
  X <- as.data.frame(chain_data())
  expect_refusal(paralingam(transform(X, y = replace(y, 2:3, c(NA, NaN)))), "missing_values")
  expect_refusal(paralingam(transform(X, x = log(replace(x, 1, 0)))), "infinite_values")
  expect_refusal(paralingam(transform(X, site = 0.1)), "constant_column")
  expect_refusal(paralingam(transform(X, a = NA, b = ""), na_action = "omit"), "empty_column")
  expect_refusal(paralingam(transform(X, x = x * 1e-200, y = y * 1e200)), "extreme_units")
})

test_that("too few rows are refused, also when omission leaves too few", {
  expect_refusal(paralingam(t(chain_data(20))), "too_few_rows")
  expect_refusal(paralingam(chain_data(3)), "too_few_rows")
  expect_refusal(paralingam(simulated(1, 20, 30)$data), "too_few_rows")
  X <- chain_data(10)
  X[1:8, "x"] <- NA
  expect_refusal(quiet(paralingam(X, na_action = "omit")), "too_few_rows")
})

test_that("omitting says how many rows it dropped, and keeps the row names", {
  X <- as.data.frame(chain_data())
  X$y[c(2, 5)] <- NA
  expect_message(fit <- paralingam(X, na_action = "omit"), "Dropped 2 of 1,000 rows")
  expect_same_fit(fit, paralingam(na.omit(X)))
  expect_identical(rownames(residuals(fit))[1:4], c("1", "3", "4", "6"))
  expect_identical(nobs(fit), 998L)

  rownames(X) <- paste0("P", 1:1000)
  fit <- quiet(paralingam(X, na_action = "omit"))
  expect_identical(rownames(residuals(fit))[1:2], c("P1", "P3"))
})

test_that("a wide table that could be fitted is told to use t() only if just its rows have names", {
  wide <- matrix(1:600, 10, dimnames = list(paste0("s", 1:10), paste0("gene", 1:60)))
  for (X in list(wide, unname(wide), as.data.frame(wide))) {
    expect_false(grepl("t()", conditionMessage(expect_error(paralingam(X))), fixed = TRUE))
  }
})

test_that("a covariance or correlation matrix is recognised", {
  X <- chain_data()
  expect_refusal(paralingam(cov(X)), "covariance_matrix")
  expect_error(paralingam(as.data.frame(round(cor(X), 2))),
               class = "paralingam_error_covariance_matrix")
  expect_error(paralingam(cov(X)), class = "paralingam_error_too_few_rows")
})

test_that("a table with no complete row has its emptiest columns named", {
  X <- as.data.frame(chain_data(100))
  X$x[1:30] <- NA
  X$y[21:100] <- NA
  expect_refusal(paralingam(X), "missing_values")
  expect_refusal(quiet(paralingam(X, na_action = "omit")), "too_few_rows")
})

test_that("a table with too few rows for anything may be the wrong way round", {
  X <- t(simulated(1, 50, 6)$data)
  dimnames(X) <- list(NULL, paste0("s", 1:50))
  expect_error(paralingam(X), "use `t\\(\\)`.*sparse_lingam")
  expect_error(sparse_lingam(X), "use `t()`", fixed = TRUE)
})
