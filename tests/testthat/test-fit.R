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

test_that("some of the groups are still groups, but cannot be resampled without the rest", {
  fit <- multigroup_lingam(diamond_data(900), rep(c("p", "q", "r"), 300))
  expect_identical(unique(tidy(fit[c("r", "p")])$group), c("r", "p"))
  expect_identical(nobs(fit[-1]), 600L)
  expect_match(printed(head(fit, 2)), "2 groups")
  expect_error(bootstrap_lingam(fit[1:2]), class = "paralingam_error_one_group")
  expect_identical(fit[0], unclass(fit)[0])
})
