test_that("the data follow the stated graph, with noise of unit variance", {
  for (graph in c("sparse", "dense", "random")) {
    truth <- simulated(1, 500, 30, graph)
    sorted <- truth$adjacency[truth$order, truth$order]
    expect_true(all(sorted[lower.tri(sorted, diag = TRUE)] == 0))
    expect_near(apply(truth$data - truth$data %*% truth$adjacency, 2, sd), rep(1, 30), 1e-9)
    expect_lt(max(apply(truth$data, 2, sd)), 2.2)
  }
})

test_that("the literal generator has the paper's weights and numbers of parents", {
  parents <- function(truth) colSums(truth$adjacency != 0)[truth$order[51:100]]
  sparse <- simulated(1, 10, 100, rescale = FALSE)
  expect_near(range(abs(sparse$adjacency[sparse$adjacency != 0])), c(0.5, 0.95), 0.01)
  expect_true(all(parents(sparse) %in% 1:20))
  expect_true(all(parents(simulated(1, 10, 100, "dense")) %in% 25:50))
})

test_that("with enough rows the true graph is found", {
  truth <- simulated(1, 20000, 10, "random")
  expect_near(adjacency_matrix(paralingam(truth$data)), truth$adjacency, 0.05)
})
