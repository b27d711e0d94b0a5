# The signal is a log hazard ratio. The response is the matrix of a `Surv()` object, with a status
# of 1 for the equation's own cause. equation-causes.R describes competing causes, and
# equation-strata.R strata.
equation_cox <- function() {
  event_total <- function(equation, values) sum(is_own_cause(equation, values))
  new_equation_kind(
    label = "Cox", scale = "log hazard", ratio = "hazard ratio", variable = "survival",
    traits = "linear_in_parents",
    fit = function(equation, rows) {
      regress_cox(cbind(rows$given, rows$parents), rows$response, rows$offset)
    },
    example = function(parent, baseline) {
      time <- stats::rexp(length(parent), exp(parent + baseline))
      survival::Surv(pmin(time, 5), time < 5)
    },
    predict = function(equation, signal) exp(signal),
    residual = function(equation, signal, response) martingale_residuals(signal, response),
    log_likelihood = function(equation, signal, response, of_noise) {
      partial_likelihood(signal, response)
    },
    noise = function(equation, residuals) stats::rexp(length(residuals)),
    respond = function(equation, signal, noise, own) survival_times(equation, signal, noise, own),
    extra_parameters = function(equation) -sum(is_absorbed(equation)),
    time_tests = proportional_p_values, risks = hazard_steps, response = cox_response,
    read = function(column, name) if (inherits(column, "Surv")) read_survival(column, name),
    read_again = read_new_survival, as_column = survival_column, join = first_of_causes,
    events = event_total, size = event_total,
    weights_text = function(equation, levels) "log hazard ratios"
  )
}

is_own_cause <- function(equation, values) {
  values[, ncol(values)] == (equation$parameters$cause %||% 1)
}

cox_response <- function(equation, observed) {
  times <- observed$outcome
  if (!is.null(equation$parameters$cause)) times[, ncol(times)] <- is_own_cause(equation, times)
  strata <- strata_in(equation, observed$all_covariates %||% observed$covariates)
  if (is.null(strata)) times else cbind(stratum = strata, times)
}

read_survival <- function(times, name) {
  values <- survival_values(times)
  if (has_states(times)) read_causes(times, values, name) else list(values = values)
}

read_new_survival <- function(equation, times) {
  is_competing <- !is.null(equation$parameters$states)
  if (!inherits(times, "Surv") || has_states(times) != is_competing) {
    fail("outcome", paste0("The outcome in `newdata` must be a `Surv()` time whose status is ",
                           if (!is_competing) "not ", "a factor, as in the fit."))
  }
  values <- survival_values(times)
  if (is_competing) values[, ncol(values)] <- matched_status(equation, times)
  values
}

survival_column <- function(equation, values) {
  need_package("survival", "A survival outcome")
  columns <- lapply(seq_len(ncol(values)), function(k) values[, k])
  states <- equation$parameters$states
  if (!is.null(states)) {
    columns[[ncol(values)]] <- factor(states[values[, ncol(values)] + 1], states)
  }
  do.call(survival::Surv, columns)
}

survival_values <- function(times) {
  need_package("survival", "A survival outcome")
  if (!attr(times, "type") %in% c("right", "counting") && !has_states(times)) {
    fail("outcome", "A survival outcome must be censored on the right.",
         "A Cox equation cannot use times that are censored on the left, or within an interval.")
  }
  values <- matrix(as.double(unclass(times)), nrow(times))
  is_finite <- is.finite(rowSums(values))
  if (any(is.infinite(values))) {
    fail("infinite_values", "The outcome has infinite times.", "Censor those rows where they end.")
  }
  # As in `coxph()`, times that differ only by rounding are tied.
  if (any(is_finite)) values[is_finite, ] <- unclass(survival::aeqSurv(times[is_finite]))
  values
}

# Its warnings of infinite coefficients give way to `is_unbounded`, which says where.
fit_cox <- function(predictors, times, offset = NULL, start = NULL, steps = 20) {
  need_package("survival", "A survival outcome")
  strata <- if (is_stratified(times)) match(times[, 1], unique(times[, 1]))
  times <- without_strata(times)
  fit <- if (ncol(times) == 2) survival::coxph.fit else survival::agreg.fit
  tryCatch(
    suppressWarnings(fit(predictors, times, strata = strata, offset = offset, init = start,
                         control = survival::coxph.control(iter.max = steps), weights = NULL,
                         method = "efron", rownames = NULL)),
    error = function(error) {
      fail("outcome_determined", "The Cox equation could not be fitted.",
           "The usual cause is a column that all but gives the outcome's own time. Drop it.",
           parent = error)
    }
  )
}

# As `fit_cox()`, with the `steps` that would come next. Where estimates run off so far that the
# core gives up, survival's routines decide.
maximized_cox <- function(predictors, times, offset) {
  need_package("survival", "A survival outcome")
  storage.mode(times) <- "double"
  fit <- checked_result(core_fit_cox(predictors, offset, without_strata(times),
                                     if (is_stratified(times)) times[, 1], algebra_options()))
  if (length(fit) > 0) {
    fit$coefficients[diag(fit$var) == 0] <- NA
    return(fit)
  }
  fit <- fit_cox(predictors, times, offset)
  if (ncol(predictors) > 0) {
    start <- replace(fit$coefficients, is.na(fit$coefficients), 0)
    fit$steps <- fit_cox(predictors, times, offset, start, steps = 1)$coefficients - start
  }
  fit
}

regress_cox <- function(predictors, times, offset = NULL) {
  scaled <- scaled_predictors(predictors)
  is_fitted <- varies_within_strata(predictors, times)
  values <- if (all(is_fitted)) scaled$values else scaled$values[, is_fitted, drop = FALSE]
  fit <- maximized_cox(values, times, offset)
  estimates <- errors <- steps <- replace(rep(NA_real_, length(is_fitted)), is_fitted,
                                          as.double(fit$coefficients))
  if (any(is_fitted)) {
    variances <- diag(fit$var)
    errors[is_fitted] <- sqrt(replace(variances, is.na(fit$coefficients) | variances < 0, NA))
    steps[is_fitted] <- fit$steps
  }
  # As in `coxph()`, risks are relative to the means, but to 0 for indicators.
  scaled$center[indicator_columns(predictors)] <- 0
  # Estimates that run off overflow the hazards of some rows, which then say nothing more.
  is_known <- is.finite(fit$residuals)
  # The information is that of the model's Poisson form: the expected number of events.
  c(in_own_units(estimates, errors, 0, scaled),
    list(freedom = Inf, table_freedom = max(1, sum(times[, ncol(times)]) - sum(!is.na(estimates))),
         sigma = NA_real_, deviance = -2 * fit$loglik[length(fit$loglik)],
         is_unbounded = is_running_off(steps, scaled),
         score = replace(fit$residuals, !is_known, 0),
         correlation = function() {
           is_kept <- !is.na(estimates[is_fitted])
           covariance <- matrix(as.double(fit$var), length(is_kept))
           correlation_of(covariance[is_kept, is_kept, drop = FALSE], !is.na(estimates))
         },
         information = replace(pmax(times[, ncol(times)] - fit$residuals, 0), !is_known, 0)))
}

# Those with no values but -1, 0 and 1.
indicator_columns <- function(predictors) {
  facts <- core_column_facts(predictors)
  Filter(function(k) facts$two_valued[k] || all(predictors[, k] %in% -1:1),
         which(facts$least %in% -1:1 & facts$greatest %in% -1:1))
}

martingale_residuals <- function(signal, times) {
  unname(fit_cox(matrix(0, nrow(times), 0), times, offset = signal - mean(signal))$residuals)
}

partial_likelihood <- function(signal, times) {
  if (!any(times[, ncol(times)] == 1)) {
    return(0)
  }
  fit_cox(matrix(0, nrow(times), 0), times, offset = signal - mean(signal))$loglik[1]
}

# The `rows` of each stratum's events in order of time, and the `sums` of the `columns` over those
# who were then at risk.
risk_set_sums <- function(columns, times) {
  if (!is_stratified(times)) {
    return(stratum_sums(columns, times))
  }
  parts <- lapply(rows_by_stratum(times[, 1]), function(rows) {
    own <- stratum_sums(columns[rows, , drop = FALSE], times[rows, -1, drop = FALSE])
    replace(own, "rows", list(rows[own$rows]))
  })
  list(rows = unlist(lapply(parts, `[[`, "rows")),
       sums = do.call(rbind, lapply(parts, `[[`, "sums")))
}

# By Efron's rule, tied events leave the risk set a share at a time.
stratum_sums <- function(columns, times) {
  exit <- times[, ncol(times) - 1]
  dying <- which(times[, ncol(times)] == 1)
  if (length(dying) == 0) {
    return(list(rows = dying, sums = columns[0, , drop = FALSE]))
  }
  dying <- dying[order(exit[dying])]
  from <- function(time) {
    later <- rbind(0, apply(columns[order(-time), , drop = FALSE], 2, cumsum))
    earlier <- findInterval(exit[dying], sort(time), left.open = TRUE)
    later[length(time) + 1 - earlier, , drop = FALSE]
  }
  tie <- match(exit[dying], unique(exit[dying]))
  gone <- subject_means(columns[dying, , drop = FALSE], tie) * (seq_along(tie) - match(tie, tie))
  list(rows = dying, sums = from(exit) - gone - if (ncol(times) == 3) from(times[, 1]) else 0)
}

hazard_steps <- function(signal, times) {
  at_risk <- risk_set_sums(cbind(exp(signal)), times)
  list(stratum = response_strata(times)[at_risk$rows],
       time = times[at_risk$rows, ncol(times) - 1], hazard = 1 / c(at_risk$sums))
}

# From the baseline hazard of `survfit()`. Only those who outlive the last time are censored. A
# competing cause notes the `share` of the hazard at each time that had passed when it struck.
survival_times <- function(equation, signal, noise, own) {
  steps <- hazard_steps(own$signal - mean(own$signal), own$response)
  known <- unique(response_strata(own$response))
  strata <- match(strata_in(equation, own$new_covariates) %||% numeric(length(noise)), known)
  if (anyNA(strata)) {
    fail("beyond_covariates",
         "The fit saw no row of that stratum, and has no baseline hazard for it.",
         "To share a baseline hazard, take a covariate out of `strata()`.")
  }
  ends <- tapply(own$response[, ncol(own$response) - 1],
                 match(response_strata(own$response), known), max)
  events <- edges_into(match(steps$stratum, known), length(known))
  borne <- noise / exp(signal - mean(own$signal))
  drawn <- matrix(0, length(noise), 3)
  for (rows in rows_by_stratum(strata)) {
    stratum <- strata[rows[1]]
    drawn[rows, ] <- times_reached(borne[rows], lapply(steps, `[`, events[[stratum]]),
                                   ends[[stratum]])
  }
  structure(survival::Surv(drawn[, 1], drawn[, 2]),
            share = if (!is.null(equation$parameters$cause)) drawn[, 3])
}

# When the cumulative hazard of one stratum reaches each of `borne`.
times_reached <- function(borne, steps, end) {
  hazards <- c(0, cumsum(steps$hazard))
  reached <- findInterval(borne, hazards)
  time <- c(steps$time, end)[reached]
  before <- hazards[findInterval(time, steps$time, left.open = TRUE) + 1]
  after <- hazards[findInterval(time, steps$time) + 1]
  cbind(time, status = reached < length(hazards), share = (borne - before) / (after - before))
}

# For each of `columns`, the score test of its product with the rank of time, given itself.
proportional_p_values <- function(signal, times, columns) {
  risks <- exp(signal - mean(signal))
  vapply(seq_len(ncol(columns)), function(k) {
    allow_interrupt()
    x <- columns[, k]
    at_risk <- risk_set_sums(risks * cbind(1, x, x^2), times)
    means <- at_risk$sums[, 2] / at_risk$sums[, 1]
    variances <- pmax(at_risk$sums[, 3] / at_risk$sums[, 1] - means^2, 0)
    ranks <- rank(times[at_risk$rows, ncol(times) - 1])
    ranks <- ranks - sum(ranks * variances) / sum(variances)
    variance <- sum(ranks^2 * variances)
    statistic <- sum(ranks * (x[at_risk$rows] - means))^2 / variance
    if (isTRUE(variance > 1e-8)) stats::pchisq(statistic, 1, lower.tail = FALSE) else NA_real_
  }, numeric(1))
}
