# The risk of each cause of a survival outcome by a time: its cumulative incidence, as `survfit()`
# gives it.

# `equations` are those of all the outcome's vertices, as they were fitted to `data`, and `nodes`
# their rows of the model's. The function gives an array of rows x times x causes. A row is NA if it
# lacks a value that some equation needs, or if `data` has no row of its stratum.
risk_function <- function(equations, nodes, data) {
  equations <- lapply(equations, without_unknown_estimates)
  baseline <- baseline_hazards(equations, data)
  function(design, covariates, times) {
    rows <- nrow(design)
    signals <- map_signals(equations, list(design = design, covariates = covariates))
    ratios <- exp(pmin(signals - rep(baseline$centers, each = rows), 300))
    strata <- match(strata_in(equations[[1]], covariates) %||% numeric(rows), baseline$strata)
    strata[is.na(rowSums(ratios))] <- NA
    risks <- array(NA_real_, c(rows, length(times), length(equations)))
    sorted <- order(times)
    for (own in split(seq_len(rows), strata)) {
      risks[own, sorted, ] <- incidences(ratios[own, , drop = FALSE],
                                         baseline$steps[[strata[own[1]]]], times[sorted])
    }
    risks
  }
}

# A resample can leave a column without an estimate, and then its fit did without it.
without_unknown_estimates <- function(equation) {
  equation$weights[is.na(equation$weights)] <- 0
  if (anyNA(equation$slopes)) equation$slopes[is.na(equation$slopes)] <- 0
  equation
}

# For each of the `strata`, its `steps`: the `times` of its events, and the `hazards` that each adds
# to each cause where the signals are at their `centers`. Over imputations, they are the means.
baseline_hazards <- function(equations, data) {
  observed <- observed_table(data)
  signals <- map_signals(equations, observed)
  centers <- colMeans(signals)
  tables <- split(seq_len(nrow(signals)), data$imputation %||% 1L)
  steps <- do.call(rbind, lapply(seq_along(equations), function(cause) {
    response <- response_of(equations[[cause]], observed)
    do.call(rbind, lapply(tables, function(rows) {
      own <- kind_of(equations[[cause]])$risks(signals[rows, cause] - centers[cause],
                                               take_cells(response, rows))
      shares <- (seq_along(equations) == cause) / length(tables)
      cbind(own$stratum, own$time, outer(own$hazard, shares))
    }))
  }))
  steps <- steps[order(steps[, 2]), , drop = FALSE]
  strata <- unique(strata_in(equations[[1]], observed$covariates) %||% 0)
  by_stratum <- edges_into(match(steps[, 1], strata), length(strata))
  list(centers = centers, strata = strata, steps = lapply(by_stratum, function(own) {
    list(times = unique(steps[own, 2]),
         hazards = unname(rowsum(steps[own, -(1:2), drop = FALSE], steps[own, 2], reorder = FALSE)))
  }))
}

# `times` are in order. Between them, a run of events of one cause acts as one step.
incidences <- function(ratios, steps, times) {
  ends <- findInterval(times, steps$times)
  if (max(ends) == 0) {
    return(0)
  }
  hazards <- steps$hazards[seq_len(max(ends)), , drop = FALSE]
  # Estimates that run off overflow the baseline.
  if (!all(is.finite(hazards))) {
    return(NA_real_)
  }
  is_cause <- hazards > 0
  lone_cause <- ifelse(rowSums(is_cause) == 1, is_cause %*% seq_len(ncol(hazards)), 0)
  is_first <- c(TRUE, diff(lone_cause) != 0) | lone_cause == 0 |
    (seq_along(lone_cause) - 1) %in% ends
  runs <- cumsum(is_first)
  core_incidences(ratios, rowsum(hazards, runs, reorder = FALSE), c(0L, runs)[ends + 1])
}

checked_times <- function(times) {
  if (is.null(times)) {
    fail("argument", "A risk is that of an event by some time, so it needs `times`.",
         "Give them in the units of the outcome, as in `times = 5 * 365.25` if those are days.")
  }
  if (!is.numeric(times) || length(times) == 0 || !all(is.finite(times) & times >= 0)) {
    fail_argument("times", "numbers of at least 0, in the units of the outcome", times)
  }
  unique(as.double(times))
}

warn_of_late_times <- function(model, times) {
  data <- data_of(model)
  exit <- data$outcome[, ncol(data$outcome) - 1]
  strata <- strata_in(new_equation(model$nodes, model$outcome[1]), data$covariates)
  ends <- if (is.null(strata)) max(exit) else tapply(exit, strata, max)
  is_passed <- ends < max(times)
  if (any(is_passed)) {
    where <- if (!all(is_passed)) {
      paste(" in", count_text(sum(is_passed)), "of the", count_text(length(ends)), "strata")
    }
    caution("late_times",
            paste0("`times` go up to ", format(max(times)), ", but the follow-up ends by ",
                   format(max(ends[is_passed])), where, "."),
            "The risk stays as it was at the end, and so is too low. Check the units.")
  }
}

check_one_row_each <- function(model) {
  if (!is.null(continued_intervals(completed_table(1, data_of(model))$outcome))) {
    fail("continued_rows",
         "The fit has several start-stop rows for a subject, and a risk needs one row for each.",
         "Pass each subject's first row as `newdata`. Its values are taken to hold throughout.")
  }
}

# `targets` are NULL for all the causes.
predicted_risks <- function(model, newdata, targets, times) {
  causes <- which(has_field(model$nodes, "risks"))
  check_predicted_type("risk", "a survival outcome", model, targets, causes)
  times <- checked_times(times)
  equations <- equations_of(model, causes)
  risks_of <- risk_function(equations, model$nodes[causes, ], data_of(model))
  if (is.null(newdata)) check_one_row_each(model)
  warn_of_late_times(model, times)
  targets <- targets %||% causes
  labels <- vapply(times, format, "", digits = 15, scientific = FALSE, decimal.mark = ".")
  names <- paste0(rep(model$nodes$name[targets], each = length(times)), ".", labels)
  predicted_rows(model, newdata, causes, function(observed) {
    warn_of_new_strata(model, observed$covariates)
    risks <- risks_of(observed$design, observed$covariates, times)
    matrix(risks[, , match(targets, causes)], nrow(risks), length(names),
           dimnames = list(NULL, names))
  })
}

# Each of two `strata()` may have been seen, and yet not both together.
is_new_stratum <- function(model, covariates) {
  equation <- new_equation(model$nodes, model$outcome[1])
  !strata_in(equation, covariates) %in% c(NA, strata_in(equation, model$data$covariates))
}

warn_of_new_strata <- function(model, covariates) {
  is_new <- is_new_stratum(model, covariates)
  if (any(is_new) && any(is_new & !is_unpredictable(model, covariates))) {
    caution("beyond_covariates",
            "Some risks are NA, because the fit saw no row of their stratum.",
            "To share a baseline hazard, take a covariate out of `strata()`.")
  }
}
