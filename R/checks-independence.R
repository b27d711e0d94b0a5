# The core's test of independence, between pairs of columns of `residuals`, in any units. The one in
# `first` is the earlier. With `regress`, it is regressed out of the one in `second`, and the
# columns must have mean 0 and about unit size. `p.value` is NA if the earlier has only two values.
# `covariates` are those that were regressed out of the residuals, or NULL.
independence_tests <- function(residuals, covariates, first, second, settings, regress = FALSE) {
  tests <- core_test_dependence(residuals, covariates %||% residuals[, 0], first, second, regress,
                                simd_level(), threads_for(list(residuals), settings))
  if (!is.null(tests$failure)) fail_test_memory()
  tests
}

fail_test_memory <- function() {
  fail("memory", "There is not enough memory for these checks.",
       "They need up to twelve times the size of the table, and 200 bytes for each pair.")
}

regression_p_values <- function(residuals, regressors, responses, settings) {
  independence_tests(residuals, settings$regressed_out, regressors, responses, settings,
                     regress = TRUE)$p.value
}

# What their parents leave of `nodes`, in one of `adjusted_samples()`.
sample_residuals <- function(sample, edges, nodes, threads = 1L) {
  own <- which(edges$to %in% nodes)
  result <- core_residuals(sample$design, nodes, edges$from[own], match(edges$to[own], nodes),
                           edges$estimate[own], threads)
  if (!is.null(result$failure)) fail_test_memory()
  result$residuals
}
