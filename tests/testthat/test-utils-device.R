cuda_fit <- function() paralingam(diamond_data(200), backend = "cuda")

bootstrap_table <- function(fit, replicates = 12) {
  tidy(withr::with_seed(1, bootstrap_lingam(fit, replicates)))
}

cards_of <- function(cluster) {
  unlist(parallel::clusterEvalQ(cluster, paralingam::backend_info()$device$index))
}

test_that("the option must hold numbers of cards", {
  for (wrong in list("0", -1, 0.5, c(0, NA), numeric(), TRUE, 2^31)) {
    withr::local_options(paralingam.device = wrong)
    expect_error(cuda_available(), "paralingam.device", class = "paralingam_error_argument")
    expect_error(paralingam(chain_data()), "paralingam.device", class = "paralingam_error_argument")
  }
})

test_that("on a GPU, a card that is not there is refused until the option is unset", {
  skip_without_gpu()
  withr::with_options(list(paralingam.device = 1000), {
    expect_false(cuda_available())
    expect_error(cuda_fit(), "this process sees", class = "paralingam_error_cuda_unknown_device")
  })
  expect_identical(search_stats(cuda_fit())$backend, "cuda")
})

test_that("the option chooses the card, and by default a busy one is passed over", {
  skip_unless_emulated()
  machine <- c(SHIM_CARDS = 4, SHIM_BUSY_CARD = 0, SHIM_FULL_CARD = 3)
  outcomes <- in_new_process(machine, function(X) {
    vapply(list(NULL, 2, 0, 3, c(0, 2)), function(cards) {
      options(paralingam.device = cards)
      tryCatch({
        paralingam::paralingam(X, backend = "cuda")
        paste(utils::capture.output(paralingam::backend_info()), collapse = " ")
      }, error = function(error) class(error)[1])
    }, character(1))
  }, chain_data())
  expected <- c("(card 1)", "(card 2)", "cuda_device_busy", "cuda_device_memory", "(card 2)")
  for (k in seq_along(expected)) expect_match(outcomes[k], expected[k], fixed = TRUE)
})

test_that("by default a full card is passed over", {
  skip_unless_emulated()
  card <- in_new_process(c(SHIM_CARDS = 2, SHIM_FULL_CARD = 0), function(X) {
    paralingam::paralingam(X, backend = "cuda")
    paralingam::backend_info()$device$index
  }, chain_data())
  expect_identical(card, 1L)
})

test_that("the workers of a bootstrap go round the cards, however many chunks each gets", {
  skip_unless_emulated()
  fit <- cuda_fit()
  # Three workers get one chunk each of the first, and two each of the second.
  expected <- lapply(c(12, 48), bootstrap_table, fit = fit)
  cluster <- local_workers(3, c(SHIM_CARDS = 2))
  for (k in 1:2) {
    expect_identical(expect_silent(bootstrap_table(fit, c(12, 48)[k])), expected[[k]])
    expect_identical(sort(cards_of(cluster)), c(0L, 0L, 1L))
  }
})

test_that("a worker whose card is full uses the CPU, and the option keeps workers off that card", {
  skip_unless_emulated()
  fits <- list(cuda_fit(), var_lingam(series_data(200), backend = "cuda"))
  expected <- lapply(fits, bootstrap_table)
  local_workers(2, c(SHIM_CARDS = 2, SHIM_FULL_CARD = 1))
  expect_identical(expect_silent(bootstrap_table(fits[[1]])), expected[[1]])
  withr::local_options(paralingam.device = 1)
  for (k in seq_along(fits)) {
    warnings <- capture_warnings(result <- bootstrap_table(fits[[k]]))
    expect_length(warnings, 1)
    expect_match(warnings, "out of memory")
    expect_equal(result, expected[[k]])
  }
  withr::local_options(paralingam.device = 0)
  expect_identical(expect_silent(bootstrap_table(fits[[1]])), expected[[1]])
})

test_that("on a GPU, workers that see no card or were forked use the CPU", {
  skip_without_gpu()
  fit <- cuda_fit()
  expected <- bootstrap_table(fit)
  expect_cpu_steps_in <- function(reason) {
    expect_warning(result <- bootstrap_table(fit), reason,
                   class = "paralingam_warning_cuda_fallback")
    expect_equal(result, expected)
  }
  local_workers(2, c(CUDA_VISIBLE_DEVICES = ""))
  expect_cpu_steps_in("sees no device")
  skip_if_not(future::supportsMulticore())
  future::plan(future::multicore, workers = 2)
  expect_cpu_steps_in("forked")
})
