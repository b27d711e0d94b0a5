# A linear model from the core's regressions on one data set, which have a column for each node.
# Further arguments are those of `new_model()`.
linear_model <- function(nodes, regressions, rows, settings, flags, diagnostics = list(), ...) {
  variables <- variable_nodes(nodes)
  check_prior_allows(regressions$dependences, regressions$determined, flags, nodes)
  estimates <- regressions[c("center", "scale", "skewness", "kurtosis")]
  estimates$determined <- variables %in% regressions$determined
  edges <- if (!identical(settings$edges, "none")) regressions$edges
  estimates$intercept <- estimates$sigma <- rep(NA_real_, length(variables))
  if (!is.null(edges)) {
    shifts <- numeric(length(variables))
    shifts[unique(edges$to)] <-
      rowsum(edges$estimate * estimates$center[edges$from], edges$to, reorder = FALSE)
    estimates$intercept <- estimates$center[variables] - shifts
    freedom <- rows - tabulate(edges$to, length(variables)) - 1
    sigma <- (estimates$scale * regressions$unexplained)[variables] * sqrt(rows / freedom)
    estimates$sigma <- replace(sigma, estimates$determined, 0)
  }
  diagnostics$dependences <- regressions$dependences[c("from", "to", "estimate")]
  diagnostics$banned <- regressions$banned[c("from", "to")]
  place <- match(variables, regressions$order[regressions$order %in% variables])
  new_model(nodes, place, estimates, edges, rows, diagnostics = diagnostics, ...)
}
