X <- measured_data(300)
fit <- additive_lingam(X)

test_that("each edge has a panel, with its scale and its parent's levels", {
  expect_length(drawn(plot(fit, type = "curves"), "C_plot_new"), 3)
  panels <- curves_figure(models_of(fit), NULL, list())$panels
  expect_identical(panels$`age -> crp`$axes, c("age", "crp (log)"))
  expect_identical(panels$`group -> marker`$ticks$label, c("A", "B", "O"))
  expect_length(drawn(plot(fit, type = "curves", around = "age"), "C_plot_new"), 1)
})

test_that("the points are partial residuals, and censored rows are only a rug", {
  panels <- curves_figure(models_of(fit), NULL, list())$panels
  expect_equal(panels$`group -> marker`$points$y, log(X$marker) - mean(log(X$marker)))
  expect_identical(is.na(panels$`age -> crp`$points$y), X$crp == 0.3)
})

test_that("ggplot2 draws them too, also from a bootstrap or without the rows", {
  skip_if_not_installed("ggplot2")
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 6))
  for (x in list(fit, boot, additive_lingam(X, keep_data = FALSE))) {
    expect_true("age -> crp (log)" %in% grob_text(quiet(ggplot2::autoplot(x, type = "curves"))))
    expect_length(drawn(quiet(plot(x, type = "curves")), "C_plot_new"), 3)
  }
})

test_that("the graph marks the edges that bend", {
  expect_match(drawn_text(plot(fit))$label, "curve", all = FALSE)
  expect_false(any(grepl("curve", drawn_text(plot(additive_lingam(diamond_data(300))))$label)))
})
