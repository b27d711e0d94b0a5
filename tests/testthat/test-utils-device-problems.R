test_that("each failure of a device has its own message", {
  for (cause in setdiff(names(device_advice), "memory")) {
    expect_refusal(stop_on_failure(list(failure = cause, detail = "")), paste0("cuda_", cause))
  }
  expect_caution(warn_of_fallback(list(failure = "device_failed", detail = "code 700")),
                 "cuda_fallback")
})

test_that("each error of the driver gets its own cause and remedy", {
  causes <- c("3" = "not_started", "46" = "device_busy", "802" = "system_not_ready",
              "803" = "driver_mismatch", "804" = "compat_unsupported", "999" = "device_failed")
  remedies <- c("3" = "nvidia-smi", "46" = "exclusive", "802" = "fabricmanager", "803" = "Reboot",
                "804" = "cuda-compat", "999" = "Restart R")
  for (code in names(causes)) {
    outcome <- in_new_process(failing_driver(code), function(X) {
      list(info = paralingam::backend_info(),
           error = tryCatch(paralingam::paralingam(X, backend = "cuda"), error = identity))
    }, chain_data())
    expect_identical(outcome$info$cause, causes[[code]])
    expect_match(outcome$info$reason, paste0("CUDA error ", code, ":"))
    expect_identical(class(outcome$error)[1], paste0("paralingam_error_cuda_", causes[[code]]))
    expect_s3_class(outcome$error, "paralingam_error_cuda_device_failed")
    expect_match(conditionMessage(outcome$error), remedies[[code]])
  }
})

test_that("error 3 in a forked child is blamed on the fork, wherever the package was loaded", {
  causes <- in_new_process(failing_driver(3), function() {
    in_child <- function() {
      parallel::mccollect(parallel::mcparallel(paralingam::backend_info()$cause))[[1]]
    }
    before_loading <- in_child()
    loadNamespace("paralingam")
    c(before_loading, in_child(), paralingam::backend_info()$cause)
  })
  expect_identical(causes, c("forked", "forked", "not_started"))
})

test_that("after an error that poisons the card, CUDA is unavailable and auto uses the CPU", {
  skip_unless_emulated()
  X <- simulated(1, 1100, 100)$data
  outcome <- in_new_process(c(SHIM_FAILING_CALL = 1000), function(X) {
    list(before = paralingam::cuda_available(),
         error = tryCatch(paralingam::paralingam(X, backend = "cuda"), error = identity),
         after = paralingam::cuda_available(), info = paralingam::backend_info(),
         warning = tryCatch(paralingam::paralingam(X, threads = 1), warning = identity),
         auto = suppressWarnings(paralingam::paralingam(X, threads = 1)))
  }, X)
  expect_identical(outcome[c("before", "after")], list(before = TRUE, after = FALSE))
  expect_s3_class(outcome$error, "paralingam_error_cuda_device_failed")
  expect_match(printed(outcome$info), "Restart R")
  expect_s3_class(outcome$warning, "paralingam_warning_cuda_fallback")
  expect_same_fit(outcome$auto, paralingam(X, backend = "cpu"))
})
