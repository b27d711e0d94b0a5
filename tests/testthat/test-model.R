test_that("editing a fit's attributes does not change what it reports", {
  fit <- paralingam(chain_data())
  edited <- fit
  igraph::E(edited)$weight <- 1
  igraph::V(edited)$name <- c("a", "b", "c")
  expect_same_fit(edited, fit)
  expect_refusal(causal_order(igraph::delete_edges(fit, 1)), "not_a_fit")
})

test_that("a fit survives saveRDS() and a new process", {
  skip_if_not_installed("callr")
  fit <- paralingam(chain_data())
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  reopen <- function(file) list(paralingam::tidy(readRDS(file)), stats::residuals(readRDS(file)))
  expect_identical(callr::r(reopen, list(file)), list(tidy(fit), residuals(fit)))
})

test_that("every kind of object in format 1 opens whole", {
  skip_if_not_installed("fastICA")
  skip_if_not_installed("clue")
  stored <- readRDS(test_path("fixtures", "format-1.rds"))
  fresh <- stored_objects()
  for (name in setdiff(names(fresh), "info")) {
    expect_identical(printed(stored[[name]]), printed(fresh[[name]]))
  }
  expect_match(printed(stored$info), "CUDA: not built")
  for (name in c("fit", "groups", "series", "ica")) {
    expect_equal(residuals(stored[[name]]), residuals(fresh[[name]]))
    expect_gt(nrow(drawn_text(plot(stored[[name]]))), 0)
    boot <- withr::with_seed(1, bootstrap_lingam(stored[[name]], 2))
    expect_identical(glance(boot)$replicates, 2L)
  }
  for (name in c("fit", "boot", "groups_boot", "series_boot")) {
    expect_equal(total_effects(stored[[name]]), total_effects(fresh[[name]]))
  }
  expect_same_fit(paralingam(diamond_data(150), prior = stored$prior), stored$fit, 1e-9)
  expect_equal(igraph::as_data_frame(as.igraph(stored$fit), "both"),
               igraph::as_data_frame(fresh$fit, "both"))
  expect_true(suppressMessages(igraph::is_dag(stored$fit)))
})

test_that("an object from a later version is refused", {
  fit <- paralingam(chain_data())
  attr(fit, "paralingam")$format_version <- 99L
  expect_refusal(tidy(fit), "newer_format")
})
