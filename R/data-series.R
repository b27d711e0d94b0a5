# Data sets whose rows have a subject and a time.

# The rows are put in time order within subjects.
series_dataset <- function(X, id, time) {
  check_tabular(X, "X")
  if (is.null(time) && !is.null(attr(X, "na.action"))) {
    fail("closed_gaps", "`X` has been through `na.omit()`, so adjacent rows may be times apart.",
         "Pass the whole table with `na_action = \"omit\"`, or give `time`.")
  }
  timed <- take_times(X, id, time)
  data <- as_dataset(timed$X)
  data[c("subject", "time")] <- timed[c("subject", "time")]
  data$sources <- c(id = role_source(id), time = role_source(time))
  sorted <- order(data$subject, data$time)
  if (is.unsorted(sorted)) take_rows(data, sorted) else data
}

# The column that a role came from, or NA if it came as values.
role_source <- function(labels) {
  if (rlang::is_string(labels)) unname(labels) else if (!is.null(labels)) NA_character_
}

take_times <- function(X, id, time) {
  subjects <- take_role(X, id %||% integer(NROW(X)), "id")
  subject <- match(subjects$labels, unique(subjects$labels), incomparables = NA)
  times <- take_role(subjects$X, time %||% position_within(subject), "time")
  list(X = times$X, subject = subject, time = checked_steps(subject, times$labels))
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

# Those of the times with a complete past.
time_windows <- function(data, lags) {
  windows <- all_windows(data, lags)
  windows[!is.na(windows[, lags + 1]), , drop = FALSE]
}

lagged_design <- function(values, windows) {
  do.call(cbind, lapply(seq_len(ncol(windows)), function(k) values[windows[, k], , drop = FALSE]))
}
