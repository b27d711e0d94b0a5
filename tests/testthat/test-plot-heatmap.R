test_that("a heat map has a cell for each edge, and its rows in causal order", {
  fit <- paralingam(diamond_data())
  text <- drawn_text(plot(fit, type = "heatmap"))
  rows <- text[1:5, ]
  columns <- text[6:10, ]
  expect_identical(rows$label[order(-rows$y)], causal_order(fit))

  cells <- drawn(plot(fit, type = "heatmap"), "C_rect")[[2]]
  nearest <- function(middles, places) vapply(middles, function(at) which.min(abs(places - at)), 1L)
  from <- rows$label[nearest((cells[[2]] + cells[[4]]) / 2, rows$y)]
  to <- columns$label[nearest((cells[[1]] + cells[[3]]) / 2, columns$x)]
  expect_identical(sort(paste(from, to)), arcs_of(fit))
})
