test_that("a misspelt argument or option gets the nearest right one", {
  X <- chain_data()
  expect_refusal(paralingam(X, serach = "threshold"), "argument")
  expect_refusal(paralingam(X, na.action = na.omit), "argument")
  expect_refusal(paralingam(X, "ols"), "argument")
  expect_refusal(paralingam(X, edges = "lasso"), "argument")
  expect_refusal(paralingam(X, search = "bestfirst"), "argument")
  expect_refusal(paralingam(X, backend = "CUDA"), "argument")
  expect_refusal(paralingam(X, na_action = na.omit), "argument")
})

test_that("numbers and flags out of range are refused", {
  X <- chain_data()
  for (threads in list(0, NA, 2.5, "2", 1:2, Inf)) {
    expect_refusal(paralingam(X, threads = threads), "argument")
  }
  expect_refusal(paralingam(X, penalty = -1), "argument")
  expect_refusal(paralingam(X, keep_data = NA), "argument")
  expect_refusal(total_effects(paralingam(X), level = 95), "argument")
})

test_that("an absurd number of threads does no harm", {
  skip_on_cran()
  X <- simulated(1, 2000, 70)$data
  expect_same_fit(paralingam(X, threads = 1e6), paralingam(X))
})

test_that("an unknown variable gets the nearest right one", {
  X <- setNames(as.data.frame(chain_data()), c("response", "dose", "level"))
  expect_refusal(total_effects(paralingam(X), from = "Dose"), "unknown_variable")
  expect_refusal(total_effects(paralingam(X), from = 1), "argument")
})
