fills_of <- function(boxes) with(boxes, setNames(fill, label))

test_that("labels and colours come from arguments, or else from the igraph", {
  fit <- paralingam(diamond_data())
  styled <- drawn_boxes(plot(fit, labels = c(b = "Beta\n{x}"), colours = c(b = "navy", d = "gold")))
  expect_identical(fills_of(styled)[c("Beta\n{x}", "d", "a")],
                   c("Beta\n{x}" = "#000080", d = "#FFD700", a = "grey96"))
  expect_identical(styled$label[styled$colour == "white"], "Beta\n{x}")

  names <- igraph::V(fit)$name
  igraph::V(fit)$label <- ifelse(names == "b", "Beta\n{x}", NA)
  igraph::V(fit)$color <- c(b = "navy", d = "gold")[names]
  expect_identical(drawn_boxes(plot(fit)), styled)
  igraph::V(fit)$name[names == "e"] <- "renamed"
  igraph::V(fit)$color <- 1
  boxes <- drawn_boxes(plot(fit, labels = c(b = "B")))
  expect_setequal(boxes$label, c("a", "B", "c", "d", "renamed"))
  expect_identical(unique(boxes$fill), igraph::categorical_pal(1))
})

test_that("igraph's other styles get a warning, whose advice works", {
  fit <- paralingam(diamond_data())
  igraph::E(fit)$color <- "red"
  igraph::V(fit)$size <- 30
  expect_caution(drawn(plot(fit), "C_text"), "ignored_attribute")
  heads <- drawn(igraph::plot.igraph(fit, layout = igraph::layout_in_circle), "C_polygon")
  expect_true("red" %in% unlist(heads))
  series <- var_lingam(series_data())
  series$layout <- diag(2)
  expect_true("y (lag 1)" %in% expect_caution(drawn_text(plot(series)), "ignored_attribute")$label)
})

test_that("groups of nodes get a colour each and a key, however they are given", {
  fit <- paralingam(diamond_data())
  groups <- list(Early = c("a", "b"), Late = "d")
  fills <- fills_of(drawn_boxes(plot(fit, node_groups = groups)))
  expect_identical(match(fills[letters[1:5]], fills[c("a", "d", "c")]), c(1L, 1L, 3L, 2L, 3L))
  annotations <- c(z = "Other", d = "Late", a = "Early", b = "Early", c = NA, e = NA)
  expect_identical(fills_of(drawn_boxes(plot(fit, node_groups = annotations))), fills)
  for (type in c("graph", "heatmap")) {
    labels <- drawn_text(plot(fit, type = type, node_groups = groups))$label
    expect_true(all(names(groups) %in% labels))
  }
  members <- c(a = 1, b = 1, c = 2, d = 3, e = 4)[igraph::V(fit)$name]
  communities <- igraph::make_clusters(fit, members, modularity = FALSE)
  expect_identical(fills_of(drawn_boxes(plot(fit, node_groups = communities))),
                   replace(fills, "d", "grey96"))
  recoloured <- drawn_boxes(plot(fit, node_groups = groups, colours = c(Late = "red")))
  expect_identical(fills_of(recoloured), replace(fills, "d", "#FF0000"))
})

test_that("a label reaches a variable's lags and every view", {
  labels <- drawn_text(plot(var_lingam(series_data()), labels = c(y = "Yield")))$label
  expect_true(all(c("Yield", "Yield (lag 1)") %in% labels))
  fit <- paralingam(chain_data())
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 10))
  for (view in list(list(fit, type = "heatmap"), list(boot), list(boot, type = "order"),
                    list(consensus_graph(boot)), list(check_assumptions(fit)))) {
    labels <- drawn_text(do.call(plot, c(view, list(labels = c(y = "Yield")))))$label
    expect_match(labels, "Yield", all = FALSE)
  }
  expect_match(unlist(drawn(plot(check_edges(fit), labels = c(y = "Yield")), "C_title")),
               "x -> Yield", all = FALSE)
})

test_that("a slip in a style is named", {
  fit <- paralingam(diamond_data())
  expect_refusal(plot(fit, labels = c(A = "Alpha")), "unknown_variable")
  expect_refusal(plot(fit, labels = c("Alpha", "Beta")), "argument")
  expect_refusal(plot(fit, colours = c(a = "liver")), "argument")
  expect_refusal(plot(fit, colors = "red"), "argument")
  expect_refusal(plot(fit, node_groups = list(One = "a", Two = c("a", "b"))), "argument")
  expect_refusal(plot(fit, node_groups = list(One = "a"), colours = c(a = "red")), "unknown_group")
  expect_refusal(plot(hub_fit(), node_groups = 1:100), "argument")
})
