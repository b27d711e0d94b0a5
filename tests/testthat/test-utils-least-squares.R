test_that("a linear fit is that of lm.fit(), with aliased predictors left out", {
  withr::local_seed(1)
  predictors <- matrix(rnorm(200), 50)
  predictors[, 3] <- predictors[, 1] - predictors[, 2]
  response <- rnorm(50)
  expected <- lm.fit(predictors, response)
  fit <- linear_fit(predictors, response, 1e-7)
  expect_identical(fit$kept, c(1L, 2L, 4L))
  expect_equal(fit$coefficients, unname(expected$coefficients[-3]))
  expect_equal(fit$residuals, expected$residuals)
  expect_equal(crossprod(fit$triangle), crossprod(predictors[, -3]))
  expect_equal(residuals_on(predictors, response), expected$residuals)
})

test_that("no predictors leave the responses as they are", {
  responses <- matrix(c(1, 2, 4, 8, 3, 5), 3)
  expect_identical(residuals_on(responses[, 0], responses), responses)
})
