test_that("causes are above their effects, and no boxes overlap", {
  for (p in c(5, 14, 30)) {
    X <- simulated(p, 500, p)$data
    colnames(X) <- paste("serum marker number", seq_len(p))
    fit <- paralingam(X)
    text <- drawn_text(plot(fit, layout = "layers"))
    height <- setNames(text$y, text$label)
    expect_true(all(height[tidy(fit)$from] > height[tidy(fit)$to]))
    expect_identical(overlap_count(drawn_boxes(plot(fit, layout = "layers"))), 0L)
  }
})

test_that("layers too large for igraph keep chains from crossing", {
  nodes <- withr::with_seed(1, matrix(sample(2 * most_ordered_by_igraph), 50))
  route <- list(layer = col(nodes)[order(nodes)], upper = c(nodes[, -ncol(nodes)]),
                lower = c(nodes[, -1]))
  ranks <- matrix(ranks_in_layers(route)[c(nodes)], 50)
  expect_identical(anyDuplicated(ranks[, 1]), 0L)
  expect_true(all(ranks == ranks[, 1]))
})

test_that("a graph that would need too many waypoints gets none, and its edges still meet", {
  chain <- function(count) {
    ends <- which(upper.tri(diag(count)), arr.ind = TRUE, useNames = FALSE)
    list(from = ends[, 1], to = ends[, 2])
  }
  expect_length(routed(chain(10), 1:10)$layer, 10 + choose(10, 3))
  arcs <- chain(90)
  page <- list(size = c(7, 7), points = 10)
  layout <- layered_layout(list(arcs = arcs, has_tags = FALSE,
                                nodes = data.frame(size = rep(dot_size, 90), label = "")), page)
  expect_identical(lengths(layout$paths), rep(18L, length(arcs$to)))
  boxes <- layout$boxes[arcs$to, ]
  tips <- vapply(layout$paths, `[`, complex(1), 18)
  expect_true(all(is_inside(tips - boxes$place, 1.001 * boxes$size)))
})

test_that("each edge has an arrowhead in the colour of its sign", {
  heads <- drawn(plot(paralingam(diamond_data())), "C_polygon")
  expect_identical(sort(vapply(heads, `[[`, "", 3)), unname(sign_colours[c(1, 1, 1, 2)]))
})

test_that("a graph without edges is drawn", {
  X <- diamond_data()
  expect_setequal(drawn_text(plot(paralingam(X[c("a", "e")])))$label, c("a", "e"))
  expect_identical(drawn_text(plot(paralingam(X["a"])))$label, "a")
})

test_that("in every layout, each arrow runs from its cause's box to its effect's", {
  fit <- paralingam(simulated(3, 1000, 9, "random")$data)
  for (layout in list(NULL, "layers", "circle", "force", igraph::layout_on_grid)) {
    expect_identical(drawn_arcs(plot(fit, layout = layout)), arcs_of(fit))
  }
})

test_that("at a column's width, names have six points, stay on the page and do not overlap", {
  fit <- crowded_fit()
  expect_identical(drawn_arcs(plot(fit), 3.5), arcs_of(fit))
  for (boxes in list(drawn_boxes(plot(fit), 1, 3.5), drawn_boxes(plot(hub_fit()), 1, 3.5),
                     drawn_boxes(plot(hub_fit(), type = "graph"), 1, 3.5))) {
    expect_gte(min(boxes$points), 6)
    expect_identical(overlap_count(boxes), 0L)
    expect_true(all(boxes[1:4] > -1e-9 & boxes[1:4] < 3.5))
  }
})

test_that("a layout of the user's is kept, by name or in the table's order", {
  fit <- paralingam(diamond_data())
  places <- cbind(c(a = 0, b = 1, c = 1, d = 2, e = 3), c(0, 1, -1, 0, 0.5))
  boxes <- drawn_boxes(plot(fit, layout = places[5:1, ]))
  expect_equal(diag(cor(places[boxes$label, ], boxes[c("x", "y")])), c(1, 1))
  places <- unname(places[names(diamond_data()), ])
  expect_identical(drawn_boxes(plot(fit, layout = places)), boxes)
  fit$layout <- places
  expect_identical(drawn_boxes(plot(fit)), boxes)
  expect_refusal(plot(fit, layout = places[1:3, ]), "argument")
  expect_refusal(plot(fit, layout = places * NA), "argument")
  expect_refusal(plot(var_lingam(series_data()), layout = diag(2)), "argument")
})

test_that("a layout by forces is the same each time, and leaves the random state alone", {
  fit <- paralingam(diamond_data())
  withr::local_seed(1)
  before <- .Random.seed
  first <- drawn_text(plot(fit, layout = "force"))
  expect_identical(.Random.seed, before)
  runif(1)
  expect_identical(drawn_text(plot(fit, layout = "force")), first)
})
