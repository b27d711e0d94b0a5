seeded_bootstrap <- function(...) withr::with_seed(1, bootstrap_lingam(...))

local_cluster <- function(envir = parent.frame()) {
  skip_on_cran()
  cluster <- parallelly::makeClusterPSOCK(2, rscript_libs = .libPaths())
  old <- future::plan(future::cluster, workers = cluster)
  withr::defer(envir = envir, {
    suppressWarnings(future::plan(old))
    for (k in 1:2) try(parallel::stopCluster(cluster[k]), silent = TRUE)
  })
  cluster
}

test_that("a replicate is the fit of its resample, with the same settings and prior", {
  X <- diamond_data(150)
  prior <- prior_knowledge(sinks = "e", whitelist = c("a", "d"))
  boot <- seeded_bootstrap(paralingam(X, prior = prior, penalty = 0.3), 5)
  for (k in 1:5) {
    refit <- paralingam(X[core_resample_rows(boot$seeds[k], 1L, 150L), ], prior = prior,
                        penalty = 0.3)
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

test_that("a two-worker cluster gives the same result, and leaves the same random state", {
  fits <- list(paralingam(diamond_data(200)), multigroup_lingam(trial_data(), "arm"),
               var_lingam(series_data(200)))
  run <- function(fit) withr::with_seed(1, list(bootstrap_lingam(fit, 21), runif(1)))
  expected <- lapply(fits, run)
  local_cluster()
  expect_identical(lapply(fits, run), expected)
})

test_that("a lost worker is an error, never a short result", {
  skip_on_os("windows")
  cluster <- local_cluster()
  # The worker dies when it starts on its first chunk.
  parallel::clusterEvalQ(cluster[1], suppressMessages(
    trace("prior_flags", quote(tools::pskill(Sys.getpid(), tools::SIGKILL)), print = FALSE,
          where = asNamespace("paralingam"))
  ))
  expect_error(suppressWarnings(bootstrap_lingam(paralingam(chain_data()), 40)),
               class = "paralingam_error_worker_lost")
})

test_that("progress is reported through progressr", {
  withr::local_options(progressr.enable = TRUE)
  amounts <- numeric()
  withCallingHandlers(
    progressr::with_progress(seeded_bootstrap(paralingam(chain_data(100)), 40, threads = 1),
                             handlers = progressr::handler_void()),
    progression = function(step) if (step$type == "update") amounts <<- c(amounts, step$amount)
  )
  expect_identical(sum(amounts), 40)
  expect_gt(length(amounts), 1)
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
  expect_refusal(bootstrap_lingam(paralingam(simulated(1, 50, 30)$data)), "too_few_rows")
  expect_refusal(bootstrap_lingam(paralingam(chain_data(), keep_data = FALSE)), "no_data")
  expect_refusal(bootstrap_lingam(paralingam(chain_data(), edges = "none")), "no_edges")
  expect_refusal(bootstrap_lingam(multigroup_lingam(trial_data(), "arm")$drug), "one_group")
})

test_that("memory grows with the edges found, not with the pairs", {
  fit <- paralingam(simulated(1, 600, 60, "random")$data)
  growth <- object.size(seeded_bootstrap(fit, 30)) - object.size(seeded_bootstrap(fit, 10))
  expect_lt(as.numeric(growth) / 20, 60^2 * 8 / 3)
})
