expect_oriented_chain <- function(skeleton, X) {
  fit <- paralingam(X, prior = as_prior_knowledge(skeleton, directed = TRUE), edges = "ols")
  expect_identical(arcs_of(fit), c("x y", "y z"))
}

pc_of <- function(X) {
  pcalg::pc(list(C = cor(X), n = nrow(X)), pcalg::gaussCItest, 0.01, labels = colnames(X))
}

ges_of <- function(X) {
  pcalg::ges(new(getClass("GaussL0penObsScore", where = asNamespace("pcalg")), as.matrix(X)))
}

expect_collider <- function(graph) {
  prior <- as_prior_knowledge(graph, directed = TRUE)
  expect_setequal(do.call(paste, prior$whitelist), c("b d", "c d"))
  expect_identical(nrow(prior$blacklist), 2L * (10L - 4L))
  expect_identical(nrow(as_prior_knowledge(graph)$whitelist), 0L)
}

test_that("LiNGAM orients the chain that PC and GES leave undirected", {
  skip_if_not_installed("pcalg")
  X <- chain_data()
  found <- pc_of(X)
  expect_true(isSymmetric(as(found@graph, "matrix")))
  expect_oriented_chain(found, X)
  expect_oriented_chain(ges_of(X), X)
})

test_that("pcalg's directed edges keep their direction, in each of its forms", {
  skip_if_not_installed("pcalg")
  found <- pc_of(diamond_data())
  for (graph in list(found, found@graph, as(found, "amat"), ges_of(diamond_data()))) {
    expect_collider(graph)
  }
})

test_that("bnlearn's learners give a prior too", {
  skip_if_not_installed("bnlearn")
  X <- as.data.frame(chain_data())
  expect_oriented_chain(bnlearn::pc.stable(X), X)
  expect_collider(bnlearn::pc.stable(diamond_data()))
  expect_collider(bnlearn::cpdag(bnlearn::model2network("[a][e][b|a][c|a][d|b:c]")))
})

test_that("a cycle of directed edges is an error only if they bind", {
  cycle <- igraph::make_graph(c("x", "y", "y", "z", "z", "x"))
  expect_identical(causal_order(paralingam(chain_data(), prior = as_prior_knowledge(cycle))),
                   c("x", "y", "z"))
  expect_refusal(as_prior_knowledge(cycle, directed = TRUE), "prior_cycle")
})

test_that("a plain matrix gives its skeleton, but no directions", {
  weights <- adjacency_matrix(paralingam(chain_data()))
  expect_identical(as_prior_knowledge(weights), as_prior_knowledge(t(weights)))
  expect_setequal(with(as_prior_knowledge(weights)$blacklist, paste(from, to)), c("x z", "z x"))
  expect_refusal(as_prior_knowledge(weights, directed = TRUE), "orientation")
  expect_refusal(as_prior_knowledge(unname(weights)), "argument")
})

test_that("a matrix that is not one of adjacencies does not become an empty prior in silence", {
  known <- matrix(c(0, 0, -1, 0), 2, dimnames = list(c("a", "b"), c("a", "b")))
  expect_refusal(as_prior_knowledge(known), "prior_coding")
  expect_error(as_prior_knowledge(unname(known)), class = "paralingam_error_prior_coding")
  expect_identical(as_prior_knowledge(known != 0), as_prior_knowledge(0.5 * known))
  expect_caution(as_prior_knowledge(cor(chain_data())), "empty_prior")
})

test_that("a fit gives the graph that was fitted, whatever was done to its igraph", {
  fit <- paralingam(diamond_data())
  igraph::V(fit)$name <- LETTERS[1:5]
  expect_setequal(do.call(paste, as_prior_knowledge(fit, TRUE)$whitelist), arcs_of(fit))
})

test_that("a learner's directions are not reversed on Gaussian noise in silence", {
  skip_if_not_installed("pcalg")
  X <- get(data("gmG", package = "pcalg", envir = environment())[1])$x
  X <- `colnames<-`(X, letters[1:8])
  found <- pcalg::pc(list(C = cor(X), n = nrow(X)), pcalg::gaussCItest, 0.01, labels = colnames(X))
  expect_caution(paralingam(X, prior = as_prior_knowledge(found), edges = "ols"),
                 "discarded_directions")
  kept <- expect_silent(paralingam(X, prior = as_prior_knowledge(found, TRUE), edges = "ols"))
  expect_identical(compare_graphs(kept, found)$reversed, 0L)
})
