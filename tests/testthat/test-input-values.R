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

test_that("logical and two-valued columns are used as numbers, with a warning", {
  X <- transform(as.data.frame(chain_data()), flag = x > 0.5)
  fit <- expect_caution(paralingam(X), "two_valued")
  expect_same_fit(fit, quiet(paralingam(transform(X, flag = as.numeric(flag)))))
})

test_that("a column that counts the rows gets a warning", {
  expect_caution(paralingam(cbind(id = 1:1000, chain_data())), "identifier")
})
