test_that("fitted values and residuals are those of least squares", {
  X <- diamond_data()
  fit <- paralingam(X)
  expected <- lm(d ~ b + c, X)
  expect_equal(fitted(fit)[, "d"], unname(fitted(expected)))
  expect_equal(fitted(fit) + residuals(fit), as.matrix(X))
  expect_identical(predict(fit), fitted(fit))
})

test_that("new data is matched by name, and only parents are needed", {
  X <- diamond_data()
  fit <- paralingam(X)
  new <- cbind(diamond_data(5, seed = 2)[c("c", "b")], note = "text")
  expect_equal(c(predict(fit, new, "d")), unname(predict(lm(d ~ b + c, X), new)))
  expect_equal(c(predict(fit, new[1, ], "a")), mean(X$a))
  expect_refusal(predict(fit, new), "missing_column")
})

test_that("a missing value spoils only the predictions that need it", {
  fit <- paralingam(chain_data())
  expect_identical(is.na(predict(fit, data.frame(x = NA, y = 1)))[1, ],
                   c(z = FALSE, x = FALSE, y = TRUE))
})

test_that("a time series is predicted from its past", {
  X <- series_data()
  fit <- var_lingam(X)
  predictions <- predict(fit, X)
  expect_true(is.na(predictions[1, "x"]))
  expect_equal(unname(predictions[-1, ]), unname(fitted(fit)))
})
