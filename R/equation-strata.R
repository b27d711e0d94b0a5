# A Cox equation whose parameters have `strata`, the weights of `strata_weights()`, has a baseline
# hazard for each. Its response then starts with a column named "stratum". The baselines absorb
# every covariate that is constant within strata, whose slope is stored as 0.

# A number for each row's stratum, or NULL if the equation has none.
strata_in <- function(equation, covariates) {
  weights <- equation$parameters$strata
  if (!is.null(weights)) {
    drop(covariates[, which(weights != 0), drop = FALSE] %*% weights[weights != 0])
  }
}

is_stratified <- function(times) identical(colnames(times)[1], "stratum")

response_strata <- function(times) if (is_stratified(times)) times[, 1] else numeric(nrow(times))

without_strata <- function(times) if (is_stratified(times)) times[, -1, drop = FALSE] else times

# For each stratum, its rows.
rows_by_stratum <- function(strata) {
  known <- unique(strata)
  unname(edges_into(match(strata, known), length(known)))
}

varies_within_strata <- function(predictors, times) {
  if (!is_stratified(times)) {
    return(rep(TRUE, ncol(predictors)))
  }
  firsts <- match(times[, 1], times[, 1])
  vapply(seq_len(ncol(predictors)), function(k) any(predictors[, k] != predictors[firsts, k]), TRUE)
}

# For each column of the covariates, in a fitted equation.
is_absorbed <- function(equation) {
  !is.null(equation$parameters$strata) & equation$slopes %in% 0 &
    !as.logical(equation$aliasing$is_aliased)
}
