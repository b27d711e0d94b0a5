# Rows that are a `subject`'s visit. `time` numbers the `visits`, which are their labels, and each
# visit's equations reach back so many `lags`.

role_visits <- function() {
  new_role(
    is_in = function(data) !is.null(data$visits), read = read_visits,
    by_row = c("subject", "time"), kept = c("subject", "time", "visits", "lags"),
    rows = function(sets, data, observed) visit_sets(data, observed),
    columns = function(model) time_column(model, stored_visits(model$data)),
    arguments = function(models, changed) {
      list(id = models[[1]]$data$subject, visit = stored_visits(models[[1]]$data))
    }
  )
}

read_visits <- function(X, input, rest) {
  check_tabular(X, "X")
  subjects <- take_role(X, input$labels$id, "id")
  visits <- take_role(subjects$X, input$labels$visit, "visit")
  labels <- visit_labels(visits$labels)
  data <- rest(visits$X, input)
  data$visits <- if (is.numeric(labels)) labels else as.character(labels)
  data[c("subject", "time")] <- numbered_visits(subjects$labels, visits$labels, data$visits)
  data$lags <- input$options$lags
  data
}

stored_visits <- function(data) {
  labels <- data$visits[data$time]
  if (is.character(labels)) ordered(labels, data$visits) else labels
}

visit_labels <- function(visit) {
  visit <- plain_column(visit)
  if (!is.numeric(visit) && !is.ordered(visit) && !inherits(visit, c("Date", "POSIXct"))) {
    fail_argument("visit", "numbers or an ordered factor", visit,
                  "Say which comes first, as in `ordered(visit, c(\"baseline\", \"week 4\"))`.")
  }
  labels <- sort(unique(visit))
  if (!is.numeric(labels) && !is.factor(labels)) check_even_dates(labels)
  if (is.numeric(labels)) unique(as.vector(signif(labels, 12))) else labels
}

check_even_dates <- function(dates) {
  gaps <- diff(as.numeric(dates))
  if (length(gaps) > 0 && max(gaps) > 1.15 * min(gaps)) {
    fail("uneven_dates", "The dates in `visit` are not evenly spaced, or not shared by subjects.",
         numbering_advice)
  }
}

numbered_visits <- function(id, visit, labels) {
  id <- plain_column(id)
  visit <- plain_column(visit)
  subject <- match(id, unique(id), incomparables = NA)
  if (anyNA(subject) || anyNA(visit)) {
    fail("missing_values", "`id` and `visit` must have no missing values.",
         "Without them, a row has no place in a series.")
  }
  if (is.numeric(visit)) visit <- signif(visit, 12)
  time <- match(known_labels(visit, as.character(labels), "visit"), as.character(labels))
  repeated <- anyDuplicated(row_numbers(subject, time))
  if (repeated > 0) {
    fail("repeated_time", paste0("Row ", repeated, " repeats an earlier row's `id` and `visit`."),
         "Each subject needs one row a visit. Drop the repeats, or average them.")
  }
  list(subject = subject, time = time)
}

# A row for each subject and a column for each visit: the number of its row, or NA.
visit_windows <- function(data) {
  subject <- match(data$subject, unique(data$subject))
  windows <- matrix(NA_integer_, max(0, subject), length(data$visits))
  replace(windows, cbind(subject, data$time), seq_along(subject))
}

# The subjects that are complete for `visit`, its covariates and its lags, and `also_at` others.
# A covariate that nobody has at this visit counts as constant.
visit_set <- function(visit, observed, data, also_at = visit) {
  count <- length(data$variables)
  visits <- visit - 0:min(data$lags, visit - 1)
  firsts <- (c(visits, also_at) - 1) * count + 1
  is_used <- stats::complete.cases(observed$design[, firsts, drop = FALSE])
  given <- columns_at(visit, covariate_count(data))
  covariates <- observed$covariates[, given, drop = FALSE]
  if (!is.null(covariates)) {
    covariates[, colSums(!is.na(covariates)) == 0] <- 0
    is_used <- is_used & stats::complete.cases(covariates)
  }
  list(nodes = columns_at(visit, count), past = columns_at(visits[-1], count),
       rows = which(is_used), given = given, covariates = covariates)
}

visit_sets <- function(data, observed) lapply(seq_along(data$visits), visit_set, observed, data)

# The number of one visit.
locate_visit <- function(visit, model) {
  if (!has_visits(model$nodes)) {
    fail("argument", "`visit` is for a fit from `longitudinal_lingam()`.")
  }
  labels <- as.character(model$visits$visit)
  number <- if (rlang::is_scalar_atomic(visit)) match(respelt(visit, labels), labels) else NA
  if (is.na(number)) {
    fail_argument("visit", paste("one of", listed(quoted(labels), 8, " or ")), visit)
  }
  number
}

# The `lags` and `visits` of the effects that are asked for. NULL stands for all.
chosen_pairs <- function(model, lag, visit) {
  visits <- if (!is.null(visit)) locate_visit(visit, model)
  if (has_visits(model$nodes)) {
    last <- nrow(model$visits)
    list(lags = if (is.null(lag)) seq_len(last) - 1 else check_count(lag, "lag", 0, last - 1),
         visits = visits %||% seq_len(last))
  }
}
