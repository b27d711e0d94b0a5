test_that("a ggplot has the graph of plot(), laid out for its own size", {
  skip_if_not_installed("ggplot2", "3.4.0")
  fit <- paralingam(diamond_data())
  figure <- ggplot2::autoplot(fit, labels = c(a = "Alpha"), edge_labels = "standardized",
                              main = "T")
  names <- function(inches) {
    Find(function(grob) "Alpha" %in% grob$label, drawn_grobs(figure, "text", inches))
  }
  boxes <- drawn_boxes(plot(fit, labels = c(a = "Alpha"), edge_labels = "standardized"))
  large <- names(7)
  expect_identical(large$label, boxes$label)
  expect_gt(min(cor(as.numeric(large$x), boxes$x), cor(as.numeric(large$y), boxes$y)), 0.98)
  expect_lt(max(as.numeric(names(3)$y)), 3)
  weights <- sprintf("%.2f", tidy(fit)$standardized)
  expect_true(all(c("T", "negative", weights) %in% grob_text(figure)))
  expect_refusal(ggplot2::autoplot(fit, treshold = 1), "argument")
})

test_that("the user's scales colour the nodes and the edges", {
  skip_if_not_installed("ggplot2", "3.4.0")
  groups <- list(Late = "d", Early = c("a", "b"))
  figure <- suppressMessages(
    ggplot2::autoplot(paralingam(diamond_data()), node_groups = groups) +
      ggplot2::scale_fill_manual(values = c(Early = "pink", Late = "tan")) +
      ggplot2::scale_colour_manual(values = c(positive = "black", negative = "red"))
  )
  boxes <- Find(function(grob) length(grob$x) == 5, drawn_grobs(figure, "rect"))
  expect_identical(sort(boxes$gp$fill), c("grey96", "grey96", "pink", "pink", "tan"))
  expect_identical(sort(drawn_grobs(figure, "polygon")[[1]]$gp$fill),
                   rep(c("black", "red"), c(3, 1)))
})

test_that("groups, bootstraps, consensus graphs and checks are ggplots too", {
  skip_if_not_installed("ggplot2", "3.4.0")
  groups <- multigroup_lingam(trial_data(), "arm")
  labels <- grob_text(ggplot2::autoplot(groups))
  expect_identical(sum(labels %in% c("marker", "placebo", "drug")), 4L)

  fit <- paralingam(chain_data())
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 10))
  expect_true(all(c("x -> y", "100%") %in% grob_text(ggplot2::autoplot(boot))))
  consensus <- ggplot2::autoplot(consensus_graph(boot), edge_labels = "probability")
  expect_true("100%" %in% grob_text(consensus))
  expect_true("x, y" %in% grob_text(ggplot2::autoplot(check_assumptions(fit))))
  expect_true("x -> y\nno problem found" %in% grob_text(ggplot2::autoplot(check_edges(fit))))
  cells <- ggplot2::autoplot(fit, type = "heatmap")
  expect_identical(with(ggplot2::layer_data(cells), sort(paste(-y, x))), c("1 2", "2 3"))
})
