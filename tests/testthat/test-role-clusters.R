clustered_data <- function(clusters = 40) {
  withr::with_seed(1, claim_simulations()$draw_clusters(runif, clusters))
}

cluster_effects <- function(fit, ..., replicates = 40) {
  total_effects(withr::with_seed(1, bootstrap_lingam(fit, replicates, ...)))
}

test_that("copies of each row add nothing once they are drawn as a cluster", {
  X <- chain_data(200)
  copied <- quiet(paralingam(X[rep(1:200, each = 9), ]))
  spread <- function(...) {
    subset(cluster_effects(..., replicates = 150), from == "x" & to == "y")$std.error
  }
  expect_near(spread(copied, cluster = rep(1:200, each = 9)) / spread(paralingam(X)), 1, 0.25)
  expect_lt(spread(copied, cluster = 1:1800) / spread(paralingam(X)), 0.5)
})

test_that("`cluster` has a value for each row of the table, whatever the fit left out", {
  X <- clustered_data()
  expected <- cluster_effects(paralingam(X[-(1:13), -1]), cluster = X$cluster[-(1:13)])
  X$x[1:13] <- NA
  fit <- quiet(paralingam(X[-1], na_action = "omit"))
  for (labels in list(X$cluster, paste("P", X$cluster), replace(factor(X$cluster), 1, NA))) {
    expect_identical(cluster_effects(fit, cluster = labels), expected)
  }
  expect_refusal(bootstrap_lingam(fit, cluster = X$cluster[-(1:13)]), "argument")
  expect_refusal(bootstrap_lingam(fit, cluster = replace(X$cluster, 20, NA)), "missing_values")
})

test_that("every estimator draws whole clusters", {
  withr::local_seed(1)
  X <- clustered_data()
  fits <- quiet(list(paralingam(X[-1]), sparse_lingam(X[-1]), ica_lingam(X[-1]),
                     multigroup_lingam(X[-1], X$cluster %% 2),
                     multigroup_lingam(X[-1], rep(1:2, 200))))
  for (fit in fits) {
    boot <- quiet(bootstrap_lingam(fit, 3, cluster = X$cluster))
    expect_match(printed(boot), "clusters")
    drawn <- unlist(lapply(seq_along(boot$models), function(group) {
      replicate_drawer(boot, group)(boot$seeds[1])$values[, 1]
    }))
    counts <- tabulate(match(drawn, X$x), nrow(X))
    expect_equal(counts, ave(counts, X$cluster))
    expect_true(any(counts == 0))
  }
})

test_that("few clusters get a warning, and a handful a refusal", {
  X <- clustered_data(12)
  fit <- quiet(paralingam(X[-1]))
  expect_caution(withr::with_seed(1, bootstrap_lingam(fit, 5, cluster = X$cluster)), "few_clusters")
  expect_refusal(bootstrap_lingam(fit, cluster = X$cluster %% 3), "few_clusters")
})

test_that("intervals from clusters cover, where those from rows do not", {
  skip_if_simulated_elsewhere()
  shares <- withr::with_seed(1, claim_simulations()$cluster_claims(25, runif, 50, 60))
  expect_gte(min(shares[c("covered", "covered_by_halves")]), 0.85)
  expect_lt(shares[["covered_by_rows"]], 0.8)
})
