quiet <- function(code) {
  suppressMessages(suppressWarnings(code, classes = "paralingam_warning"),
                   classes = c("paralingam_message_omitted", "paralingam_message_constant"))
}

arcs_of <- function(fit) with(tidy(fit), sort(paste(from, to)))

expect_same_fit <- function(fit, expected, tolerance = 0) {
  expect_identical(causal_order(fit), causal_order(expected))
  expect_equal(tidy(fit), tidy(expected), tolerance = tolerance)
}

expect_near <- function(actual, expected, within) {
  expect_length(actual, length(expected))
  expect_lt(max(abs(actual - expected)), within)
}

# `table` has our estimates and standard errors of `terms` in `model`, from lm() or its like.
expect_coefficients <- function(table, model, terms) {
  expect_equal(table$estimate, unname(coef(model)[terms]), tolerance = 1e-6)
  expect_equal(table$std.error, unname(sqrt(diag(vcov(model)))[terms]), tolerance = 1e-6)
}

expect_answer <- function(fit, name, folder = test_path("fixtures")) {
  expect_identical(causal_order(fit), readLines(file.path(folder, paste0(name, "_order.txt"))))
  expected <- read.csv(file.path(folder, paste0(name, "_edges.csv")))
  found <- tidy(fit)
  keys <- function(edges) do.call(paste, edges[setdiff(names(expected), "weight")])
  expect_setequal(keys(found), keys(expected))
  ratios <- found$estimate[match(keys(expected), keys(found))] / expected$weight
  expect_lt(max(abs(ratios - 1)), 1e-6)
}

# Snapshots the text alone, which unlike the layout is the same in every version of testthat. On
# CRAN a snapshot would skip the rest of its test.
expect_text <- function(condition) {
  testthat::local_reproducible_output(width = 1000)
  text <- conditionMessage(condition)
  if (identical(Sys.getenv("NOT_CRAN"), "true")) expect_snapshot_output(writeLines(text))
}

expect_refusal <- function(code, cause) {
  error <- expect_error(code, class = paste0("paralingam_error_", cause))
  expect_s3_class(error, "paralingam_error")
  expect_text(error)
}

# Expects exactly one warning, and returns the value.
expect_caution <- function(code, cause) {
  warnings <- list()
  value <- withCallingHandlers(code, warning = function(warning) {
    warnings[[length(warnings) + 1]] <<- warning
    invokeRestart("muffleWarning")
  })
  expect_length(warnings, 1)
  expect_s3_class(warnings[[1]], paste0("paralingam_warning_", cause))
  expect_s3_class(warnings[[1]], "paralingam_warning")
  expect_text(warnings[[1]])
  invisible(value)
}

printed <- function(x) gsub(" +", " ", paste(capture.output(print(x)), collapse = " "))

# CI runs the tests with two versions of R, and a long simulation gains nothing from the second.
skip_if_simulated_elsewhere <- function() {
  skip_on_cran()
  skip_if(nzchar(Sys.getenv("PARALINGAM_SKIP_SIMULATIONS")), "a simulation, which runs elsewhere")
}
