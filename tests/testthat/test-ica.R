seeded_ica <- function(X, ..., seed = 1) {
  skip_if_not_installed("fastICA")
  skip_if_not_installed("clue")
  withr::with_seed(seed, ica_lingam(X, ...))
}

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
