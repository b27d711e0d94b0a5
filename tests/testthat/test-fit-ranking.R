test_that("a fit with targets ranks every allowed pair, its true edges first", {
  X <- chain_experiment()
  ranked <- rank_edges(sparse_lingam(X, targets = "target"))
  expect_named(ranked, c("from", "to", "score"))
  expect_identical(nrow(unique(ranked[1:2])), 20L)
  expect_false(is.unsorted(-ranked$score))
  expect_setequal(paste(ranked$from, ranked$to)[1:3], chain_arcs)

  fit <- sparse_lingam(X, targets = "target", prior = prior_knowledge(sinks = "d", exogenous = "a"))
  ranked <- rank_edges(fit)
  expect_false("d" %in% ranked$from || "a" %in% ranked$to)
  expect_refusal(rank_edges(paralingam(diamond_data())), "no_targets")
})

test_that("a wide table gets the best of its pairs, whichever block they are in", {
  known <- simulated_experiment(1, 600, 100, 5, targeted = 0.05)
  fit <- quiet(sparse_lingam(known$data, targets = "target"))
  all <- rank_edges(fit, most = 1e6)
  expect_identical(nrow(all), 600L * 599L)
  expect_identical(rank_edges(fit, most = 500)$score, all$score[1:500])
  expect_identical(nrow(rank_edges(fit)), 100000L)
  expect_gt(compare_graphs(all, known$adjacency)$auroc, 0.95)
})

test_that("pairs that no replicate has are ranked by what they would add", {
  withr::local_seed(5)
  X <- data.frame(diamond_data(300), weak = runif(300))
  X$weak <- X$weak + 0.2 * X$e
  ranked <- rank_edges(bootstrap_lingam(sparse_lingam(X, penalty = 4), 10))
  ranked <- subset(ranked, from == "weak" | to == "weak")
  expect_setequal(c(ranked$from[1:2], ranked$to[1:2]), c("e", "weak"))
})

test_that("hubs count only in a graph that has them", {
  chain <- list(from = 1:19, to = 2:20, share = rep(1, 19))
  expect_identical(hub_signs(chain, 20), numeric(20))
  star <- hub_signs(replace(chain, "from", list(rep(1L, 19))), 20)
  expect_true(star[1] > 2 && all(star[-1] < 0))
})

test_that("a ranking's areas are the average precision and the share of rightly ordered pairs", {
  withr::local_seed(1)
  truth <- simulate_lingam(10, 8, "random")$adjacency != 0
  pairs <- subset(expand.grid(from = rownames(truth), to = colnames(truth)), from != to)
  is_edge <- truth[as.matrix(pairs)]
  pairs$score <- round(is_edge + rnorm(56))
  for (listed in list(pairs, pairs[pairs$score > 0, ])) {
    score <- replace(pairs$score, pairs$score < min(listed$score), -9)
    areas <- compare_graphs(listed, truth)
    expect_equal(areas$aupr, mean(vapply(score[is_edge], function(s) mean(is_edge[score >= s]), 0)))
    expect_equal(areas$auroc, mean((1 + sign(outer(score[is_edge], score[!is_edge], `-`))) / 2))
    expect_identical(areas[1:9], compare_graphs(listed[1:2], truth))
  }
  ranked <- rank_edges(sparse_lingam(chain_experiment(), targets = "target"))
  areas <- compare_graphs(ranked, data.frame(from = c("a", "b", "c"), to = c("b", "c", "d")))
  expect_identical(unlist(areas[c("f1", "aupr", "auroc")]), c(f1 = 1, aupr = 1, auroc = 1))
})

test_that("groups and lags are ranked and scored apart", {
  withr::local_seed(1)
  groups <- multigroup_lingam(diamond_data(600), rep(c("x", "y"), 300))
  areas <- compare_graphs(rank_edges(bootstrap_lingam(groups, 10)), groups)
  expect_identical(areas$group, c("x", "y"))
  expect_gt(min(areas$aupr), 0.9)

  shocks <- matrix(runif(1000), 500, dimnames = list(NULL, c("u", "v")))
  shocks[-1, "v"] <- shocks[-1, "v"] + shocks[-500, "u"]
  ranked <- rank_edges(bootstrap_lingam(var_lingam(shocks, lags = 1), 10))
  expect_identical(nrow(ranked), 6L)
  expect_identical(compare_graphs(ranked, data.frame(from = "u", to = "v", lag = 1))$aupr, 1)
})
