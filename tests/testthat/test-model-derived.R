X <- withr::with_seed(1, data.frame(weight = exp(rnorm(300, 4, 0.5)), height = runif(300, 1, 2),
                                    other = exp(rnorm(300))))

test_that("a total or a ratio gets a warning, whatever scales its parts have", {
  for (derived in list(X$weight / X$height^2, X$weight + 30 * X$other)) {
    warnings <- capture_warnings(additive_lingam(cbind(X, derived)))
    expect_match(warnings, "derived", all = FALSE)
  }
  expect_no_warning(additive_lingam(X))
})
