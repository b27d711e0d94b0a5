# Time is held as `previous`: for each row, the row one step earlier in the same subject, or NA.

# One row for each time with a complete past: its own row number, then those of its lags.
time_windows <- function(previous, lags) {
  windows <- matrix(seq_along(previous), length(previous), lags + 1)
  for (lag in seq_len(lags)) windows[, lag + 1] <- previous[windows[, lag]]
  windows[!is.na(windows[, lags + 1]), , drop = FALSE]
}

lagged_design <- function(values, windows) {
  do.call(cbind, lapply(seq_len(ncol(windows)), function(k) values[windows[, k], , drop = FALSE]))
}

# Fills in the windows' rows one by one, so a row's past must come before it.
run_series <- function(values, windows, coefficients, shocks) {
  across <- t(values)
  shocks <- t(shocks)
  for (k in seq_len(nrow(windows))) {
    across[, windows[k, 1]] <- c(across[, windows[k, -1]]) %*% coefficients + shocks[, k]
  }
  t(across)
}

# A checked table whose rows are in time order within subjects, with `previous`.
series_table <- function(X, id, time, na_action) {
  check_tabular(X, "X")
  if (is.null(time) && !is.null(attr(X, "na.action"))) {
    fail("closed_gaps", "`X` has been through `na.omit()`, so adjacent rows may be times apart.",
         "Pass the whole table with `na_action = \"omit\"`, or give `time`.")
  }
  subjects <- take_labels(X, id %||% integer(NROW(X)), "id")
  subject <- match(subjects$labels, unique(subjects$labels), incomparables = NA)
  times <- take_labels(subjects$X, time %||% position_within(subject), "time")
  step <- checked_steps(subject, times$labels)
  table <- as_table(times$X)
  check_enough_rows(table)
  sorted <- order(subject, step)
  if (is.unsorted(sorted)) table <- take_rows(table, sorted)
  table <- complete_rows(table, na_action)
  warn_if_not_continuous(table, check_estimable(table))
  kept <- sorted[!seq_along(sorted) %in% table$omitted]
  follows <- c(FALSE, diff(subject[kept]) == 0 & diff(step[kept]) == 1)
  table$previous <- ifelse(follows, seq_along(kept) - 1L, NA_integer_)
  table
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
  repeated <- anyDuplicated(complex(real = subject, imaginary = step))
  if (repeated > 0) {
    fail("repeated_time", paste0("Row ", repeated, " repeats an earlier row's `time`."),
         "If the rows come from several subjects, give `id`.")
  }
  step
}
