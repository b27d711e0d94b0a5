test_that("causes are above their effects, and no boxes overlap", {
  for (p in c(5, 14, 30)) {
    X <- simulated(p, 500, p)$data
    colnames(X) <- paste("serum marker number", seq_len(p))
    fit <- paralingam(X)
    text <- drawn_text(plot(fit, type = "graph"))
    height <- setNames(text$y, text$label)
    expect_true(all(height[tidy(fit)$from] > height[tidy(fit)$to]))

    box <- drawn(plot(fit, type = "graph"), "C_rect")[[1]]
    is_clear <- outer(box[[3]], box[[1]], `<=`) | outer(box[[4]], box[[2]], `<=`)
    expect_equal(sum(!is_clear & !t(is_clear)), p)
  }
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
