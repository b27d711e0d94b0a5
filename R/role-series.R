# Rows that have a `subject` and a `time`, which is counted in a `step` unless that is 1.

role_series <- function() {
  new_role(
    is_in = function(data) !is.null(data$time) && is.null(data$visits), read = read_series,
    by_row = c("subject", "time"), kept = c("subject", "time", "step"), carried = "step",
    store = function(model, data) c(model, data[intersect("step", names(data))]),
    # Times with a step were kept only as numbers of steps.
    columns = function(model) if (is.null(model$step)) time_column(model, model$data$time),
    arguments = function(models, changed) {
      data <- models[[1]]$data
      list(id = data$ids[data$subject] %||% data$subject, time = data$time)
    }
  )
}

# The rows are put in time order within subjects.
read_series <- function(X, input, rest) {
  check_tabular(X, "X")
  if (is.null(input$labels$time) && !is.null(attr(X, "na.action"))) {
    fail("closed_gaps", "`X` has been through `na.omit()`, so adjacent rows may be times apart.",
         "Pass the whole table with `na_action = \"omit\"`, or give `time`.")
  }
  timed <- take_times(X, input$labels$id, input$labels$time)
  data <- rest(timed$X, input)
  data[c("subject", "time")] <- timed[c("subject", "time")]
  if (!identical(timed$step, 1)) data$step <- timed$step
  if (input$options$subject_effects) data$ids <- timed$ids
  sorted <- order(data$subject, data$time)
  if (is.unsorted(sorted)) take_rows(data, sorted) else data
}

# The `times` under the name of the column that they came from, if they came from one.
time_column <- function(model, times) {
  name <- time_columns(model)["time"]
  if (isFALSE(is.na(name))) rlang::set_names(list(times), name)
}

# Times are counted in a `step`: by default, the one that they keep to. It is so many days for
# dates, unless it is named "months".
take_times <- function(X, id, time, step = NULL) {
  subjects <- take_role(X, id %||% integer(NROW(X)), "id")
  subject <- match(subjects$labels, unique(subjects$labels), incomparables = NA)
  times <- take_role(subjects$X, time %||% position_within(subject), "time")
  is_date <- inherits(times$labels, c("Date", "POSIXt"))
  steps <- checked_steps(subject, times$labels, !is.null(id))
  if (is.null(step)) {
    step <- if (is.null(time)) 1 else (if (is_date) date_step else number_step)(subject, steps)
  }
  if (is_date && identical(names(step), "months")) steps <- month_numbers(steps)
  if (step != 1 && !is.null(time) && (is_date || is.null(names(step)))) {
    steps <- steps_from_first(steps, subject, unname(step))
  }
  list(X = times$X, subject = subject, time = steps, step = step,
       ids = as.character(unique(subjects$labels)))
}

# Subjects that keep to one grid keep their places on it.
steps_from_first <- function(times, subject, step) {
  on_grid <- function(steps) ifelse(abs(steps - round(steps)) < 1e-4, round(steps), steps)
  steps <- on_grid((times - min(times)) / step)
  if (any(steps != round(steps))) steps <- on_grid((times - times[match(subject, subject)]) / step)
  steps
}

numbering_advice <- paste(
  "To number each subject's visits, use `ave(as.numeric(date), id, FUN = rank)`.",
  "The time since the last one can then go in `covariates`."
)

gaps_within <- function(subject, times) {
  sorted <- order(subject, times)
  diff(times[sorted])[diff(subject[sorted]) == 0]
}

# The least gap, if it is common and the others are multiples of it. Otherwise NULL.
even_step <- function(gaps) {
  if (length(gaps) == 0) {
    return(1)
  }
  steps <- gaps / min(gaps)
  if (min(gaps) > 0 && all(abs(steps - round(steps)) < 1e-4) && mean(steps < 1.5) >= 0.25) {
    sum(gaps) / sum(round(steps))
  }
}

# Months 0, 6 and 12 have a step of 6.
number_step <- function(subject, times) {
  gaps <- gaps_within(subject, times)
  is_whole <- all(times == round(times))
  if (is_whole && any(gaps == 1)) {
    return(1)
  }
  even_step(gaps) %||% if (is_whole) 1 else
    fail("argument", "`time` must be whole numbers, or evenly spaced.", numbering_advice)
}

month_numbers <- function(days) {
  # A month's last days can fall in the next one, as working days and seq() put them.
  day <- as.POSIXlt(.Date(days))$mday
  dates <- as.POSIXlt(.Date(days - if (stats::median(day) > 25) 10 else 0))
  12 * dates$year + dates$mon
}

# Weekly dates have a step of 7, also if some weeks are missing.
date_step <- function(subject, days) {
  gaps <- gaps_within(subject, days)
  step <- even_step(gaps)
  if (!is.null(step)) {
    warn_of_weekends(days, gaps)
    return(step)
  }
  months <- gaps_within(subject, month_numbers(days))
  step <- if (all(abs(gaps - 30.44 * months) <= 7)) even_step(months)
  if (!is.null(step)) {
    return(c(months = step))
  }
  problem <- "The dates in `time` are not evenly spaced."
  if (!1 %in% gaps) fail(c("uneven_dates", "too_few_rows"), problem, numbering_advice)
  caution("uneven_dates", problem, "Only those a day apart are used.", numbering_advice)
  1
}

warn_of_weekends <- function(days, gaps) {
  if (sum(gaps == 3) >= 3 && mean(gaps == 1) > 0.5 && length(unique(days %% 7)) == 5) {
    caution("uneven_dates", "The dates in `time` skip weekends, so no week's first day has a past.",
            "To count working days, pass `time = match(date, sort(unique(date)))`.")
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

position_within <- function(subject) {
  number <- match(subject, unique(subject))
  replace(number, order(number), sequence(tabulate(number)))
}

# As numbers, which for dates are days.
checked_steps <- function(subject, time, has_id) {
  if (anyNA(subject) || anyNA(time)) {
    fail("missing_values", "`id` and `time` must have no missing values.",
         "Without them, a row has no place in a series.")
  }
  numbers <- if (inherits(time, "POSIXct")) {
    # Midnights are whole days apart, also when the clocks change.
    days <- as.Date(as.POSIXlt(time))
    if (length(unique(format(time, "%T"))) == 1) as.double(days) else as.double(time) / 86400
  } else if (is.numeric(time) || inherits(time, "Date")) {
    as_numbers(time)
  }
  if (is.null(numbers) || !all(is.finite(numbers))) fail_argument("time", "numbers or dates", time)
  repeats <- which(!is.na(row_before(subject, numbers, by = 0)))
  if (length(repeats) > 0) {
    advice <- if (has_id) c("Drop the repeats, or average them.", numbering_advice) else
      "If the rows come from several subjects, give `id`."
    fail("repeated_time", paste0("Row ", repeats[1], " repeats an earlier row's ",
                                 if (has_id) "`id` and ", "`time`."), advice)
  }
  numbers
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
  # One time alone would only give its subject's effects.
  if (isTRUE(data$has_subject_effects)) {
    is_usable <- is_usable & tabulate(data$subject[is_usable], max(data$subject))[data$subject] > 1
  }
  windows[is_usable, , drop = FALSE]
}

lagged_design <- function(values, windows) {
  lags <- interruptible_list(ncol(windows), function(k) values[windows[, k], , drop = FALSE])
  on.exit(allow_interrupt())
  do.call(cbind, lags)
}
