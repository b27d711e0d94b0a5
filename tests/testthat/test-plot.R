test_that("a neighbourhood has the chosen variables and those within reach", {
  fit <- paralingam(diamond_data())
  shown <- function(...) intersect(drawn_text(plot(fit, ...))$label, letters)
  expect_setequal(shown(), c("a", "b", "c", "d", "e"))
  expect_setequal(shown(around = "d"), c("b", "c", "d"))
  expect_setequal(shown(around = "d", steps = 2), c("a", "b", "c", "d"))
})

test_that("a large graph is drawn as a heat map", {
  labels <- drawn_text(plot(paralingam(simulated(1, 200, 40)$data)))$label
  expect_match(labels, "Row causes column", all = FALSE)
})

test_that("groups get a panel each, series show their lags, and settings are put back", {
  groups <- multigroup_lingam(trial_data(), "arm")
  expect_identical(sum(drawn_text(plot(groups))$label == "marker"), 2L)
  expect_true("y (lag 1)" %in% drawn_text(plot(var_lingam(series_data())))$label)

  withr::local_pdf(NULL)
  before <- par("mfrow", "mar", "oma", "cex")
  plot(groups, main = "Trial")
  expect_identical(par("mfrow", "mar", "oma", "cex"), before)
})
