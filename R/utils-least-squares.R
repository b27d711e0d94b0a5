# Regressions without an intercept that Ctrl-C can stop, on columns of about unit size.

# The `residuals` of a vector, the predictors that are `kept` as not aliased, and for those the
# `coefficients` and the `triangle` of the QR decomposition.
linear_fit <- function(predictors, response, tolerance) {
  allow_interrupt()
  fit <- least_squares(predictors, cbind(response), tolerance)
  kept <- which(diag(fit$factor) != 0)
  list(residuals = drop(fit$residuals), kept = kept, coefficients = fit$coefficients[kept],
       triangle = fit$factor[kept, kept, drop = FALSE])
}

# In the shape of `responses`, a vector or a matrix.
residuals_on <- function(predictors, responses, tolerance = 1e-9) {
  allow_interrupt()
  residuals <- least_squares(predictors, as.matrix(responses), tolerance)$residuals
  if (is.matrix(responses)) residuals else drop(residuals)
}
