test_that("bnlearn reads the graph, and agrees on the parameters", {
  skip_if_not_installed("bnlearn")
  X <- diamond_data()
  fit <- paralingam(X)
  network <- bnlearn::as.bn(fit)
  expect_setequal(apply(bnlearn::arcs(network), 1, paste, collapse = " "), arcs_of(fit))
  ours <- as_bn_fit(fit)
  theirs <- bnlearn::bn.fit(network, X)
  for (name in names(X)) {
    expect_equal(ours[[name]]$coefficients[names(coef(theirs[[name]]))], coef(theirs[[name]]))
    expect_equal(ours[[name]]$sd, theirs[[name]]$sd)
  }
})

test_that("bnlearn simulates, queries and intervenes on a converted fit", {
  skip_if_not_installed("bnlearn")
  withr::local_seed(1)
  X <- diamond_data()
  network <- as_bn_fit(paralingam(X))
  expect_near(cor(bnlearn::rbn(network, 20000)[names(X)]), cor(X), 0.05)
  expect_near(bnlearn::cpquery(network, a > 1, TRUE, n = 20000), 0.5, 0.03)
  mean_at <- function(a) mean(bnlearn::rbn(bnlearn::mutilated(network, list(a = a)), 20000)$d)
  expect_near(mean_at(1) - mean_at(0), 2.2, 0.15)
})

test_that("arc strengths are those that bnlearn computes from the replicates", {
  skip_if_not_installed("bnlearn")
  withr::local_seed(1)
  X <- diamond_data(120)
  boot <- bootstrap_lingam(paralingam(X), 40)
  replicates <- lapply(split(boot$edges[[1]], boot$edges[[1]]$replicate), function(edges) {
    cbind(from = names(X)[edges$from], to = names(X)[edges$to])
  })
  ours <- as_bn_strength(boot)
  theirs <- bnlearn::custom.strength(replicates, names(X), cpdag = FALSE)
  expect_true(any(ours$direction > 0 & ours$direction < 1))
  expect_equal(c(ours), c(theirs))
  expect_equal(attr(ours, "threshold"), attr(theirs, "threshold"))
  expect_identical(bnlearn::arcs(bnlearn::averaged.network(ours)),
                   bnlearn::arcs(bnlearn::averaged.network(theirs)))
})

test_that("pcalg computes our effects from the graph", {
  skip_if_not_installed("pcalg")
  X <- diamond_data()
  fit <- paralingam(X)
  graph <- igraph::as_graphnel(fit)
  at <- function(name) match(name, names(X))
  # causalEffect() needs the nodes in causal order.
  sorted <- igraph::as_graphnel(paralingam(X[causal_order(fit)]))
  for (pair in list(c("a", "d"), c("a", "c"), c("c", "d"))) {
    places <- match(pair, causal_order(fit))
    expect_equal(c(pcalg::causalEffect(sorted, places[2], places[1]), use.names = FALSE),
                 total_effects(fit, pair[1], pair[2], method = "path")$estimate)
    expect_equal(pcalg::ida(at(pair[1]), at(pair[2]), cov(X), graph, type = "pdag"),
                 total_effects(fit, pair[1], pair[2])$estimate, ignore_attr = TRUE)
  }
  distance <- function(...) {
    other <- igraph::add_edges(igraph::delete_edges(as.igraph(fit, "none"), 1:4), c(...))
    pcalg::shd(graph, igraph::as_graphnel(other))
  }
  expect_equal(distance("a", "b", "a", "c", "b", "d", "c", "d"), 0)
  expect_equal(distance("a", "b", "c", "a", "b", "d", "c", "d"), 1)
})

test_that("pcalg finds the right adjustment sets in as_amat()", {
  skip_if_not_installed("pcalg")
  amat <- as_amat(paralingam(diamond_data()))
  at <- function(name) match(name, rownames(amat))
  is_valid <- function(set) pcalg::gac(amat, at("b"), at("d"), at(set), type = "dag")$gac
  expect_identical(c(is_valid("a"), is_valid("c"), is_valid("e")), c(TRUE, TRUE, FALSE))
  expect_setequal(pcalg::possDe(amat, at("b"), type = "dag"), at(c("b", "d")))
})

test_that("a GaussParDAG has the weights and implies the data's covariance", {
  skip_if_not_installed("pcalg")
  X <- diamond_data()
  fit <- paralingam(X)
  dag <- as_gauss_pardag(fit)
  expect_equal(dag$weight.mat(), adjacency_matrix(fit), ignore_attr = TRUE)
  expect_equal(dag$intercept(), igraph::V(fit)$intercept, ignore_attr = TRUE)
  expect_near(dag$cov.mat(), cov(X), 0.1)
})

test_that("dagitty gets the graph, with odd names and tiny weights intact", {
  skip_if_not_installed("dagitty")
  X <- setNames(diamond_data(), c("IL-6", "a -> b", "{x}", "dose (mg)", "b;c"))
  X[["IL-6"]] <- X[["IL-6"]] * 1e-9
  fit <- paralingam(X)
  graph <- as_dagitty(fit)
  expect_setequal(names(graph), names(X))
  expect_setequal(dagitty::parents(graph, "IL-6"), c("a -> b", "b;c"))
  expect_setequal(unlist(dagitty::adjustmentSets(graph, "b;c", "IL-6")), c("dose (mg)", "a -> b"))
  text <- as.character(graph)
  betas <- regmatches(text, gregexpr("(?<=beta=)\"?[-+.0-9e]+", text, perl = TRUE))[[1]]
  expect_equal(sort(as.numeric(sub("\"", "", betas))) / sort(tidy(fit)$estimate), rep(1, 4))
})

test_that("lavaan estimates our weights, and adds no covariances", {
  skip_if_not_installed("lavaan")
  X <- transform(diamond_data(), f = b + withr::with_seed(2, runif(2000)))
  fit <- paralingam(X)
  for (fixed in c(FALSE, TRUE)) {
    estimates <- lavaan::parameterEstimates(lavaan::sem(as_lavaan(fit, fixed), X))
    slopes <- estimates[estimates$op == "~", ]
    expect_setequal(paste(slopes$rhs, slopes$lhs), arcs_of(fit))
    expect_near(slopes$est, adjacency_matrix(fit)[cbind(slopes$rhs, slopes$lhs)], 1e-5)
    expect_true(all(estimates$est[estimates$op == "~~" & estimates$lhs != estimates$rhs] == 0))
  }
})

test_that("names that would become syntax are refused", {
  fit <- paralingam(setNames(diamond_data(), replace(odd_names, 4, "NA")))
  expect_refusal(as_lavaan(fit), "names")
  expect_refusal(as_dagitty(fit), "names")
})

test_that("a time series, or several groups at once, cannot be converted", {
  expect_refusal(as_amat(var_lingam(series_data())), "time_series")
  expect_refusal(as_amat(multigroup_lingam(trial_data(), "arm")), "several_groups")
})

# Weights from 1e-18 to 1e18, on names that each package can hold.
awkward_fit <- function(names) {
  X <- diamond_data() * rep(c(1e-9, 1e9, 1, 1e9, 1e-9), each = 2000)
  paralingam(setNames(X, names))
}

test_that("lavaan reads back every weight, whatever its size and the names", {
  skip_if_not_installed("lavaan")
  fit <- awkward_fit(c("start", "label", "group", "e1", "x.p1."))
  table <- lavaan::lavaanify(as_lavaan(fit, fixed = TRUE))
  slopes <- table[table$op == "~", ]
  expect_setequal(paste(slopes$rhs, slopes$lhs), arcs_of(fit))
  expect_equal(slopes$ustart / coef(fit)[cbind(slopes$rhs, slopes$lhs)], rep(1, 4),
               tolerance = 1e-14)
})

test_that("a name that lavaan would read as syntax is refused, or else read rightly", {
  skip_if_not_installed("lavaan")
  X <- chain_data()
  expect_refusal(as_lavaan(paralingam(`colnames<-`(X, c("z", "efa", "y"))), TRUE), "names")
  for (name in c("efa", "intercept")) {
    for (column in 1:3) {
      fit <- paralingam(`colnames<-`(X, replace(colnames(X), column, name)))
      for (fixed in c(FALSE, TRUE)) {
        syntax <- tryCatch(as_lavaan(fit, fixed), paralingam_error_names = function(error) NULL)
        if (is.null(syntax)) next
        table <- lavaan::lavaanify(syntax)
        expect_setequal(with(table, paste(rhs, lhs)[op == "~"]), arcs_of(fit))
        expect_null(table$efa)
      }
    }
  }
})

test_that("bnlearn computes our predictions, whatever the scales and the names", {
  skip_if_not_installed("bnlearn")
  fit <- awkward_fit(c("(Intercept)", "a|b", "[x]", "x ~ y + 1", "NA"))
  X <- as.data.frame(fitted(fit) + residuals(fit))
  for (name in unique(tidy(fit)$to)) {
    expect_equal(predict(as_bn_fit(fit), name, X) / fitted(fit)[, name], rep(1, 2000))
  }
})

test_that("pcalg holds every weight, whatever the scales and the names", {
  skip_if_not_installed("pcalg")
  fit <- awkward_fit(odd_names)
  dag <- as_gauss_pardag(fit)
  expect_identical(dag$.nodes, odd_names)
  expect_identical(unname(dag$weight.mat()), unname(coef(fit)))
  expect_equal(sqrt(dag$err.var()) / igraph::V(fit)$sigma, rep(1, 5), ignore_attr = TRUE)
})

test_that("what bnlearn, dagitty or pcalg would misread is refused", {
  named <- function(name) paralingam(`colnames<-`(chain_data(), c("z", name, "y")))
  expect_refusal(as_bn_fit(named("(Intercept)")), "names")
  for (name in c("node", "constructor")) {
    expect_error(as_dagitty(named(name)), class = "paralingam_error_names")
  }
  expect_refusal(as_gauss_pardag(paralingam(1e-170 * chain_data())), "extreme_units")
})
