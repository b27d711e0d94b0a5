test_that("the adjacency matrix is [from, to], in the table's order", {
  X <- chain_data()
  fit <- paralingam(X)
  weights <- adjacency_matrix(fit)
  expect_identical(dimnames(weights), list(colnames(X), colnames(X)))
  expect_near(c(weights), c(0, 0, -3, 0, 0, 0, 0, 2, 0), 0.1)
  expect_identical(coef(fit), weights)
  expect_equal(adjacency_matrix(fit, standardized = TRUE)["x", "y"], cor(X)["x", "y"])
  expect_equal(igraph::as_adjacency_matrix(fit, attr = "weight", sparse = FALSE), weights)
})

test_that("as.igraph() gives a plain graph with the weights asked for", {
  fit <- paralingam(chain_data())
  signed <- as.igraph(fit)
  expect_s3_class(signed, "igraph", exact = TRUE)
  expect_null(attr(signed, "paralingam"))
  expect_identical(igraph::E(signed)$weight, igraph::E(fit)$weight)
  expect_equal(igraph::distances(as.igraph(fit, "absolute"))["x", "z"], sum(abs(coef(fit))))
  expect_equal(igraph::distances(as.igraph(fit, "none"))["x", "z"], 2)
})

test_that("tidy(), glance() and search_stats() describe the fit", {
  fit <- paralingam(chain_data())
  expect_named(tidy(fit), c("from", "to", "estimate", "standardized"))
  expect_identical(tidy(fit)$from, c("x", "y"))
  expect_identical(glance(fit), data.frame(method = "DirectLiNGAM", nobs = 1000L, omitted = 0L,
                                           variables = 3L, edges = 2L, determined = 0L,
                                           gaussian = 0L))
  expect_named(search_stats(fit),
               c("backend", "simd", "threads", "pair_tests", "order_seconds", "edge_seconds"))
})

test_that("a graph without edges has an empty table", {
  fit <- paralingam(diamond_data()[c("a", "e")])
  expect_identical(tidy(fit), tidy(paralingam(chain_data()))[0, ])
  expect_identical(igraph::E(fit)$weight, numeric())
})
