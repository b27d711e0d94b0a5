test_that("backend_info() agrees with cuda_available(), and says why not", {
  info <- backend_info()
  expect_identical(info$cuda_available, cuda_available())
  expect_identical(is.na(info$reason), info$cuda_available)
  expect_identical(identical(info$cause, "not_built"), !info$cuda_built)
  expect_match(printed(info), if (info$cuda_available) info$device$name else info$reason,
               fixed = TRUE)
})

test_that("without a device, cuda is an error with its cause and auto uses the CPU in silence", {
  skip_if_not_installed("callr")
  outcome <- callr::r(env = c(callr::rcmd_safe_env(), CUDA_VISIBLE_DEVICES = ""), function(X) {
    options(warn = 2)
    list(info = paralingam::backend_info(), auto = paralingam::paralingam(X),
         error = tryCatch(paralingam::paralingam(X, backend = "cuda"), error = identity))
  }, list(simulated(1, 4000, 150)$data))
  expect_true(outcome$info$cause %in% c("not_built", "no_driver", "old_driver", "no_device"))
  expect_s3_class(outcome$error, paste0("paralingam_error_cuda_", outcome$info$cause))
  expect_identical(search_stats(outcome$auto)$backend, "cpu")
})

test_that("on a GPU, every search gives the CPU's fit", {
  skip_without_gpu()
  X <- simulated(1, 3001, 40)$data
  X <- cbind(X, total = X[, 1] + X[, 2])
  expected <- quiet(paralingam(X, backend = "cpu"))
  for (search in c("best_first", "threshold", "exhaustive")) {
    fit <- quiet(paralingam(X, backend = "cuda", search = search))
    expect_identical(search_stats(fit)$backend, "cuda")
    expect_same_fit(fit, expected, tolerance = 1e-9)
  }
})

test_that("on a GPU, a tolerance gives the CPU's fit", {
  skip_without_gpu()
  fit_on <- function(...) {
    quiet(paralingam(flux_data(rounding = 1e-7), constant = "drop", tolerance = 1e-3, ...))
  }
  for (search in c("best_first", "threshold", "exhaustive")) {
    expect_same_fit(fit_on(backend = "cuda", search = search), fit_on(backend = "cpu"), 1e-9)
  }
})

test_that("on a GPU, priors, groups, series and the bootstrap give the CPU's results", {
  skip_without_gpu()
  results <- function(backend) {
    fit <- paralingam(diamond_data(), prior = prior_knowledge(sinks = "e"), backend = backend)
    lapply(list(fit, withr::with_seed(1, bootstrap_lingam(fit, 10)),
                multigroup_lingam(trial_data(), "arm", backend = backend),
                var_lingam(series_data(), backend = backend)), tidy)
  }
  expect_equal(results("cuda"), results("cpu"))
})

test_that("on a GPU, auto takes large problems alone, and a forked child is told why it cannot", {
  skip_without_gpu()
  X <- simulated(1, 1100, 100)$data
  backend_for <- function(X, ...) search_stats(paralingam(X, threads = 1, ...))$backend
  expect_identical(c(backend_for(X), backend_for(chain_data())), c("cuda", "cpu"))
  child <- parallel::mcparallel(list(
    quiet(backend_for(X)), class(tryCatch(backend_for(X, backend = "cuda"), error = identity))[1]
  ))
  expect_identical(parallel::mccollect(child)[[1]], list("cpu", "paralingam_error_cuda_forked"))
})
