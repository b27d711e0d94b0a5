# Ways to draw a new data set like the fitted one. `drawer(data, settings, group)` gives a function
# from a seed to a data set. Saved bootstraps hold only seeds, so what a seed draws never changes.
# `check_rows(model)` refuses if the draws would have too few distinct rows. `seeds(count)` draws
# the seeds. If it draws rows, `chooser(data, group)` gives the `choose` of `unit_drawer()`.

independent_seeds <- function(count) sample.int(.Machine$integer.max, count)

row_chooser <- function(data, group) {
  # Clusters that span groups must be drawn alike in each.
  stream <- if (isTRUE(data$clusters$cross_groups)) 1L else group
  within_strata(data, function(seed, count, stratum) {
    core_resample_rows(seed, stream + stratum, count)
  })
}

# The seeds of a complementary pair differ in their last bit.
half_chooser <- function(data, group) {
  within_strata(data, function(seed, count, stratum) {
    core_resample_half((seed + 2 * 7919 * stratum) %% 2^31, count)
  })
}

# Makes `choose(seed, count, stratum)` keep to the design. A stratum's only unit is in every draw.
within_strata <- function(data, choose) {
  strata <- unit_strata(data)
  if (is.null(strata)) {
    return(function(seed, count) choose(seed, count, 0L))
  }
  function(seed, count) {
    chosen <- Map(function(units, stratum) {
      if (length(units) == 1) units else units[choose(seed, length(units), stratum)]
    }, strata, seq_along(strata) - 1L)
    unlist(chosen, use.names = FALSE)
  }
}

# NULL, or the numbers of the rows or clusters in each condition. Clusters that hold several
# conditions make one stratum together.
unit_strata <- function(data) {
  if (has_targets(data)) {
    members <- independent_units(data)
    strata <- if (is.null(members)) data$condition else vapply(members, function(rows) {
      conditions <- unique(data$condition[rows])
      if (length(conditions) == 1) conditions else 0L
    }, integer(1))
    unname(split(seq_along(strata), strata))
  }
}

row_resampling <- list(
  name = "rows",
  chooser = row_chooser,
  drawer = function(data, settings, group) unit_drawer(data, row_chooser(data, group)),
  # The number of distinct rows has mean 0.632 n and standard deviation 0.312 sqrt(n).
  check_rows = function(model) {
    rows <- ordering_rows(model)
    check_distinct_rows(model, 0.632 * rows, 3 * 0.312 * sqrt(rows), "A resample")
  },
  seeds = independent_seeds
)

# Halves without replacement, in complementary pairs. Repeated rows would pass for evidence.
half_resampling <- list(
  name = "halves",
  chooser = half_chooser,
  drawer = function(data, settings, group) unit_drawer(data, half_chooser(data, group)),
  check_rows = function(model) {
    if (model$n < 2 * least_rows) {
      fail("too_few_rows", paste0("Halves of ", counted(model$n, "row"), " are too few to fit."),
           paste("Resampling needs at least", 2 * least_rows, "rows."))
    }
    check_distinct_rows(model, ordering_rows(model) %/% 2, 0, "A half")
  },
  seeds = function(count) {
    pairs <- sample.int(.Machine$integer.max %/% 2L, ceiling(count / 2))
    c(rbind(2L * pairs, 2L * pairs + 1L))[seq_len(count)]
  }
)

# Builds new series from whole rows of the autoregression's residuals. Those carry the same-time
# dependence as it was observed, whatever order was fitted.
residual_resampling <- list(
  name = "residuals",
  drawer = function(data, settings, group) {
    units <- column_units(data$values)
    windows <- time_windows(data, settings$lags)
    start <- unit_scaled(data$values, units)
    reduced <- series_regression(start, windows, data$covariates)
    shocks <- scale(reduced$residuals, scale = FALSE)
    function(seed) {
      drawn <- shocks[core_resample_rows(seed, group, nrow(shocks)), , drop = FALSE]
      values <- run_series(start, windows, reduced$coefficients, drawn + reduced$inputs)
      data$values <- values * rep(units$scale, each = nrow(values)) +
        rep(units$center, each = nrow(values))
      data
    }
  },
  check_rows = function(model) invisible(),
  seeds = independent_seeds
)

resamplings <- list(rows = row_resampling, halves = half_resampling,
                    residuals = residual_resampling)

sampling_of <- function(boot) {
  boot[["sampling"]] %||% find_estimator(boot$models[[1]]$method)$resampling$name
}

replicate_drawer <- function(boot, group) {
  model <- boot$models[[group]]
  resamplings[[sampling_of(boot)]]$drawer(data_of(model), model$settings, group)
}

# Gives a function from a seed to the rows that it draws, among those of all imputations. It is not
# for residuals, which draw no rows.
replicate_rows <- function(boot, group) {
  data <- data_of(boot$models[[group]])
  choose <- resamplings[[sampling_of(boot)]]$chooser(data, group)
  members <- independent_units(completed_table(1, data))
  tables <- split(seq_len(nrow(data$values)), data$imputation %||% 1L)
  function(seed) {
    rows <- drawn_table(tables, seed)
    if (is.null(members)) rows[choose(seed, length(rows))] else
      rows[unlist(members[choose(seed, length(members))], use.names = FALSE)]
  }
}

drawn_table <- function(tables, seed) tables[[seed %/% 2L %% length(tables) + 1L]]

# The units are the data's clusters, or else its rows. `choose(seed, count)` numbers those drawn.
# Each draw is from one imputation: the same rows from all would leave out the doubt between them.
unit_drawer <- function(data, choose) {
  data$given <- NULL
  tables <- tables_of(data)
  members <- independent_units(tables[[1]])
  function(seed) {
    table <- drawn_table(tables, seed)
    if (is.null(members)) {
      return(take_rows(table, choose(seed, nrow(table$values))))
    }
    drawn <- members[choose(seed, length(members))]
    table <- take_rows(table, unlist(drawn, use.names = FALSE))
    # A subject that is drawn twice is two subjects.
    if (!is.null(table$subject)) {
      table$subject <- row_numbers(rep(seq_along(drawn), lengths(drawn)), table$subject)
    }
    table
  }
}

check_distinct_rows <- function(model, distinct, margin, draw) {
  if (!find_estimator(model$method)$needs_more_rows || has_periods(model$nodes)) {
    return(invisible())
  }
  free <- length(intersect(free_nodes(model), measured_nodes(model)))
  lost <- lost_freedom(model)[1] - (model$subjects %||% 1L) + 1L
  if (free + lost + 1 > distinct - margin) {
    fail("too_few_rows",
         paste0(draw, " of the ", ordering_rows_text(model), in_group(model$group),
                " has only about ", round(distinct), " distinct ones, too few for ",
                counted(free, "variable"), if (lost > 0) paste(" and", counted(lost, "covariate")),
                "."),
         "Use fewer variables.", if (is_plain_table(model)) wide_advice)
  }
}
