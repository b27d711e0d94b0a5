equation_linear <- function() {
  new_equation_kind(
    label = "linear", scale = "linear",
    traits = c("linear_in_parents", "additive_noise", "one_number"),
    fit = function(equation, rows) {
      regress_linear(cbind(rows$given, rows$parents), rows$response - (rows$offset %||% 0))
    },
    example = function(parent, baseline) parent + baseline + stats::runif(length(parent), -1, 1)
  )
}

regress_linear <- function(predictors, response) {
  both <- scaled_predictors(cbind(predictors, response))
  last <- ncol(both$values)
  fit <- linear_fit(cbind(1, both$values[, -last, drop = FALSE]), both$values[, last], 1e-10)
  freedom <- length(response) - length(fit$kept)
  sigma <- sqrt(sum(fit$residuals^2) / freedom) * both$scale[last]
  estimates <- errors <- rep(NA_real_, last)
  estimates[fit$kept] <- fit$coefficients * both$scale[last]
  inverse <- chol2inv(fit$triangle)
  errors[fit$kept] <- sigma * sqrt(diag(inverse))
  c(in_own_units(estimates[-1], errors[-1], both$center[last], lapply(both[-1], `[`, -last)),
    list(freedom = freedom, sigma = sigma,
         correlation = function() {
           correlation_of(inverse[-1, -1, drop = FALSE], !is.na(errors[-1]))
         }))
}

# From the `covariance` of those estimates that are not aliased. The others correlate with nothing.
correlation_of <- function(covariance, is_estimated) {
  correlation <- diag(length(is_estimated))
  deviations <- sqrt(pmax(diag(covariance), 1e-300))
  correlation[is_estimated, is_estimated] <- covariance / outer(deviations, deviations)
  correlation
}

# A constant column becomes 0, and so is aliased. `least` and `greatest` are in the former units.
scaled_predictors <- function(predictors) {
  facts <- core_column_facts(predictors)
  units <- list(center = colMeans(predictors),
                scale = deviations_of(predictors, seq_len(ncol(predictors)), facts))
  is_constant <- facts$least == facts$greatest
  units$center[is_constant] <- facts$least[is_constant]
  units$scale[is_constant] <- 1
  names(units$scale) <- names(units$center)
  c(list(values = unit_scaled(predictors, units)), units, facts[c("least", "greatest")])
}

in_own_units <- function(estimates, errors, intercept, units) {
  estimates <- unname(estimates / units$scale)
  list(estimate = estimates, std.error = unname(errors / units$scale),
       intercept = unname(intercept) - sum(estimates * units$center, na.rm = TRUE))
}

# The weighted sum over the `edges` with the numbers `incoming`.
parents_sum <- function(design, edges, incoming) {
  allow_interrupt()
  drop(design[, edges$from[incoming], drop = FALSE] %*% edges$estimate[incoming])
}
