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

test_that("an identifier is known by its name or by its order, and a count is not taken for one", {
  X <- diamond_data(200)
  shuffled <- withr::with_seed(1, sample(200))
  expect_caution(paralingam(cbind(X, case = rep(1:50, each = 4))), "identifier")
  for (ids in list(list(patientID = shuffled %% 40), list(no = shuffled), list(no = 3 * 1:200))) {
    expect_warning(paralingam(cbind(X, ids)), class = "paralingam_warning_identifier")
  }
  expect_silent(paralingam(cbind(X, lipid = shuffled %% 40)))
  expect_silent(paralingam(cbind(X, sorted = floor(qexp(ppoints(200))^2 * 20))))
})
