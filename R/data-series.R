# Data sets whose rows have a subject and a time.

# The rows are put in time order within subjects.
series_dataset <- function(X, id, time, has_levels = FALSE) {
  check_tabular(X, "X")
  if (is.null(time) && !is.null(attr(X, "na.action"))) {
    fail("closed_gaps", "`X` has been through `na.omit()`, so adjacent rows may be times apart.",
         "Pass the whole table with `na_action = \"omit\"`, or give `time`.")
  }
  timed <- take_times(X, id, time)
  data <- as_dataset(timed$X)
  data[c("subject", "time")] <- timed[c("subject", "time")]
  if (timed$step != 1) data$step <- timed$step
  if (has_levels) data[c("has_levels", "ids")] <- list(TRUE, timed$ids)
  data$sources <- c(id = role_source(id), time = role_source(time))
  sorted <- order(data$subject, data$time)
  if (is.unsorted(sorted)) take_rows(data, sorted) else data
}

# The column that a role came from, or NA if it came as values.
role_source <- function(labels) {
  if (rlang::is_string(labels)) unname(labels) else if (!is.null(labels)) NA_character_
}

# Dates are counted in a `step` of so many days: by default, the one that they keep to.
take_times <- function(X, id, time, step = NULL) {
  subjects <- take_role(X, id %||% integer(NROW(X)), "id")
  subject <- match(subjects$labels, unique(subjects$labels), incomparables = NA)
  times <- take_role(subjects$X, time %||% position_within(subject), "time")
  steps <- checked_steps(subject, times$labels)
  step <- step %||% if (inherits(times$labels, "Date")) date_step(subject, steps) else 1
  if (step != 1) steps <- (steps - steps[match(subject, subject)]) / step
  list(X = times$X, subject = subject, time = steps, step = step,
       ids = as.character(unique(subjects$labels)))
}

numbering_advice <- paste(
  "To number each subject's visits, use `ave(as.numeric(date), id, FUN = rank)`.",
  "The time since the last one can then go in `covariates`."
)

# Weekly dates have a step of 7, also if some weeks are missing.
date_step <- function(subject, days) {
  sorted <- order(subject, days)
  gaps <- diff(days[sorted])[diff(subject[sorted]) == 0]
  step <- min(gaps, Inf)
  if (length(gaps) == 0 || all(gaps %% step == 0) && mean(gaps == step) >= 0.25) {
    return(if (length(gaps) == 0) 1 else step)
  }
  problem <- "The dates in `time` are not evenly spaced."
  if (step > 1) fail(c("uneven_dates", "too_few_rows"), problem, numbering_advice)
  caution("uneven_dates", problem, "Only those a day apart are used.", numbering_advice)
  1
}

refuse_imputed_series <- function(X) {
  if (is_imputed(X)) {
    fail("imputations", "A series cannot come from multiple imputations.",
         "Rows that were imputed one by one have lost part of their lagged effects.",
         "Pass the table itself, with `na_action = \"omit\"`.")
  }
}

# A row without its covariates has no equation, but can still be another's past. `is_needed` marks
# the cells that an equation would use.
report_covariate_gaps <- function(data, settings, is_needed) {
  if (!anyNA(data$covariates)) {
    return(invisible())
  }
  is_gap <- is.na(data$covariates) & is_needed
  rows <- sum(rowSums(is_gap) > 0)
  if (rows == 0) {
    return(invisible())
  }
  columns <- covariate_labels(data$recipe)[unique(data$recipe$term[colSums(is_gap) > 0])]
  if (settings$na_action == "fail") {
    fail("missing_values",
         paste0(columns_that(columns, "has", "have"), " missing values (NA or NaN), in ",
                counted(rows, "row"), "."),
         "Use `na_action = \"omit\"` to keep those rows only as the past of others.",
         columns = columns)
  }
  rlang::inform(paste0("Left out ", counted(rows, "row"), " for missing covariates, except as the ",
                       "past of others."), class = "paralingam_message_omitted")
}

has_full_past <- function(data, lags) {
  if (lags < nrow(data$values)) !is.na(all_windows(data, lags)[, lags + 1]) else FALSE
}

position_within <- function(subject) stats::ave(seq_along(subject), subject, FUN = seq_along)

checked_steps <- function(subject, time) {
  if (anyNA(subject) || anyNA(time)) {
    fail("missing_values", "`id` and `time` must have no missing values.",
         "Without them, a row has no place in a series.")
  }
  step <- if (is.numeric(time) || inherits(time, "Date")) as_numbers(time)
  if (is.null(step) || any(!is.finite(step) | step != round(step))) {
    fail_argument("time", "whole numbers or dates, which go up by 1 at each step", time)
  }
  repeats <- which(!is.na(row_before(subject, step, by = 0)))
  if (length(repeats) > 0) {
    fail("repeated_time", paste0("Row ", repeats[1], " repeats an earlier row's `time`."),
         "If the rows come from several subjects, give `id`.")
  }
  step
}

# For each row, the subject's last row before it if that is `by` steps earlier, and otherwise NA.
row_before <- function(subject, time, by = 1) {
  sorted <- order(subject, time)
  follows <- which(diff(subject[sorted]) == 0 & diff(time[sorted]) == by)
  replace(rep(NA_integer_, length(sorted)), sorted[follows + 1], sorted[follows])
}

# For each row, its own number and then those of its lags, or NA where there is none.
all_windows <- function(data, lags) {
  windows <- matrix(seq_len(nrow(data$values)), nrow(data$values), lags + 1)
  previous <- if (lags > 0) row_before(data$subject, data$time)
  for (lag in seq_len(lags)) windows[, lag + 1] <- previous[windows[, lag]]
  windows
}

# Those of the times with a complete past, and with their own covariates.
time_windows <- function(data, lags) {
  windows <- all_windows(data, lags)
  is_usable <- stats::complete.cases(windows[, lags + 1], data$covariates)
  # One time alone would only give its subject's levels.
  if (isTRUE(data$has_levels)) {
    is_usable <- is_usable & tabulate(data$subject[is_usable], max(data$subject))[data$subject] > 1
  }
  windows[is_usable, , drop = FALSE]
}

lagged_design <- function(values, windows) {
  lags <- interruptible_list(ncol(windows), function(k) values[windows[, k], , drop = FALSE])
  on.exit(allow_interrupt())
  do.call(cbind, lags)
}
