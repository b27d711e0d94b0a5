arc_table <- function(...) {
  ends <- matrix(unlist(strsplit(c(...), " ")), 2)
  data.frame(from = ends[1, ], to = ends[2, ])
}

random_marks <- function(names) {
  marks <- matrix(0, length(names), length(names), dimnames = list(names, names))
  marks[upper.tri(marks)] <- rbinom(choose(length(names), 2), 1, 0.4)
  shuffled <- sample(names)
  `dimnames<-`(marks[shuffled, shuffled], dimnames(marks))
}

test_that("each kind of agreement is counted once", {
  x <- arc_table("a b", "a b", "c b", "c d", "d c", "d e", "e d", "a e", "a c", "c a", "f a")
  truth <- arc_table("a b", "b c", "c d", "d e", "e d", "b d", "a f", "f a")
  expect_equal(compare_graphs(x, truth),
               data.frame(right = 2L, reversed = 1L, false = 2L, missed = 1L, shd = 6L,
                          precision = 2 / 7, recall = 2 / 6, f1 = 4 / 13, undirected = 2L))
  expect_identical(unlist(compare_graphs(x[0, ], truth)[c("precision", "recall", "f1")]),
                   c(precision = NA, recall = 0, f1 = 0))
})

test_that("every form of one graph is read the same way round", {
  fit <- paralingam(diamond_data(300))
  weights <- adjacency_matrix(fit)
  forms <- list(fit, as.igraph(fit), tidy(fit), as.matrix(tidy(fit)[1:2]), weights, sign(weights),
                weights[5:1, ] != 0, as.data.frame(weights), list(adjacency = weights),
                consensus_graph(bootstrap_with(rep(list(arcs_of(fit)), 2))))
  if (rlang::is_installed("Matrix")) forms <- c(forms, Matrix::Matrix(weights, sparse = TRUE))
  truth <- arc_table("a b", "a c", "b d", "d c")
  for (form in forms) {
    expect_identical(unlist(compare_graphs(form, truth)[1:4], use.names = FALSE), c(3L, 1L, 0L, 0L))
  }
  skeleton <- igraph::graph_from_data_frame(truth, FALSE, letters[1:5])
  expect_identical(compare_graphs(skeleton, fit)$undirected, 4L)
})

test_that("the distance is pcalg's, and its objects are read their way round", {
  skip_if_not_installed("pcalg")
  withr::local_seed(1)
  for (k in 1:5) {
    graphs <- replicate(2, methods::as(random_marks(letters[1:7]), "graphNEL"))
    graphs[[1]] <- pcalg::dag2cpdag(graphs[[1]])
    expect_equal(do.call(compare_graphs, graphs)$shd, do.call(pcalg::shd, graphs))
  }
  X <- diamond_data(2000)
  fit <- paralingam(X)
  found <- pcalg::pc(list(C = cor(X), n = 2000), pcalg::gaussCItest, 0.001, labels = names(X))
  scored <- pcalg::ges(methods::new("GaussL0penObsScore", X))
  for (form in list(found, methods::as(found, "amat"), scored)) {
    expect_identical(unlist(compare_graphs(form, fit)[c("right", "undirected", "shd")]),
                     c(right = 2L, undirected = 2L, shd = 2L))
  }
  expect_identical(compare_graphs(as_gauss_pardag(fit), fit)$f1, 1)
  expect_refusal(compare_graphs(structure(as_amat(fit), type = "pag"), fit), "argument")
})

test_that("the distance is bnlearn's", {
  skip_if_not_installed("bnlearn")
  withr::local_seed(1)
  network <- function() {
    bnlearn::`amat<-`(bnlearn::empty.graph(letters[1:7]), value = random_marks(letters[1:7]))
  }
  for (k in 1:5) {
    x <- bnlearn::cpdag(network())
    truth <- network()
    expect_equal(compare_graphs(x, truth)$shd, bnlearn::shd(x, truth, cpdag = FALSE))
  }
  fit <- paralingam(diamond_data(300))
  expect_identical(compare_graphs(as_bn_fit(fit), fit)$f1, 1)
  expect_identical(compare_graphs(bnlearn::as.bn(fit), fit)$f1, 1)
})

test_that("undecided edges are undirected, and pairs are no edges", {
  consensus <- consensus_graph(bootstrap_with(list(c("a b", "b d"), c("b a", "b d"))), 0.9)
  for (form in list(consensus, tidy(consensus), as.igraph(consensus, full = TRUE))) {
    expect_identical(unlist(compare_graphs(form, arc_table("a b", "b d"))[c(1, 9)]),
                     c(right = 1L, undirected = 1L))
  }
  fit <- confounded_lingam(frailty_data())
  for (form in list(fit, as.igraph(fit, full = TRUE))) {
    expect_identical(compare_graphs(form, arc_table("dose marker"))$shd, 0L)
  }
})

test_that("groups, lags and visits are matched", {
  groups <- multigroup_lingam(trial_data(), "arm")
  truth <- cbind(arc_table("marker outcome", "outcome marker"), group = c("drug", "placebo"))
  expect_identical(compare_graphs(groups, truth)[1:3],
                   data.frame(group = c("placebo", "drug"), right = 0:1, reversed = 1:0))
  expect_identical(compare_graphs(groups, groups[2:1])$f1, c(1, 1))
  expect_refusal(compare_graphs(groups[[1]], truth), "several_groups")

  series <- var_lingam(series_data())
  truth <- cbind(arc_table("x y", "x x", "x y"), lag = c(0, 1, 1))
  expect_identical(unlist(compare_graphs(series, truth)[1:4], use.names = FALSE), c(2L, 0L, 1L, 1L))
  expect_message(same_time <- compare_graphs(series, arc_table("x y")), "same-time edges")
  expect_identical(same_time$shd, 0L)

  visits <- readRDS(test_path("fixtures", "format-2-cohort.rds"))$objects$visits
  expect_identical(unlist(compare_graphs(visits, tidy(visits)[-1, ])[c("false", "shd")]),
                   c(false = 1L, shd = 1L))
  expect_identical(compare_graphs(as.igraph(visits, full = TRUE), visits)$f1, 1)
  expect_refusal(compare_graphs(series, tidy(visits)), "argument")
})

test_that("names that do not match are reported, and what is no graph is refused", {
  fit <- paralingam(chain_data())
  weights <- adjacency_matrix(fit)
  misspelt <- `dimnames<-`(weights, rep(list(c("Z", "x", "y")), 2))
  expect_identical(expect_caution(compare_graphs(fit, misspelt), "unmatched_names")$right, 1L)
  expect_caution(compare_graphs(fit, arc_table("x y", "y Z")), "unmatched_names")
  expect_refusal(compare_graphs(fit, arc_table("X Y")), "names")
  expect_error(compare_graphs(fit, unname(weights)), class = "paralingam_error_names")
  expect_refusal(compare_graphs(fit, weights[c(2, 2, 3), c(2, 2, 3)]), "names")
  expect_refusal(compare_graphs(fit, replace(weights, 1, NA)), "argument")
  expect_refusal(compare_graphs(halves(fit, 2), fit), "argument")
  expect_refusal(compare_graphs(structure(tidy(fit), class = c("bn.strength", "data.frame")), fit),
                 "argument")
})

test_that("a matrix that seems to be the other way round gets a warning", {
  fit <- paralingam(diamond_data())
  expect_identical(expect_caution(compare_graphs(fit, as_amat(fit)), "transposed")$reversed, 4L)
  expect_identical(compare_graphs(fit, t(as_amat(fit)))$f1, 1)
})

test_that("arcs that a table marks as absent are no arcs", {
  fit <- paralingam(chain_data())
  gold <- data.frame(from = c("x", "y", "y", "x"), to = c("y", "z", "x", "z"),
                     weight = c(2, -3, 0, 0))
  dream <- data.frame(V1 = gold$from, V2 = gold$to, V3 = c(1, 1, 0, 0))
  for (truth in list(gold, dream, igraph::graph_from_data_frame(gold))) {
    expect_identical(compare_graphs(fit, truth)$f1, 1)
  }
  expect_identical(nrow(prior_knowledge(whitelist = gold)$whitelist), 2L)
})
