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

test_that("a panel is predicted within subjects and across no gap, in any order of rows", {
  X <- cbind(series_data(600), patient = rep(1:30, each = 20), day = 1:20)
  fit <- var_lingam(X, id = "patient", time = "day")
  shuffled <- withr::with_seed(1, X[-5, ][sample(599), ])
  predictions <- predict(fit, shuffled)
  is_first <- shuffled$day == 1 | rownames(shuffled) == "6"
  expect_identical(unname(is.na(predictions[, "x"])), is_first)
  expect_equal(predictions[!is_first, ], fitted(fit)[rownames(shuffled)[!is_first], ])
  expect_identical(predict(fit, shuffled[1:2], id = shuffled$patient, time = shuffled$day),
                   predictions)

  alone <- expect_caution(predict(fit, X[1:20, 1:2]), "assumed_series")
  expect_identical(alone, predict(fit, X[1:20, ]))
  expect_caution(predict(var_lingam(X[1:2], id = X$patient), X), "assumed_series")
  expect_refusal(predict(paralingam(X[1:2]), X, id = "patient"), "argument")
})
