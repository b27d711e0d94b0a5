test_that("lags never cross from one subject to the next", {
  X <- cbind(series_data(600), subject = rep(c("p", "q", "r"), each = 200))
  fit <- var_lingam(X, 2, id = "subject")
  expect_identical(setdiff(rownames(X), rownames(residuals(fit))),
                   c("1", "2", "201", "202", "401", "402"))
  expect_same_fit(var_lingam(X[c(401:600, 1:400), ], 2, id = "subject"), fit, tolerance = 1e-9)
  interleaved <- X[order(rep(1:200, 3)), ]
  expect_same_fit(var_lingam(interleaved[1:2], 2, id = interleaved$subject), fit)
})

test_that("a missing row leaves a gap", {
  X <- series_data(400)
  expected <- var_lingam(X[-100, ], id = rep(1:2, c(99, 300)))
  expect_identical(nobs(expected), 397L)
  shuffled <- withr::with_seed(1, cbind(X, day = as.Date("2020-01-01") + 1:400)[sample(400), ])
  expect_same_fit(var_lingam(shuffled[rownames(shuffled) != "100", ], time = "day"), expected)
  X$y[100] <- NA
  expect_same_fit(quiet(var_lingam(X, na_action = "omit")), expected)
  expect_refusal(var_lingam(na.omit(X)), "closed_gaps")
})

test_that("times that give a row no clear place are refused", {
  X <- series_data(100)
  expect_refusal(var_lingam(X, time = rep(1:50, 2)), "repeated_time")
  expect_refusal(var_lingam(X, time = 1:100 / 2), "argument")
  expect_refusal(var_lingam(X, id = c(NA, rep(1, 99))), "missing_values")
  expect_refusal(var_lingam(X, time = 7 * 1:100), "too_few_rows")
})
