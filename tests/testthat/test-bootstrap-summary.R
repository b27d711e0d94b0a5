unstable_bootstrap <- function() {
  withr::with_seed(1, bootstrap_lingam(paralingam(diamond_data(60)), 41))
}

dense_weights <- function(boot, group = 1) {
  count <- nrow(boot$orders)
  edges <- boot$edges[[group]]
  names <- variables_of(boot$models[[1]])
  weights <- array(0, c(count, count, length(boot$seeds)), list(names, names, NULL))
  replace(weights, cbind(edges$from, edges$to, edges$replicate), edges$estimate)
}

expect_quantiles <- function(table, weights, level) {
  probs <- 0.5 + c(0, -0.5, 0.5) * level
  expected <- mapply(function(from, to) quantile(weights[from, to, ], probs), table$from, table$to)
  expect_equal(rbind(table$estimate, table$conf.low, table$conf.high), unname(expected))
}

test_that("edges are summarised over all replicates, zeros included", {
  boot <- unstable_bootstrap()
  weights <- dense_weights(boot)
  shares <- apply(weights != 0, 1:2, mean)
  table <- tidy(boot, level = 0.83)
  expect_identical(nrow(table), sum(shares > 0))
  expect_equal(table$probability, shares[cbind(table$from, table$to)])
  expect_quantiles(table, weights, 0.83)
  expect_equal(table$original, coef(paralingam(diamond_data(60)))[cbind(table$from, table$to)])
  expect_match(printed(table), "zeros included")
  expect_snapshot_output(print(boot))
})

test_that("path probabilities count any directed path", {
  boot <- unstable_bootstrap()
  reached <- apply(dense_weights(boot) != 0, 3, function(arcs) c(solve(diag(5) - arcs) > 0.5))
  shares <- matrix(rowMeans(reached), 5, dimnames = dimnames(dense_weights(boot))[1:2])
  paths <- path_probabilities(boot)
  expect_named(paths, c("from", "to", "path_probability"))
  expect_equal(paths$path_probability, shares[cbind(paths$from, paths$to)])
})

test_that("positions show where the order is firm and where it is not", {
  boot <- withr::with_seed(1, bootstrap_lingam(paralingam(chain_data()), 20))
  expect_equal(order_positions(boot), data.frame(variable = c("x", "y", "z"), position = 1:3,
                                                 median = 1:3, earliest = 1:3, latest = 1:3))
  spread <- order_positions(unstable_bootstrap())
  expect_gt(with(spread, (latest - earliest)[variable == "e"]), 1)
})

test_that("an edge's difference between groups is paired by replicate", {
  boot <- withr::with_seed(1, bootstrap_lingam(multigroup_lingam(trial_data(), "arm"), 50))
  differences <- edge_differences(boot, c("drug", "placebo"))
  expect_quantiles(differences, dense_weights(boot, 2) - dense_weights(boot, 1), 0.95)
  effect <- differences[differences$from == "marker" & differences$to == "outcome", ]
  expect_true(effect$conf.low < -1 && -1 < effect$conf.high && effect$conf.high < -0.5)
  expect_refusal(edge_differences(boot, "drug"), "argument")
  expect_refusal(edge_differences(unstable_bootstrap()), "one_group")
})

test_that("a bootstrap without a single edge can be summarised in every way", {
  fit <- multigroup_lingam(diamond_data(200)[c("a", "e")], rep(1:2, 100), penalty = 50)
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 5))
  expect_identical(dim(edge_differences(boot)), c(0L, 6L))
  expect_identical(nrow(tidy(boot)), 0L)
  expect_identical(total_effects(boot)$conf.low, rep(NA_real_, 4))
  expect_identical(path_probabilities(boot)$path_probability, rep(0, 4))
  expect_match(printed(boot), "0 edges")
  expect_true("Nothing to show" %in% drawn_text(plot(boot))$label)
})
