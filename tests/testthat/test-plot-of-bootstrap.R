test_that("a bootstrap is drawn in each of its views", {
  boot <- withr::with_seed(1, bootstrap_lingam(paralingam(chain_data()), 20))
  labels <- function(...) drawn_text(plot(boot, ...))$label
  expect_setequal(grep("->", labels(most = 2), value = TRUE), c("x -> y", "y -> z"))
  expect_identical(intersect(labels(type = "order"), letters), c("x", "y", "z"))
  expect_match(labels(type = "heatmap"), "probability", all = FALSE)
})

test_that("bootstraps of groups and of series are drawn", {
  withr::local_seed(1)
  labels <- function(fit) drawn_text(plot(bootstrap_lingam(fit, 5)))$label
  expect_identical(sum(labels(multigroup_lingam(trial_data(), "arm")) == "marker -> outcome"), 2L)
  expect_true("y (lag 1) -> x" %in% labels(var_lingam(series_data())))
})

test_that("checks are drawn, even with no pair to show", {
  X <- chain_data()
  expect_true("x, y" %in% drawn_text(plot(check_assumptions(paralingam(X))))$label)
  expect_true("Nothing to show" %in% drawn_text(plot(check_assumptions(paralingam(X[, 1]))))$label)
})

test_that("a bootstrap's graph is the fit's, with each edge's probability", {
  fit <- quiet(paralingam(diamond_data(60)))
  boot <- withr::with_seed(1, quiet(bootstrap_lingam(fit, 20)))
  table <- tidy(boot)[tidy(boot)$original != 0, ]
  expect_gt(length(unique(table$probability)), 1)
  expect_identical(drawn_arcs(plot(boot, type = "graph")), arcs_of(fit))
  expect_identical(sort(drawn_boxes(plot(boot, type = "graph"), 2)$label),
                   sort(paste0(100 * table$probability, "%")))
  best <- max(table$probability)
  expect_identical(drawn_arcs(plot(boot, type = "graph", threshold = best)),
                   with(table[table$probability == best, ], sort(paste(from, to))))
  expect_refusal(plot(boot, threshold = 0.5), "argument")
})
