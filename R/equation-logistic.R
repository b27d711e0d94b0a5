# The signal is the log odds of the greater of the variable's two `values`, which are its parameter.
equation_logistic <- function() {
  new_equation_kind(
    label = "logistic", scale = "log odds", ratio = "odds ratio", variable = "binary",
    traits = c("linear_in_parents", "one_number"),
    fit = function(equation, rows) {
      events <- as.double(is_event(equation, rows$response))
      if (is.null(equation$coding)) regress_logistic(predictors_in(rows), events, rows$offset) else
        regress_shrunk_logistic(predictors_in(rows), events)
    },
    example = function(parent, baseline) {
      as.double(stats::rlogis(length(parent)) < parent + baseline)
    },
    predict = function(equation, signal) {
      equation$parameters$values[1] + diff(equation$parameters$values) * stats::plogis(signal)
    },
    probabilities = function(equation, signal) stats::plogis(cbind(-signal, signal)),
    log_likelihood = function(equation, signal, response, of_noise) {
      stats::plogis(ifelse(is_event(equation, response), signal, -signal), log.p = TRUE)
    },
    noise = function(equation, residuals) stats::rlogis(length(residuals)),
    own_noise = function(equation, residuals) {
      # A residual tells both the event and its probability.
      shares <- residuals / diff(equation$parameters$values)
      draws <- stats::runif(length(shares))
      stats::qlogis(ifelse(shares > 0, draws * (1 - shares), 1 - draws * (1 + shares)))
    },
    respond = function(equation, signal, noise, own) {
      equation$parameters$values[1 + (noise < signal)]
    },
    extra_parameters = function(equation) 1,
    check_values = function(equation, values) {
      check_known_levels(as.character(unique(values)), as.character(equation$parameters$values),
                         equation$name)
    },
    read = read_two_values,
    events = function(equation, values) {
      min(sum(is_event(equation, values)), sum(!is_event(equation, values)))
    },
    weights_text = function(equation, levels) {
      paste("log odds of", quoted(levels[2] %||% format(equation$parameters$values[2])))
    }
  )
}

is_event <- function(equation, response) response == equation$parameters$values[2]

logistic_parameters <- function(least, greatest) list(values = as.double(c(least, greatest)))

read_two_values <- function(column, name) {
  levels <- two_levels(column, name)
  if (!is.null(levels)) column <- as_codes(column, levels, name)
  is_numbers <- (is.numeric(column) || is.logical(column)) && NCOL(column) == 1
  distinct <- if (is_numbers) unique(column[!is.na(column)])
  if (length(distinct) == 2 && all(is.finite(distinct))) {
    list(values = matrix(as_numbers(column)), levels = levels,
         parameters = logistic_parameters(min(distinct), max(distinct)))
  }
}

# Where the likelihood has no maximum, a further step still moves the signal by about 1.
unbounded_step <- 0.1

# The core has a logistic fit of its own, for the search, which needs neither standard errors nor
# aliasing, and cannot call R from its threads.
regress_logistic <- function(predictors, events, offset = NULL) {
  scaled <- scaled_predictors(predictors)
  design <- cbind(1, scaled$values)
  fit <- reweighted_fit(design, events, offset %||% 0)
  kept <- fit$kept
  covariance <- chol2inv(fit$triangle)
  estimates <- errors <- steps <- rep(NA_real_, ncol(design))
  estimates[kept] <- fit$coefficients
  errors[kept] <- sqrt(diag(covariance))
  steps[kept] <- covariance %*% crossprod(design, events - fit$chances)[kept]
  c(in_own_units(estimates[-1], errors[-1], estimates[1], scaled),
    list(freedom = Inf, table_freedom = length(events) - length(kept), sigma = NA_real_,
         deviance = fit$deviance, is_unbounded = is_running_off(steps[-1], scaled),
         correlation = function() {
           correlation_of(covariance[-1, -1, drop = FALSE], !is.na(errors[-1]))
         },
         score = events - fit$chances, information = fit$chances * (1 - fit$chances)))
}

# The last `linear_fit()` of reweighted least squares, with the `chances` of an event and the
# `deviance`. It starts and stops as `glm()` does, so estimates that run off are the same as there.
reweighted_fit <- function(design, events, offset) {
  chance_at <- stats::make.link("logit")$linkinv
  deviance_of <- function(chances) -2 * sum(log(abs(1 - events - chances)))
  chances <- (events + 0.5) / 2
  signal <- stats::qlogis(chances)
  deviance <- deviance_of(chances)
  coefficients <- numeric(ncol(design))
  for (turn in 1:25) {
    roots <- sqrt(chances * (1 - chances))
    fit <- linear_fit(roots * design, roots * (signal - offset) + (events - chances) / roots, 1e-11)
    signal <- drop(design %*% replace(coefficients, fit$kept, fit$coefficients)) + offset
    chances <- chance_at(signal)
    before <- deviance
    deviance <- deviance_of(chances)
    if (abs(deviance - before) < 1e-8 * (0.1 + deviance)) break
  }
  c(fit[c("kept", "coefficients", "triangle")], list(chances = chances, deviance = deviance))
}

# Under separation it gives finite estimates.
regress_shrunk_logistic <- function(predictors, events) {
  fit <- regress_link("ordered", predictors, events)
  cut <- c(fit$rest, absent_odds * (1 - 2 * events[1]))[1]
  link_fit(fit, -cut - fit$offsets)
}

is_running_off <- function(steps, scaled) {
  (abs(steps) * (scaled$greatest - scaled$least) / unname(scaled$scale) > unbounded_step) %in% TRUE
}
