test_that("dependent columns are determined, and one warning names each set", {
  X <- transform(diamond_data(), total = a + 2 * e, copy = d)
  fit <- expect_caution(paralingam(X), "collinear")
  expect_identical(causal_order(fit), reference_order(X))
  determined <- names(X)[igraph::V(fit)$determined]
  expect_length(determined, 2)
  expect_false(any(determined %in% tidy(fit)$from))
  expect_identical(tidy(fit)$from[tidy(fit)$to == "copy"], "d")
  expect_lt(max(abs(residuals(fit)[, determined])), 1e-12)
  expect_match(printed(fit), "Exactly determined by others")
})

test_that("a total rounded to 7 digits gets the warning of near-collinearity", {
  X <- transform(diamond_data(), total = signif(a + b + e, 7))
  fit <- expect_caution(paralingam(X), "near_collinear")
  expect_false(any(igraph::V(fit)$determined))
  expect_match(printed(fit), "Nearly determined by others")
})

test_that("a determined variable that conflicts with the prior is an error", {
  X <- transform(diamond_data(), total = a + e)
  prior <- prior_knowledge(sinks = "total", blacklist = c("a", "total"))
  expect_refusal(paralingam(X, prior = prior), "prior_determined")
})

test_that("a one-way ban that removes a supported edge gets a warning", {
  prior <- prior_knowledge(blacklist = c("a", "b"))
  fit <- expect_caution(paralingam(diamond_data(), prior = prior), "banned_edge")
  expect_false("a b" %in% arcs_of(fit))
})

test_that("a time series counts a determined variable once, not at each lag", {
  X <- transform(series_data(), feet = 3.28 * x)
  expect_warning(var_lingam(X, 2), "^1 variable is", class = "paralingam_warning_collinear")
})

test_that("under two rows a variable is a warning, and under ten a note in print", {
  noise <- function(n, p) withr::with_seed(1, matrix(runif(n * p), n))
  expect_caution(paralingam(noise(38, 37)), "few_rows")
  expect_caution(multigroup_lingam(noise(119, 10), rep(1:2, c(100, 19))), "few_rows")
  expect_caution(var_lingam(noise(39, 10)), "few_rows")
  expect_match(printed(expect_silent(paralingam(noise(20, 10)))), "order is unreliable")
  expect_match(printed(summary(paralingam(noise(99, 10)))), "order is unreliable")
  expect_match(printed(multigroup_lingam(noise(98, 10), rep(1:2, 49))), "order is unreliable")
  expect_false(grepl("unreliable", printed(paralingam(noise(100, 10)))))
})
