test_that("each package's as.igraph() takes the other's objects", {
  skip_if_not_installed("bnlearn")
  X <- diamond_data(300)
  fit <- paralingam(X)
  network <- bnlearn::hc(X)
  arcs <- igraph::as_edgelist
  expect_identical(arcs(bnlearn::as.igraph(fit)), arcs(as.igraph(fit)))
  for (theirs in list(network, bnlearn::bn.fit(network, X))) {
    expect_identical(arcs(as.igraph(theirs)), arcs(bnlearn::as.igraph(theirs)))
  }
})
