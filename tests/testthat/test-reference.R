test_that("Boston and pbc give the published answers", {
  skip_if_not_installed("MASS")
  expect_answer(quiet(paralingam(MASS::Boston)), "boston")
  expect_answer(paralingam(pbc_data()), "pbc")
  expect_answer(paralingam(pbc_data(), prior = prior_knowledge(tiers = pbc_tiers)), "pbc_tiers")
})

test_that("stock returns give the published VAR-LiNGAM", {
  expect_answer(var_lingam(100 * diff(log(EuStockMarkets)), lags = 2), "eustock_var2")
})

test_that("the public tables give the published answers", {
  files <- c(sachs_obs = "sachs_obs.csv", netsim4 = "netsim4.csv", netsim6 = "netsim6.csv",
             pbmc_lognorm = "pbmc_lognorm_700x200.csv")
  for (name in names(files)) {
    expect_answer(paralingam(public_data(files[[name]])), name, public_answers())
  }
  expect_answer(multigroup_lingam(public_data("sachs_full.csv"), "condition"), "sachs_groups",
                public_answers())
})

test_that("the fluxes give the reference order, and one warning for 63 determined variables", {
  X <- public_data("ecoli_core_flux.csv.gz")
  warnings <- capture_warnings(fit <- paralingam(X))
  expect_length(warnings, 1)
  expect_match(warnings, "63 variables are exact combinations")
  expect_identical(causal_order(fit), readLines(file.path(public_answers(), "flux_order.txt")))
  expect_setequal(names(X)[igraph::V(fit)$determined],
                  readLines(file.path(public_answers(), "flux_determined.txt")))
})

test_that("gene counts with more genes than cells are refused", {
  expect_error(paralingam(public_data("pbmc_counts_700x765.csv.gz")), "700 rows for 765 variables",
               class = "paralingam_error_too_few_rows")
})
