seeded_ica <- function(X, ..., seed = 1) withr::with_seed(seed, ica_lingam(X, ...))

test_that("ICA finds the graph, with DirectLiNGAM's edges, in any units", {
  X <- diamond_data()
  fit <- seeded_ica(X)
  expect_s3_class(fit, c("paralingam", "igraph"), exact = TRUE)
  expect_equal(adjacency_matrix(fit), adjacency_matrix(paralingam(X)))
  expect_equal(coef(seeded_ica(transform(X, a = 1e-170 * a, d = 1e8 * d)), standardized = TRUE),
               coef(fit, standardized = TRUE))
  expect_identical(causal_order(seeded_ica(X["a"])), "a")
})

test_that("ICA follows the seed", {
  X <- withr::with_seed(1, matrix(rnorm(800), 100))
  order_for <- function(seed) causal_order(quiet(seeded_ica(X, seed = seed)))
  expect_identical(order_for(1), order_for(1))
  expect_gt(length(unique(lapply(1:5, order_for))), 1)
})

test_that("an ICA fit has a bootstrap, effects and checks", {
  fit <- seeded_ica(chain_data())
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 10))
  expect_identical(tidy(boot)$probability[1:2], c(1, 1))
  expect_near(total_effects(boot, "x", "z")$estimate, -6, 0.3)
  expect_true(check_assumptions(fit)$non_gaussian)
})

test_that("ICA refuses collinear columns and options that it lacks", {
  seeded_ica(chain_data())
  expect_refusal(seeded_ica(transform(diamond_data(), total = a + b)), "collinear")
  expect_refusal(seeded_ica(chain_data(), backend = "cpu"), "argument")
})

test_that("one edge far stronger than the rest does not upset the order", {
  withr::local_seed(1)
  for (seed in 1:10) {
    a <- runif(5000)
    b <- a + runif(5000)
    X <- cbind(c = 20 * a + b + runif(5000), a, b)
    expect_identical(causal_order(seeded_ica(X, seed = seed)), c("a", "b", "c"))
  }
})

test_that("a failure to converge is stored, printed, and counted in the bootstrap", {
  expect_true(search_stats(seeded_ica(chain_data()))$converged)
  X <- withr::with_seed(1, matrix(rnorm(1600), 200))
  fit <- expect_caution(seeded_ica(X), "not_converged")
  expect_false(search_stats(fit)$converged)
  expect_match(printed(fit), "did not converge")
  expect_warning(boot <- withr::with_seed(1, bootstrap_lingam(fit, 8)), "of 8 replicates did not",
                 class = "paralingam_warning_not_converged")
  expect_match(printed(boot), "of 8 replicates did not converge")
})
