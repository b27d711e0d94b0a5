test_that("false alarms on true models are near the nominal rate", {
  alarms <- vapply(1:300, function(seed) {
    checks <- check_assumptions(paralingam(diamond_data(500, seed)))
    c(!checks$independent, !checks$non_gaussian)
  }, logical(2))
  expect_near(mean(alarms[1, ]), 0.05, 0.03)
  expect_identical(sum(alarms[2, ]), 0L)
})

test_that("a true model passes, in plain words", {
  checks <- check_assumptions(paralingam(diamond_data()))
  expect_identical(glance(checks), data.frame(non_gaussian = TRUE, independent = TRUE,
                                              gaussian_residuals = 0L, dependent_pairs = 0L))
  expect_identical(nrow(tidy(checks)), 10L)
  expect_snapshot_output(print(checks))
})

test_that("Gaussian noise is flagged", {
  withr::local_seed(1)
  x <- rnorm(1000)
  checks <- check_assumptions(paralingam(cbind(x, y = x + rnorm(1000), z = runif(1000))))
  expect_false(checks$non_gaussian)
  expect_setequal(with(checks$normality, variable[gaussian]), c("x", "y"))
  expect_snapshot_output(print(checks))
})

test_that("a strong confounder and a curved relation are flagged, for the right pair", {
  withr::local_seed(1)
  is_flagged <- function(x, y) {
    pairs <- tidy(check_assumptions(paralingam(cbind(x, y, other = runif(1000)))))
    pairs$dependent[1] && setequal(unlist(pairs[1, c("first", "second")]), c("x", "y"))
  }
  flagged <- replicate(20, {
    cause <- runif(1000, -1, 1)
    c(is_flagged(2 * cause + runif(1000, -1, 1), 2 * cause + runif(1000, -1, 1)),
      is_flagged(cause, cause^2 + runif(1000)))
  })
  expect_true(all(rowMeans(flagged) >= 0.9))
})

test_that("a failed check says which variables, and what it means", {
  X <- transform(diamond_data(), e = e + (a - 1)^2)
  expect_match(printed(check_assumptions(paralingam(X))), "noise: FAILS.*curved.* (a e|e a) ")
})

test_that("determined and discrete variables, and a lone one, can be checked", {
  X <- transform(diamond_data(), total = a + e, flag = rep(0:1, 1000))
  checks <- check_assumptions(quiet(paralingam(X)))
  expect_identical(nrow(checks$normality), 6L)
  expect_false(anyNA(checks$independence$dependent))
  expect_true(check_assumptions(paralingam(X["a"]))$independent)
})
