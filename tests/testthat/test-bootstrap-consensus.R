# a and b are always joined, either way. c -> d is in 18 of 20, b -> d in 12, and d -> c in one.
split_bootstrap <- function() {
  bootstrap_with(lapply(1:20, function(k) {
    c(if (k <= 8) "a b" else "b a", if (k <= 18) "c d", if (k == 19) "d c", if (k <= 12) "b d")
  }))
}

test_that("being joined is kept apart from the direction", {
  consensus <- consensus_graph(split_bootstrap(), 0.9)
  table <- tidy(consensus)
  expect_identical(by_arc(table, "kind"), c(`b a` = "undecided", `c d` = "directed"))
  expect_equal(unname(by_arc(table, "probability")), c(1, 0.95))
  expect_equal(unname(by_arc(table, "direction")), c(0.6, 18 / 19))
  expect_equal(by_arc(igraph::as_data_frame(consensus), "direction"),
               c(`a b` = 0.4, `b a` = 0.6, `c d` = 18 / 19))
  expect_identical(class(as.igraph(consensus)), "igraph")
  expect_identical(glance(consensus_graph(split_bootstrap(), 0.5))$edges, 3L)
  expect_snapshot_output(print(consensus))
  expect_length(drawn(plot(consensus), "C_polygon"), 1)
  expect_true("d" %in% drawn_text(plot(consensus, type = "heatmap"))$label)
})

test_that("an undecided edge is exported as such, or refused", {
  consensus <- consensus_graph(split_bootstrap(), 0.9)
  amat <- as_amat(consensus)
  expect_identical(c(amat["a", "b"], amat["b", "a"], amat["d", "c"], sum(amat)), c(1, 1, 1, 3))
  expect_identical(do.call(paste, as_prior_knowledge(consensus, directed = TRUE)$whitelist), "c d")
  expect_refusal(as_lavaan(consensus), "undecided")
  expect_refusal(total_effects(consensus), "not_a_fit")
  settled <- consensus_graph(halves(paralingam(chain_data())))
  expect_match(as_lavaan(settled), "^y ~ x\nz ~ y\n")
  expect_refusal(as_lavaan(settled, fixed = TRUE), "argument")
  skip_if_not_installed("dagitty")
  expect_setequal(as.character(dagitty::edges(as_dagitty(consensus))$e), c("--", "->"))
})

test_that("a cycle is said, drawn, and not exported", {
  arcs <- c("a b", "b c", "c a")
  boot <- bootstrap_with(lapply(1:6, function(k) arcs[-(k %% 3 + 1)]))
  consensus <- expect_caution(consensus_graph(boot, 0.6), "cycle")
  expect_true(glance(consensus)$has_cycle)
  expect_match(printed(consensus), "has a cycle among")
  expect_length(drawn(plot(consensus), "C_polygon"), 3)
  expect_refusal(as_amat(consensus), "cycle")
})

test_that("the bound is Shah and Samworth's, and sets the default threshold", {
  # Ten pairs of halves, with 2.55 edges on average among ten pairs of variables.
  bound <- function(threshold) glance(consensus_graph(split_bootstrap(), threshold))$false_edges
  expect_equal(bound(0.7), 2.55^2 / 10 / (2 * (2 * 0.7 - 1 - 1 / 20)))
  expect_equal(bound(0.9), 2.55^2 / 10 * 4 * (1 - 0.9 + 1 / 20) / (1 + 1 / 10))
  expect_identical(bound(0.5), 10)
  expect_identical(glance(consensus_graph(split_bootstrap()))$threshold, 0.75)
  boot <- halves(paralingam(diamond_data()), 100)
  chosen <- glance(consensus_graph(boot))
  expect_lte(chosen$false_edges, 1)
  expect_gt(glance(consensus_graph(boot, chosen$threshold - 0.01))$false_edges, 1)
})

test_that("the bound counts only the pairs that could be joined", {
  count <- function(...) open_pair_count(model_of(paralingam(diamond_data(200), ...)))
  expect_identical(count(), 10)
  expect_identical(count(prior = prior_knowledge(exogenous = c("a", "e"), sinks = c("c", "d"))), 8)
  closed <- prior_knowledge(tiers = list("a", "b"), blacklist = c("a", "b"))
  expect_identical(count(prior = closed), 9)
  expect_identical(open_pair_count(model_of(var_lingam(series_data(200), lags = 2))), 9)
})

test_that("rows drawn with replacement have no bound", {
  consensus <- consensus_graph(withr::with_seed(1, bootstrap_lingam(paralingam(chain_data()), 10)))
  expect_identical(glance(consensus)[c("threshold", "false_edges")],
                   data.frame(threshold = 0.9, false_edges = NA_real_))
  expect_match(printed(consensus), "sampling = \"halves\"")
})

test_that("pairs stay pairs, and the fit's that halves miss are named", {
  boot <- halves(confounded_lingam(frailty_data()), 10)
  consensus <- consensus_graph(boot)
  expect_setequal(tidy(consensus)$kind, c("directed", "confounded"))
  expect_match(as_lavaan(consensus), "falls ~~ marker|marker ~~ falls")
  expect_error(as_amat(consensus), class = "paralingam_error_confounded")
  expect_length(drawn(plot(consensus), "C_polygon"), 3)
  boot$pairs <- lapply(boot$pairs, lapply, `[`, 0)
  boot$edges[[1]] <- data.frame(replicate = 1:10, from = 3L, to = 1L, estimate = 1)
  expect_match(printed(consensus_graph(boot)), "The fit itself, with twice the rows, has")
})

test_that("groups, lags and visits have a consensus", {
  boot <- halves(multigroup_lingam(trial_data(), "arm"), 6)
  expect_refusal(consensus_graph(boot), "argument")
  expect_identical(arcs_of(consensus_graph(boot, group = "drug")), "marker outcome")
  series <- consensus_graph(withr::with_seed(1, bootstrap_lingam(var_lingam(series_data()), 6)))
  expect_identical(tidy(series)$lag, c(0L, 1L, 1L))
  expect_error(as_amat(series), class = "paralingam_error_time_series")
  long <- withr::with_seed(1, claim_simulations()$draw_levelled_panel(runif, 1000, 2, level = 0))
  visits <- consensus_graph(halves(longitudinal_lingam(long, "id", "visit"), 6))
  refitted <- longitudinal_lingam(long, "id", "visit", prior = as_prior_knowledge(visits, TRUE))
  expect_equal(tidy(refitted)[1:4], tidy(visits)[1:4], ignore_attr = TRUE)
})

test_that("a consensus can be empty, and refuses what is not a bootstrap or a share", {
  fit <- paralingam(diamond_data()[c("a", "e")])
  consensus <- consensus_graph(halves(fit, 4))
  expect_identical(nrow(tidy(consensus)), 0L)
  expect_true(all(c("a", "e") %in% drawn_text(plot(consensus))$label))
  expect_refusal(consensus_graph(fit), "argument")
  expect_refusal(consensus_graph(halves(fit, 4), 90), "argument")
})

test_that("false edges stay within the bound, and true ones are kept", {
  withr::local_seed(1)
  errors <- claim_simulations()$consensus_errors(3, paralingam, runif, 500, 20, replicates = 40)
  expect_lte(errors[["false_edges"]], errors[["bound"]])
  expect_gte(errors[["recall"]], 0.9)
})

test_that("permuted genes have no consensus", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  X <- public_data("pbmc_lognorm_700x200.csv")
  edges <- claim_simulations()$permuted_edges(X, paralingam, replicates = 6)
  expect_gt(edges[["fit"]], 10)
  expect_lte(edges[["consensus"]], 1)
})
