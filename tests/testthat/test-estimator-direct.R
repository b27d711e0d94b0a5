test_that("a chain is recovered, as an igraph", {
  X <- chain_data()
  fit <- paralingam(X)
  expect_s3_class(fit, c("paralingam", "igraph"), exact = TRUE)
  expect_true(igraph::is_dag(fit))
  expect_identical(causal_order(fit), c("x", "y", "z"))
  expect_identical(arcs_of(fit), c("x y", "y z"))
  expect_identical(igraph::V(fit)$name, c("z", "x", "y"))
  expect_identical(igraph::V(fit)$order, c(3L, 1L, 2L))
  expect_near(igraph::E(fit)["y" %->% "z"]$weight, -3, 0.05)
})

test_that("weights, intercepts and deviations are those of least squares on the parents", {
  X <- diamond_data()
  fit <- paralingam(X)
  expected <- lm(d ~ b + c, X)
  expect_equal(adjacency_matrix(fit)[c("b", "c"), "d"], coef(expected)[-1])
  expect_equal(igraph::V(fit)["d"]$intercept, coef(expected)[[1]])
  expect_equal(igraph::V(fit)["d"]$sigma, sigma(expected))
  expect_equal(igraph::V(fit)["a"]$sigma, sd(X$a))
  expect_equal(igraph::V(fit)["a"]$intercept, mean(X$a))
})

test_that("ols keeps every earlier variable, and none keeps only the order", {
  X <- chain_data()
  full <- adjacency_matrix(paralingam(X, edges = "ols"))
  expect_equal(full[c("x", "y"), "z"], coef(lm(z ~ x + y, as.data.frame(X)))[-1])

  bare <- paralingam(X, edges = "none")
  expect_identical(causal_order(bare), c("x", "y", "z"))
  expect_equal(igraph::ecount(bare), 0)
  expect_refusal(adjacency_matrix(bare), "no_edges")
})

test_that("a larger penalty gives fewer edges", {
  X <- simulated(1, 300, 20, "dense")$data
  counts <- vapply(c(0, 1, 10), function(penalty) nrow(tidy(paralingam(X, penalty = penalty))), 1L)
  expect_true(all(diff(counts) < 0))
})

test_that("keep_data = FALSE leaves the rows out of a saved fit", {
  X <- chain_data(20000)
  rownames(X) <- paste0("patient", seq_len(nrow(X)))
  fit <- paralingam(X, keep_data = FALSE)
  expect_lt(length(serialize(fit, NULL)), 10000)
  expect_same_fit(fit, paralingam(X))
  expect_refusal(residuals(fit), "no_data")
})

test_that("one column and two columns can be fitted", {
  X <- chain_data()
  one <- paralingam(X[, "x", drop = FALSE])
  expect_identical(adjacency_matrix(one), matrix(0, 1, 1, dimnames = list("x", "x")))
  expect_equal(c(residuals(one)), X[, "x"] - mean(X[, "x"]))
  expect_identical(arcs_of(paralingam(X[, c("y", "x")])), "x y")
})

test_that("one outlier of a million among 600,000 rows overflows nothing", {
  X <- chain_data(600000)
  X[5, ] <- X[5, ] + 1e6 * c(-6, 1, 2)
  fit <- quiet(paralingam(X))
  expect_identical(causal_order(fit), reference_order(X))
  expect_true(all(is.finite(adjacency_matrix(fit))))

  X <- chain_data(600000)
  X[5, "z"] <- 1e6
  expect_identical(causal_order(quiet(paralingam(X))), reference_order(X))
})
