for (backend in c("cpu", "cuda")) {
  place <- if (backend == "cuda") "on a GPU, " else ""

  fit_with <- function(estimator, X, ...) {
    if (backend == "cuda") skip_without_gpu()
    fit <- estimator(X, ..., backend = backend)
    expect_identical(search_stats(fit)$backend, backend)
    fit
  }

  test_that(paste0(place, "Boston and pbc give the published answers"), {
    skip_if_not_installed("MASS")
    expect_answer(quiet(fit_with(paralingam, MASS::Boston)), "boston")
    expect_answer(fit_with(paralingam, pbc_data()), "pbc")
    expect_answer(fit_with(paralingam, pbc_data(), prior = prior_knowledge(tiers = pbc_tiers)),
                  "pbc_tiers")
  })

  test_that(paste0(place, "stock returns give the published VAR-LiNGAM"), {
    expect_answer(fit_with(var_lingam, 100 * diff(log(EuStockMarkets)), lags = 2), "eustock_var2")
  })

  test_that(paste0(place, "the public tables give the published answers"), {
    files <- c(sachs_obs = "sachs_obs.csv", netsim4 = "netsim4.csv", netsim6 = "netsim6.csv",
               pbmc_lognorm = "pbmc_lognorm_700x200.csv")
    for (name in names(files)) {
      expect_answer(fit_with(paralingam, public_data(files[[name]])), name, public_answers())
    }
    # These are raw intensities, whose spread grows with their level.
    sachs <- public_data("sachs_full.csv")
    groups <- suppressWarnings(fit_with(multigroup_lingam, sachs, "condition"),
                               classes = "paralingam_warning_shared_spread")
    expect_answer(groups, "sachs_groups", public_answers())
  })

  test_that(paste0(place, "the fluxes give the reference order, and one warning for 63 determined ",
                   "variables"), {
    X <- public_data("ecoli_core_flux.csv.gz")
    warnings <- capture_warnings(fit <- fit_with(paralingam, X))
    expect_length(warnings, 1)
    expect_match(warnings, "63 variables are exact combinations")
    expect_identical(causal_order(fit), readLines(file.path(public_answers(), "flux_order.txt")))
    expect_setequal(names(X)[igraph::V(fit)$determined],
                    readLines(file.path(public_answers(), "flux_determined.txt")))
  })
}

test_that("gene counts with more genes than cells are refused", {
  expect_error(paralingam(public_data("pbmc_counts_700x765.csv.gz")), "700 rows for 765 variables",
               class = "paralingam_error_too_few_rows")
})
