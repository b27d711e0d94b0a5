# Ways to draw a new data set like the fitted one. `drawer(data, settings, group)` gives a function
# from a seed to a data set. Saved bootstraps hold only seeds, so what a seed draws never changes.
# `check_rows(model)` refuses if the draws would have too few distinct rows. `seeds(count)` draws
# the seeds.

independent_seeds <- function(count) sample.int(.Machine$integer.max, count)

row_resampling <- list(
  drawer = function(data, settings, group) {
    function(seed) take_rows(data, core_resample_rows(seed, group, nrow(data$values)))
  },
  check_rows = function(model) {
    # The number of distinct rows has mean 0.632 n and deviation 0.312 sqrt(n).
    distinct <- 0.632 * model$n
    free <- length(free_nodes(model))
    if (free + 1 > distinct - 3 * 0.312 * sqrt(model$n)) {
      fail("too_few_rows",
           paste0("A resample of the ", counted(model$n, "row"), in_group(model$group),
                  " has only about ", round(distinct), " distinct ones, too few for ",
                  counted(free, "variable"), "."),
           "Use fewer variables.", if (is.null(model$group)) wide_advice)
    }
  },
  seeds = independent_seeds
)

# Halves without replacement, in complementary pairs. Repeated rows would pass for evidence.
half_resampling <- list(
  drawer = function(data, settings, group) {
    function(seed) take_rows(data, core_resample_half(seed, nrow(data$values)))
  },
  check_rows = function(model) {
    if (model$n < 2 * least_rows) {
      fail("too_few_rows", paste0("Halves of ", counted(model$n, "row"), " are too few to fit."),
           paste("Resampling needs at least", 2 * least_rows, "rows."))
    }
  },
  seeds = function(count) {
    pairs <- sample.int(.Machine$integer.max %/% 2L, ceiling(count / 2))
    c(rbind(2L * pairs, 2L * pairs + 1L))[seq_len(count)]
  }
)

# Builds new series from whole rows of the autoregression's residuals. Those carry the same-time
# dependence as it was observed, whatever order was fitted.
residual_resampling <- list(
  drawer = function(data, settings, group) {
    units <- column_units(data$values)
    windows <- time_windows(data, settings$lags)
    reduced <- autoregression(data$values, windows)
    shocks <- scale(reduced$residuals, scale = FALSE)
    start <- unit_scaled(data$values, units)
    function(seed) {
      drawn <- shocks[core_resample_rows(seed, group, nrow(shocks)), , drop = FALSE]
      values <- run_series(start, windows, reduced$coefficients, drawn)
      data$values <- values * rep(units$scale, each = nrow(values)) +
        rep(units$center, each = nrow(values))
      data
    }
  },
  check_rows = function(model) invisible(),
  seeds = independent_seeds
)
