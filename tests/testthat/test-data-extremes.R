coded <- function(x, code, rows = seq_len(12)) {
  data.frame(x = replace(x, rows, code), other = chain_data(length(x))[, "x"])
}

test_that("codes for missing values are named, as people use them", {
  withr::local_seed(1)
  fit <- expect_caution(paralingam(coded(runif(300, 4, 6), -99)), "missing_code")
  expect_match(printed(fit), "Extreme values.*\"x\"")
  tables <- list(
    coded(rlnorm(300, 4), -99), coded(rlnorm(300), 9999), coded(rnorm(300), c(-99, -98)),
    coded(rnorm(300), c(-999, 999)), coded(sample(5, 300, TRUE), 9), coded(rexp(300), -1),
    coded(rpois(300, 3), -9, 1), coded(rnorm(300, 70, 9), 12345), coded(rnorm(300, 25, 4), 99.9)
  )
  for (X in tables) {
    warning <- expect_warning(paralingam(X), class = "paralingam_warning_missing_code")
    expect_identical(warning$columns, "x")
  }
})

test_that("a row that dominates is named by its place in the user's table", {
  X <- as.data.frame(chain_data(100))
  X$y[c(3, 17)] <- c(NA, 200)
  expect_caution(suppressMessages(paralingam(X, na_action = "omit")), "dominant_row")
  rownames(X) <- paste0("P", 1:100)
  expect_warning(paralingam(na.omit(X)), "row \"P17\"")
})

test_that("a corrupt row is not blamed on derived columns", {
  X <- chain_data(100)
  X[17, ] <- 1e9 * c(1, -2, 3)
  warnings <- capture_warnings(paralingam(X))
  expect_match(warnings[1], "row 17")
  expect_match(warnings[2], "deal with those first")
})

test_that("long tails, heaps of zeros, counts and doses raise no alarm", {
  withr::local_seed(1)
  inflated <- function(values) rbinom(length(values), 1, 0.4) * values
  draws <- list(
    rlnorm, function(n) round(rlnorm(n, 2)), function(n) rpois(n, 3) - 1,
    function(n) inflated(rlnorm(n)), function(n) inflated(runif(n, 50, 60)),
    function(n) c(scale(inflated(runif(n, 50, 60)))), function(n) rnbinom(n, 0.3, mu = 1),
    function(n) sample(c(0, 1, 10, 100), n, TRUE), function(n) sample(9, n, TRUE)
  )
  for (draw in draws) {
    data <- complete_rows(as_dataset(matrix(draw(200 * 100), 200)), "fail")
    expect_identical(warn_of_extremes(data), character())
  }
})
