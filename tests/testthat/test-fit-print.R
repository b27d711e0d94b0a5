test_that("print and summary read well", {
  fit <- paralingam(diamond_data())
  expect_snapshot_output(print(fit))
  expect_snapshot_output(print(summary(fit)))
  expect_snapshot_output(print(summary(paralingam(chain_data(), edges = "none"))))
})

test_that("the summary's R squared is that of least squares", {
  X <- diamond_data()
  variables <- summary(paralingam(X))$variables
  expect_equal(variables$r.squared[variables$variable == "d"], summary(lm(d ~ b + c, X))$r.squared)
})

test_that("print and summary say when two residuals look Gaussian, but not for one", {
  withr::local_seed(1)
  x <- rnorm(2000)
  fit <- paralingam(cbind(x, y = x + rnorm(2000)))
  expect_match(printed(fit), "look Gaussian.*cannot be trusted")
  expect_match(printed(summary(fit)), "look Gaussian.*cannot be trusted")
  expect_false(grepl("Gaussian", printed(paralingam(cbind(x, y = x + runif(2000, -2, 2))))))
})

test_that("a small weight is never printed as zero", {
  X <- chain_data() * rep(c(1, 1e9, 1), each = 1000)
  expect_match(printed(paralingam(X)), "x y [12][.0-9]*e-09")
})

test_that("a thousand variables with long names print on one screen", {
  skip_on_cran()
  X <- withr::with_seed(1, matrix(rexp(1100 * 1000), 1100))
  colnames(X) <- paste0("ENSG00000_a_rather_long_gene_name_", 1:1000)
  prior <- prior_knowledge(tiers = as.list(colnames(X)))
  lines <- capture.output(print(quiet(paralingam(X, prior = prior, edges = "ols"))))
  expect_lte(length(lines), 24)
  expect_lte(max(nchar(lines)), 80)
})

test_that("a decimal comma is followed without a warning", {
  withr::local_options(OutDec = ",")
  expect_match(expect_silent(printed(paralingam(chain_data(2000)))), "2,000 rows.* -0,9")
})
