# Regressions for categories and censored values, by the core's code that the search uses too.

# So weak a prior only stops the estimates from running off without end.
faintest_ridge <- 1e-8
# For a standardised column, log odds or a standard error that only separation gives.
unbounded_size <- 30
# The estimates then get a normal prior with a deviation of 2.5, as in `sparse_lingam()`.
separation_ridge <- 1 / 2.5^2

# `link`, `values` and `sides` are as in `core_fit_link()`. It gives a row of `estimates` and
# `errors` for each predictor and a column for each of the `signals`, their `correlation()`, the
# `rest` of the core's coefficients, and the `offsets` by which centring has moved each signal.
regress_link <- function(link, predictors, values, signals = 1, sides = integer()) {
  scaled <- scaled_predictors(predictors)
  # A rare value lies far out in deviations, where a prior on the weight would not hold it.
  facts <- core_column_facts(scaled$values)
  scaled$scale <- scaled$scale * pmax(1, pmax(facts$greatest, -facts$least) / 3)
  design <- unit_scaled(predictors, scaled)
  kept <- linear_fit(cbind(1, design), values, 1e-7)$kept[-1] - 1
  places <- seq_len(length(kept) * signals)
  fit_with <- function(ridge) {
    fit <- core_fit_link(link, design[, kept, drop = FALSE], values, sides, ridge, simd_level())
    stop_on_failure(fit)
    fit
  }
  by_predictor <- function(numbers, absent = NA_real_) {
    whole <- matrix(absent, ncol(design), signals)
    whole[kept, ] <- numbers[places]
    whole
  }
  fit <- fit_with(faintest_ridge)
  errors <- sqrt(diag(fit$covariance))
  sizes <- if (link == "censored") errors else pmax(errors, abs(fit$coefficients))
  is_unbounded <- rowSums(by_predictor(sizes > unbounded_size | errors == 0, FALSE)) > 0
  if (any(is_unbounded)) fit <- fit_with(separation_ridge)
  if (link == "censored") fit <- without_noise_units(fit)
  estimates <- by_predictor(fit$coefficients) / scaled$scale
  list(estimates = estimates, errors = by_predictor(sqrt(diag(fit$covariance))) / scaled$scale,
       correlation = function() {
         correlation_of(fit$covariance[places, places, drop = FALSE], !is.na(c(estimates)))
       },
       rest = fit$coefficients[seq_along(fit$coefficients) > length(places)],
       offsets = colSums(estimates * scaled$center, na.rm = TRUE), deviance = fit$deviance,
       is_unbounded = is_unbounded)
}

# The core's coefficients are all over the noise's deviation. Here that itself comes last.
without_noise_units <- function(fit) {
  last <- length(fit$coefficients)
  sigma <- 1 / fit$coefficients[last]
  fit$coefficients <- c(fit$coefficients[-last], 1) * sigma
  change <- sigma * cbind(diag(last)[, -last, drop = FALSE], -fit$coefficients)
  fit$covariance <- change %*% fit$covariance %*% t(change)
  fit
}

# What every kind's `fit` gives, from such a regression. The weights are those of the last signal.
link_fit <- function(fit, intercept, parameters = list(), sigma = NA_real_) {
  last <- ncol(fit$estimates)
  list(estimate = fit$estimates[, last], std.error = fit$errors[, last],
       all_estimates = fit$estimates, all_errors = fit$errors, correlation = fit$correlation,
       freedom = Inf, intercept = intercept, sigma = sigma, deviance = fit$deviance,
       is_unbounded = fit$is_unbounded,
       parameters = c(parameters, shrunk = as.double(any(fit$is_unbounded))))
}

predictors_in <- function(rows) cbind(rows$given, rows$parents)
