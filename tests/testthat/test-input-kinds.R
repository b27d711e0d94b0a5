test_that("logical and two-valued columns are used as numbers, with a warning", {
  X <- transform(as.data.frame(chain_data()), flag = x > 0.5)
  fit <- expect_caution(paralingam(X), "two_valued")
  expect_same_fit(fit, quiet(paralingam(transform(X, flag = as.numeric(flag)))))
})

test_that("the advice on two-valued columns is not given once it has been followed", {
  X <- transform(as.data.frame(chain_data()), sex = 0:1, smokes = x > 0.5)
  warning <- expect_warning(paralingam(X, prior = prior_knowledge(exogenous = "sex")))
  expect_identical(warning$columns, "smokes")
  expect_silent(paralingam(X, prior = prior_knowledge(exogenous = c("sex", "smokes"))))
  expect_warning(withr::with_seed(1, ica_lingam(X[1:4])), "`covariates`", fixed = TRUE)
  expect_silent(withr::with_seed(1, ica_lingam(X[1:4], covariates = "sex")))
})

test_that("a column that counts the rows gets a warning", {
  expect_caution(paralingam(cbind(id = 1:1000, chain_data())), "identifier")
})
