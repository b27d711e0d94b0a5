test_that("intervals of edges are those of least squares on the parents", {
  X <- diamond_data(200)
  edges <- tidy(paralingam(X), conf.int = TRUE, conf.level = 0.9)
  expected <- lm(d ~ b + c, X)
  into_d <- edges[edges$to == "d", ]
  expect_equal(as.matrix(into_d[c("std.error", "conf.low", "conf.high")]),
               cbind(sqrt(diag(vcov(expected))), confint(expected, level = 0.9))[into_d$from, ],
               ignore_attr = TRUE)
  expect_match(printed(edges), "90% intervals take the graph as given")

  X <- series_data()
  edges <- tidy(var_lingam(X), conf.int = TRUE)
  expect_equal(sort(edges$std.error[edges$to == "x"]),
               sort(sqrt(diag(vcov(lm(X$x[-1] ~ as.matrix(X[-1500, ])))))[-1]), ignore_attr = TRUE)
})

test_that("intervals that cannot be had are NA, with a warning", {
  fit <- paralingam(chain_data(), keep_data = FALSE)
  expect_identical(expect_caution(tidy(fit, conf.int = TRUE), "no_data")$conf.low, c(NA_real_, NA))
  expect_identical(nrow(tidy(paralingam(diamond_data()[c("a", "e")]), conf.int = TRUE)), 0L)
})
