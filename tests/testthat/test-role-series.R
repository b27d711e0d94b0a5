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
  expect_refusal(var_lingam(X, time = sqrt(1:100)), "argument")
  expect_refusal(var_lingam(X, id = c(NA, rep(1, 99))), "missing_values")
  expect_refusal(var_lingam(X, time = cumsum(rep(c(5, 7), 50))), "too_few_rows")
})

test_that("calendar steps and regular gaps count as one step", {
  X <- series_data(120)
  from <- function(start, by) seq(as.Date(start), by = by, length.out = 120)
  hours <- as.POSIXct("2020-03-28", "Europe/London") + 3600 * (1:120)
  for (time in list(from("2001-01-01", "month"), from("2001-02-01", "month") - 1, 6 * (1:120),
                    from("2001-01-15", "quarter"), from("1900-07-01", "year"), (1:120) / 12, hours,
                    as.POSIXct(format(from("2020-03-01", "day")), "Europe/London"))) {
    fit <- var_lingam(cbind(X, time)[-50, ], time = "time")
    expect_same_fit(fit, var_lingam(X[-50, ], time = (1:120)[-50]))
    expect_equal(predict(fit, cbind(X, time)[1:9, ])[-1, ], fitted(fit)[1:8, ], ignore_attr = TRUE)
  }
})

test_that("working days are said to lose their Mondays, and the advice keeps them", {
  date <- as.Date("2024-01-01") + c(outer(0:4, 7 * (0:23), `+`))
  X <- series_data(120)
  expect_identical(nobs(expect_caution(var_lingam(X, time = date), "uneven_dates")), 96L)
  expect_identical(nobs(var_lingam(X, time = match(date, sort(unique(date))))), 119L)
})
