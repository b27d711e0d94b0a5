test_that("confint() of a fit is that of lm(), by name or by number", {
  X <- diamond_data(200)
  fit <- paralingam(X)
  expected <- confint(lm(d ~ b + c, X), c("c", "b"), level = 0.9)
  rownames(expected) <- c("c -> d", "b -> d")
  expect_equal(confint(fit, rownames(expected), 0.9), expected)
  expect_identical(confint(fit, 2), confint(fit)[2, , drop = FALSE])
  expect_identical(dim(confint(paralingam(X[c("a", "e")]))), c(0L, 2L))
  expect_refusal(confint(fit, "d -> b"), "unknown_edge")
  expect_refusal(confint(fit, 5), "argument")
  expect_error(confint(paralingam(X, keep_data = FALSE)), class = "paralingam_error_no_data")
})

test_that("confint() names lags and groups, and gives a bootstrap's percentiles", {
  expect_true("y -> x at lag 1" %in% rownames(confint(var_lingam(series_data(300)))))
  expect_identical(rownames(confint(multigroup_lingam(trial_data(), "arm"))),
                   paste0("marker -> outcome in \"", c("placebo", "drug"), "\""))
  boot <- bootstrap_with(list("a b", "a b", "a b", "a c"))
  expect_equal(confint(boot, "a -> b", level = 0.8)[1, ], c(`10 %` = 0.3, `90 %` = 1))
  expect_error(confint(consensus_graph(boot)), class = "paralingam_error_not_a_fit")
})
