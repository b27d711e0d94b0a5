# A variable's equation links it to its `signal`: the intercept, plus the weighted sum of its
# parents and the covariates. Each type has a function `equation_TYPE(nodes, node)`, which gives:
#   scale                         what its weights are changes in
#   predict(signal)               the expected value
#   residual(signal, response)    what was observed, less what was expected
#   draw(signal, residuals, own)  new values, from the residuals of rows drawn at random, or from
#                                 the fit's `own` signal and response
#   regress(predictors, response) the `estimate` and `std.error` for each predictor, their
#                                 `freedom`, the `intercept` and `sigma`. If it is not linear, also
#                                 the `deviance`, and whether each estimate `is_unbounded`
#   log_likelihood(signal, response)  unless its noise is added to its signal

equation_linear <- function(nodes, node) {
  list(scale = "linear", predict = function(signal) signal,
       residual = function(signal, response) response - signal,
       draw = function(signal, residuals, own) signal + residuals, regress = regress_linear)
}

regress_linear <- function(predictors, response) {
  both <- scaled_predictors(cbind(predictors, response))
  last <- ncol(both$values)
  fit <- linear_fit(cbind(1, both$values[, -last, drop = FALSE]), both$values[, last], 1e-10)
  freedom <- length(response) - length(fit$kept)
  sigma <- sqrt(sum(fit$residuals^2) / freedom) * both$scale[last]
  estimates <- errors <- rep(NA_real_, last)
  estimates[fit$kept] <- fit$coefficients * both$scale[last]
  errors[fit$kept] <- sigma * sqrt(diag(chol2inv(fit$triangle)))
  c(in_own_units(estimates[-1], errors[-1], both$center[last], lapply(both[-1], `[`, -last)),
    list(freedom = freedom, sigma = sigma))
}

# A constant column becomes 0, and so is aliased.
scaled_predictors <- function(predictors) {
  units <- column_units(predictors)
  is_constant <- is.nan(units$scale)
  units$center[is_constant] <- predictors[1, is_constant]
  units$scale[is_constant] <- 1
  c(list(values = unit_scaled(predictors, units)), units)
}

in_own_units <- function(estimates, errors, intercept, units) {
  estimates <- unname(estimates / units$scale)
  list(estimate = estimates, std.error = unname(errors / units$scale),
       intercept = unname(intercept) - sum(estimates * units$center, na.rm = TRUE))
}

equation_of <- function(nodes, node) {
  get(paste0("equation_", nodes$type[node]), environment(equation_of))(nodes, node)
}

# `incoming` holds the numbers of the edges into the node.
parents_sum <- function(design, edges, incoming) {
  allow_interrupt()
  drop(design[, edges$from[incoming], drop = FALSE] %*% edges$estimate[incoming])
}

# The signal without the parents. `covariates` are as in `observed_of()`.
baseline_of <- function(model, covariates, node) {
  if (is.null(covariates)) {
    return(model$nodes$intercept[node])
  }
  number <- span_numbers(list(visit = model$nodes$visit[node]))
  is_used <- !model$covariates$spans[[number]]$is_aliased
  columns <- columns_at(number, length(is_used))[is_used]
  drop(covariates[, columns, drop = FALSE] %*% model$covariates$slopes[is_used, node]) +
    model$nodes$intercept[node]
}

# A column `use(equation, signal, node)` for each of `targets`.
map_equations <- function(model, observed, targets, use) {
  edges <- edges_of(model)
  into <- edges_into(edges$to, ncol(observed$design))
  columns <- vapply(targets, function(node) {
    signal <- parents_sum(observed$design, edges, into[[node]]) +
      baseline_of(model, observed$covariates, node)
    use(equation_of(model$nodes, node), signal, node)
  }, numeric(nrow(observed$design)))
  matrix(columns, nrow(observed$design))
}

predictions_of <- function(model, observed, targets = variable_nodes(model$nodes)) {
  map_equations(model, observed, targets, function(equation, signal, node) equation$predict(signal))
}

# Subjects' own levels are still in them.
residuals_of <- function(model, observed, targets = variable_nodes(model$nodes)) {
  map_equations(model, observed, targets, function(equation, signal, node) {
    equation$residual(signal, response_of(model$nodes, node, observed))
  })
}
