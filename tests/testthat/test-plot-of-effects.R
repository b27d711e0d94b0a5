stroke_fit <- function() {
  withr::local_seed(1)
  X <- data.frame(salt = runif(600, 0, 3), height = runif(600))
  X$pressure <- X$salt + rexp(600)
  X$stroke <- rlogis(600) < X$pressure - 3
  paralingam(X, outcome = "stroke")
}

test_that("a forest plot has a panel for each target, with ratios on a log axis", {
  effects <- total_effects(stroke_fit(), c("salt", "height"), c("pressure", "stroke"), level = 0.9)
  panels <- effects_figure(effects)$panels
  expect_identical(lapply(panels, `[`, c("mark", "is_log")),
                   list(list(mark = 0, is_log = FALSE), list(mark = 1, is_log = TRUE)))
  expect_equal(panels[[1]]$rows$high, effects$conf.high[c(1, 3)])
  ratio <- exp(unlist(effects[2, c("estimate", "conf.low", "conf.high")]))
  expect_written(effects, labels = c(salt = "Salt (g)"), c(
    "Change in pressure per unit (90% CI)", "Odds ratio for stroke per unit (90% CI)", "Salt (g)",
    "no path", sprintf("%.2f (%.2f to %.2f)", ratio[1], ratio[2], ratio[3])
  ))

  # Read off the page, between the ticks at 1 and 2.
  one <- subset(effects, from == "salt" & to == "stroke")
  text <- drawn_text(plot(one))
  ticks <- text$x[match(c("1", "2"), text$label)]
  point <- drawn(plot(one), "C_plotXY")[[1]][[1]]$x
  expect_equal(2^((point - ticks[1]) / diff(ticks)), ratio[[1]])
  skip_if_not_installed("ggplot2")
  expect_equal(10^ggplot2::layer_data(ggplot2::autoplot(one), 4)$x, ratio[[1]])
})

test_that("effects without intervals, estimates or rows are drawn", {
  effects <- quiet(total_effects(stroke_fit(), "salt", method = "path"))
  expect_written(effects, c("Change in pressure per unit", "not estimated"))
  expect_written(effects[0, ], "Nothing to show")
  expect_written(effects[c("from", "to", "estimate")], "salt")
  effects$conf.low <- -Inf
  effects$conf.high <- 1e4
  expect_written(effects, "salt")
})

test_that("groups and lags are told apart, and what all rows share is said once", {
  withr::local_seed(1)
  table <- function() transform(data.frame(x = runif(300)), y = x + runif(300))
  effects <- total_effects(multigroup_lingam(list(men = table(), women = table())), "x", "y")
  expect_written(effects, c("x (men)", "x (women)"))
  expect_written(effects[2, ], c("x", "women"))
  fit <- var_lingam(table(), lags = 1)
  expect_written(rbind(total_effects(fit, "x", "y"), total_effects(fit, "x", "y", lag = 1)),
                 c("x (lag 0)", "x (lag 1)"))
})

test_that("of many effects the clearest are shown, and the rest are counted", {
  effects <- total_effects(crowded_fit())
  paths <- effects[effects$estimate != 0, ]
  best <- paths[which.max(abs(paths$estimate / paths$std.error)), ]
  figure <- effects_figure(effects, most = 1)
  expect_identical(figure$panels[[1]]$rows$value, best$estimate)
  expect_identical(figure$notes,
                   "Not shown: 55 pairs without a path and 54 less clear effects (raise `most`)")
  expect_written(effects, c(paste(best$from, "->", best$to), "Change per unit (95% CI)"))
})

test_that("numbers have the digits that their intervals call for", {
  rows <- data.frame(estimate = c(12.345, 3.21, 0.01234, -0.001), conf.low = c(10, 1, 0.011, -2),
                     conf.high = c(15, 5.55, 0.014, 2))
  expect_identical(estimate_texts(rows), c("12.3 (10.0 to 15.0)", "3.2 (1.0 to 5.6)",
                                           "0.012 (0.011 to 0.014)", "0.0 (-2.0 to 2.0)"))
  expect_identical(estimate_texts(rows[1, ] * 1e-9), "1.23e-08 (1e-08 to 1.5e-08)")
})

test_that("plot() returns its table, restores the device, and still draws two columns", {
  effects <- total_effects(stroke_fit())
  withr::local_pdf(NULL)
  before <- par(c("mfrow", "mar", "oma", "cex"))
  expect_identical(expect_invisible(plot(effects)), effects)
  expect_identical(par(names(before)), before)
  expect_identical(drawn(plot(effects[c("estimate", "conf.low")], pch = 3), "C_plotXY")[[1]][[1]]$x,
                   effects$estimate)
  expect_refusal(plot(effects, type = "dose"), "argument")
  expect_refusal(plot(effects, labels = "Salt"), "argument")
  expect_refusal(plot(effects, title = "Salt"), "argument")
})
