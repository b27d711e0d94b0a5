seeded_bootstrap <- function(...) withr::with_seed(1, bootstrap_lingam(...))

test_that("a replicate is the fit of its resample, with the same settings and prior", {
  X <- diamond_data(150)
  prior <- prior_knowledge(sinks = "e", whitelist = c("a", "d"))
  boot <- seeded_bootstrap(paralingam(X, prior = prior, penalty = 0.3), 5)
  for (k in 1:5) {
    refit <- quiet(paralingam(X[core_resample_rows(boot$seeds[k], 1L, 150L), ], prior = prior,
                              penalty = 0.3))
    edges <- boot$edges[[1]][boot$edges[[1]]$replicate == k, ]
    expect_identical(names(X)[boot$orders[, k]], causal_order(refit))
    expect_equal(replace(matrix(0, 5, 5), cbind(edges$from, edges$to), edges$estimate),
                 unname(adjacency_matrix(refit)))
  }
})

test_that("resampling draws every row equally often", {
  rows <- unlist(lapply(1:2000, core_resample_rows, 1L, 50L))
  expect_identical(range(rows), c(1L, 50L))
  expect_gt(chisq.test(tabulate(rows))$p.value, 0.001)
})

test_that("the seed alone decides the result, not threads or chunks", {
  fit <- paralingam(simulated(1, 300, 12)$data)
  boot <- seeded_bootstrap(fit, 60, threads = 1)
  expect_identical(seeded_bootstrap(fit, 60, threads = 2), boot)
  expect_false(identical(withr::with_seed(2, bootstrap_lingam(fit, 60))$edges, boot$edges))
})

test_that("degenerate resamples are counted, and reported once", {
  X <- cbind(chain_data(100), rare = c(1, 2, rep(0, 98)))
  boot <- expect_caution(seeded_bootstrap(paralingam(X), 100), "degenerate")
  seeds <- withr::with_seed(1, sample.int(.Machine$integer.max, 100))
  is_constant <- vapply(seeds, function(seed) all(core_resample_rows(seed, 1L, 100L) > 2), TRUE)
  expect_identical(glance(boot),
                   data.frame(replicates = sum(!is_constant), degenerate = sum(is_constant)))

  X[, "rare"] <- X[, "rare"] + X[, "x"]
  expect_identical(glance(quiet(seeded_bootstrap(paralingam(X), 100))), glance(boot))
})

test_that("a fit that is collinear already can be resampled", {
  fit <- quiet(paralingam(transform(diamond_data(200), total = a + e)))
  expect_identical(glance(seeded_bootstrap(fit, 10))$degenerate, 0L)
})

test_that("what cannot be resampled is refused at once", {
  expect_refusal(bootstrap_lingam(quiet(paralingam(simulated(1, 50, 30)$data))), "too_few_rows")
  expect_refusal(bootstrap_lingam(paralingam(chain_data(), keep_data = FALSE)), "no_data")
  expect_refusal(bootstrap_lingam(paralingam(chain_data(), edges = "none")), "no_edges")
  expect_refusal(bootstrap_lingam(multigroup_lingam(trial_data(), "arm")$drug), "one_group")
})

test_that("memory grows with the edges found, not with the pairs", {
  fit <- paralingam(simulated(1, 600, 60, "random")$data)
  growth <- object.size(seeded_bootstrap(fit, 30)) - object.size(seeded_bootstrap(fit, 10))
  expect_lt(as.numeric(growth) / 20, 60^2 * 8 / 3)
})

test_that("resamples with far more edges than the fit get a warning, whose advice works", {
  X <- withr::with_seed(1, matrix(rexp(150 * 40), 150))
  boot <- expect_caution(seeded_bootstrap(paralingam(X), 20), "inflated_bootstrap")
  expect_match(printed(boot), "probabilities are inflated")
  expect_silent(seeded_bootstrap(paralingam(X, penalty = 5), 20))
  expect_silent(seeded_bootstrap(paralingam(X[, 1:8]), 20))
  expect_silent(seeded_bootstrap(paralingam(pbc_data()), 50))
})

test_that("a resample whose collinear columns break the prior is degenerate", {
  X <- transform(diamond_data(200), total = a + e)
  job <- replicate_job(models_of(quiet(paralingam(X, threads = 1))))
  job$prior <- prior_knowledge(sinks = "total", blacklist = c("a", "total"))
  expect_identical(run_replicates(1:2, job, job$settings)$replicates, list(NULL, NULL))
})

test_that("a field is taken from each replicate, and is NULL where one lacks it", {
  lists <- list(list(order = 1:3, to = 2), list(total = 1), list(), NULL, list(4),
                data.frame(from = 1, to = 5))
  expect_identical(core_field_of_each(lists, "to"), lapply(lists, `[[`, "to"))
  expect_identical(core_field_of_each(list(), "to"), list())
})
