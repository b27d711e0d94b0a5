skip_if_not_installed("survival")

cohort_boot <- local({
  withr::local_seed(1)
  X <- data.frame(sex = sample(c("f", "m"), 400, TRUE), dose = runif(400, 0, 4))
  X$marker <- 5 + 0.5 * X$dose + rexp(400)
  time <- rexp(400, exp(0.5 * X$marker + 0.3 * X$dose + (X$sex == "m") - 7))
  X$death <- survival::Surv(pmin(time, 8), time < 8)
  bootstrap_lingam(paralingam(X, covariates = ~sex, outcome = "death"), 10)
})

cohort_effects <- function(dose, to = "death", ..., versus = list(dose = 1)) {
  intervention_effects(cohort_boot, list(dose = dose), to, ..., versus = versus)
}

test_that("a forest plot gives parts and subgroups in percentage points", {
  effects <- cohort_effects(3, times = 5, through = "marker", by = "sex")
  panel <- interventions_figure(effects)$panels[[1]]
  expect_equal(unname(as.list(panel$rows[c("value", "low", "high")])),
               unname(as.list(100 * effects[c("estimate", "conf.low", "conf.high")])))
  expect_written(effects, labels = c(time = "Years", f = "women", reference = "a low dose"), c(
    "Difference in risk of death by 5 years (percentage points, 95% CI)", "sex: women, indirect",
    "sex: m, total", "dose = 3. Reference: a low dose"
  ))
  expect_written(subset(effects, sex == "m" & effect == "direct", -conf.low),
                 c("dose = 3", "Difference in risk of death by time 5 (percentage points)"))
  expect_written(effects[0, ], "Nothing to show")
})

test_that("several values give a dose-response curve for each target and subgroup", {
  effects <- cohort_effects(c(3, 1, 2), c("death", "marker"), times = 5, by = "sex",
                            scale = "ratio")
  figure <- interventions_figure(effects)
  own <- subset(effects, to == "death" & sex == "m")
  expect_equal(as.list(subset(figure$panels[[1]]$lines, series == 2, c(x, y, low))),
               list(x = 1:3, y = own$estimate[c(2, 3, 1)], low = own$conf.low[c(2, 3, 1)]))
  expect_true(figure$panels[[1]]$y_axis$is_log)
  expect_identical(figure$panels[[1]]$mark, 1)
  expect_written(effects, c("Risk ratio for death by time 5", "Ratio of means of marker", "sex: m"))
  expect_written(effects, c("dose = 2, sex: f", "Ratio of means of marker (95% CI)"),
                 type = "forest")

  band <- drawn(plot(own), "C_polygon")[[1]][[2]]
  expect_equal(cor(band, log(c(sort(own$conf.low), sort(own$conf.high, TRUE)))), 1)
  skip_if_not_installed("ggplot2")
  expect_equal(10^ggplot2::layer_data(ggplot2::autoplot(own), 2)$ymax, sort(own$conf.high))
})

test_that("several times give the risks under the setting and the reference", {
  effects <- cohort_effects(3, times = 1:4, through = "marker")
  total <- subset(effects, effect == "total")
  lines <- interventions_figure(effects)$panels[[1]]$lines
  expect_equal(lines$x, c(0:4, 0:4))
  expect_equal(lines$y, 100 * c(0, total$mean, 0, total$reference))
  expect_equal(interventions_figure(subset(total, time > 2))$panels[[1]]$lines$x, c(3, 4, 3, 4))
  expect_written(effects, c("Risk of death (%)", "Years", "dose = 3", "low dose"),
                 labels = c(time = "Years", reference = "low dose"))
  expect_written(effects, c("Difference in risk of death (percentage points)", "indirect"),
                 type = "time")
  both <- cohort_effects(1:3, times = c(2, 5), by = "sex")
  expect_identical(interventions_figure(both)$panels[[1]]$axes[1], "dose")
  expect_named(interventions_figure(both, type = "risk")$panels, c("sex: f", "sex: m"))
  expect_identical(interventions_figure(subset(both, dose < 3 & time == 5))$kind, "rows")
})

test_that("missing intervals and estimates leave gaps", {
  effects <- cohort_effects(seq(0.5, 3.5, 0.5), "marker")
  effects$conf.low[c(3, 5)] <- NA
  effects$estimate[3] <- NA
  expect_identical(lengths(lapply(drawn(plot(effects), "C_polygon"), `[[`, 1)), c(4L, 4L))
  expect_written(effects, "Difference in mean marker")
  effects[c("conf.low", "conf.high")] <- NA
  expect_length(drawn(plot(effects), "C_polygon"), 0)
  expect_written(effects, "dose")
  expect_written(replace(effects, "estimate", NA), "dose")
})

test_that("the levels of a target are lines", {
  withr::local_seed(1)
  X <- data.frame(level = runif(400, 0, 4))
  X$stage <- cut(X$level + rlogis(400), c(-Inf, 1, 3, Inf), c("I", "II", "III"), ordered = TRUE)
  effects <- intervention_effects(additive_lingam(X), list(level = 1:3), "stage")
  expect_written(effects, c("Difference in probability of stage (percentage points)", "I", "III"))
})

test_that("what cannot be drawn is refused", {
  withr::local_pdf(NULL)
  effects <- cohort_effects(3, times = 1:2)
  expect_refusal(plot(effects, type = "dose"), "argument")
  expect_refusal(plot(effects[1, ], type = "risk"), "argument")
  expect_refusal(plot(rbind(effects, effects)), "argument")
  expect_refusal(plot(rbind(effects, cohort_effects(2, times = 1:2, versus = NULL))), "argument")
  expect_refusal(plot(rbind(effects, cohort_effects(2, times = 1:2, scale = "ratio"))), "argument")
  expect_refusal(plot(cohort_effects(1:3, times = 1:20 / 4), type = "dose"), "too_many_panels")
  expect_refusal(plot(subset(effects, select = -mean), type = "risk"), "missing_column")
  expect_refusal(plot(structure(effects, paralingam_query = NULL)), "argument")
})
