# Competing causes of a survival outcome. Each is a vertex, whose Cox equation takes the others for
# censoring. The outcome's status is 0 or the number of a cause, and a vertex's parameters are:
#   cause     that number
#   states    the labels of censoring and of all the causes
#   column    the name of the outcome as one column of a table

has_states <- function(times) attr(times, "type") %in% c("mright", "mcounting")

# That of censoring is first. `Surv()` keeps it only if the status was a factor.
states_of <- function(times) {
  causes <- attr(times, "states")
  given <- attr(times, "inputAttributes")$event$levels
  if (identical(given[-1], causes)) given else
    c(utils::tail(make.unique(c(causes, "censored")), 1), causes)
}

# The `values` of `times`, without causes that never occur, and the parameters of its `vertices`.
read_causes <- function(times, values, name) {
  states <- states_of(times)
  status <- values[, ncol(values)]
  used <- sort(setdiff(status, c(0, NA)))
  if (length(used) == 0) {
    fail("no_events", paste0("The outcome has no events, since its first level, ",
                             quoted(states[1]), ", is taken for censoring."),
         "Check how the status is coded.", columns = name)
  }
  values[, ncol(values)] <- match(status, c(0, used)) - 1
  states <- states[c(0, used) + 1]
  warn_of_late_censoring(states)
  vertices <- lapply(seq_along(used), function(k) list(cause = k, states = states, column = name))
  list(values = values, vertices = rlang::set_names(vertices, states[-1]))
}

# `factor()` sorts text, which can put a cause first.
warn_of_late_censoring <- function(states) {
  is_censoring <- grepl("^(0|cens.*|alive|living|none|no|no.?event|event.?free)$", states,
                        ignore.case = TRUE, useBytes = TRUE)
  if (any(is_censoring) && !is_censoring[1]) {
    label <- quoted(states[is_censoring][1])
    caution("censoring_level",
            paste0("The status's first level, ", quoted(states[1]),
                   ", is taken for censoring, and ", label, " for a cause."),
            paste0("If that is wrong, put it first: `relevel(factor(status), ", label, ")`."))
  }
}

# With `type = "mstate"`, `Surv()` forgets the first value of a status that is no factor. In new
# rows that may be a cause.
with_status_labels <- function(term) {
  if (!rlang::is_call(term, "Surv")) {
    return(term)
  }
  need_package("survival", "A survival outcome")
  named <- match.call(survival::Surv, term)
  if (!isTRUE(is.character(named$type) && startsWith("mstate", named$type))) {
    return(term)
  }
  status <- if (is.null(named$event)) "time2" else "event"
  named[[status]] <- call("factor", named[[status]])
  named$type <- NULL
  named
}

# The status of new rows, whose `factor()` may have other levels, or a cause as its first.
matched_status <- function(equation, times) {
  known <- equation$parameters$states
  status <- unclass(times)[, ncol(times)]
  labels <- respelt(states_of(times), known)
  if (!labels[1] %in% known) labels[1] <- known[1]
  check_known_levels(labels[status + 1], known, equation$parameters$column)
  match(labels, known)[status + 1] - 1
}

# Each of `columns` has the time at which one cause would strike if there were no other. Of those at
# one time, the first is the one whose hazard there was the least used up.
first_of_causes <- function(equation, columns) {
  time <- rep(Inf, nrow(columns[[1]]))
  status <- share <- numeric(length(time))
  for (cause in seq_along(columns)) {
    own <- unclass(columns[[cause]])
    shares <- ifelse(own[, 2] == 1, attr(own, "share"), Inf)
    is_first <- own[, 1] < time | own[, 1] == time & shares < share
    time[is_first] <- own[is_first, 1]
    share[is_first] <- shares[is_first]
    status[is_first] <- cause * own[is_first, 2]
  }
  survival_column(equation, cbind(time, status))
}
