#' Simulate from a fit, with or without an intervention
#'
#' Draws each variable's noise from its own residuals, independently of the others', and passes it
#' through the fitted equations.
#'
#' @param object A fit from [paralingam()] or one of its variants. With groups, one group's fit.
#' @param nsim The number of rows. By default, as many as were fitted. For a time series, they are
#'   consecutive times of one subject, which carry on from the first observed ones.
#' @param seed If given, the draws start from this seed and the caller's own stream is left as it
#'   was.
#' @param intervene A named list or vector that fixes variables, each at one value or at `nsim`
#'   values. Their own equations are dropped, so only their descendants change.
#' @param ... Must be empty.
#' @return A data frame with `nsim` rows and a column for each variable.
#' @examples
#' set.seed(1)
#' dose <- runif(1000)
#' response <- 2 * dose + runif(1000)
#' fit <- paralingam(data.frame(dose, response))
#' colMeans(simulate(fit))
#' colMeans(simulate(fit, intervene = list(dose = 1)))
#' @export
simulate.paralingam <- function(object, nsim = nobs(object), seed = NULL, intervene = NULL, ...) {
  check_no_dots()
  model <- model_of(object)
  nsim <- check_count(nsim, "nsim")
  fixed <- fixed_values(intervene, model$variables, nsim)
  if (!is.null(seed)) withr::local_seed(check_count(seed, "seed", -.Machine$integer.max))
  noise <- residuals_of(model)
  inputs <- matrix(0, nsim, ncol(noise))
  for (k in seq_len(ncol(noise))) {
    inputs[, k] <- model$intercept[k] + noise[sample.int(nrow(noise), nsim, replace = TRUE), k]
  }
  for (k in seq_along(fixed$positions)) inputs[, fixed$positions[k]] <- fixed$values[[k]]
  edges <- model$edges[!model$edges$to %in% fixed$positions, ]
  values <- if (model$lags > 0) {
    simulate_series(model, edges, inputs)
  } else {
    propagate(inputs, edges, model$order)
  }
  colnames(values) <- model$variables
  as.data.frame(values)
}

#' @export
simulate.paralingam_groups <- simulate.paralingam

fixed_values <- function(intervene, variables, rows) {
  if (length(intervene) == 0) {
    return(list())
  }
  if (!rlang::is_dictionaryish(intervene)) {
    fail_argument("intervene", "a list with each variable named once, such as `list(dose = 1)`",
                  intervene)
  }
  for (value in as.list(intervene)) {
    if (!is.numeric(value) || !length(value) %in% c(1, rows) || !all(is.finite(value))) {
      fail_argument("intervene", paste("made of 1 or", counted(rows, "finite number")), value)
    }
  }
  list(positions = locate(names(intervene), variables, "intervene"), values = as.list(intervene))
}

# Solves values = inputs + values %*% weights by forward substitution along `order`.
propagate <- function(inputs, edges, order, finish = identity) {
  into <- edges_into(edges$to, ncol(inputs))
  for (target in order[lengths(into)[order] > 0]) {
    own <- into[[target]]
    inputs[, target] <- finish(
      inputs[, target] + inputs[, edges$from[own], drop = FALSE] %*% edges$estimate[own]
    )
  }
  inputs
}

simulate_series <- function(model, edges, inputs) {
  count <- length(model$variables)
  is_lagged <- edges$from > count
  lagged <- matrix(0, count * model$lags, count)
  lagged[cbind(edges$from - count, edges$to)[is_lagged, , drop = FALSE]] <-
    edges$estimate[is_lagged]
  solved <- function(values) propagate(values, edges[!is_lagged, ], model$order)
  start <- data_of(model)[rev(time_windows(model$previous, model$lags)[1, -1]), , drop = FALSE]
  windows <- time_windows(c(NA, seq_len(model$lags + nrow(inputs) - 1)), model$lags)
  values <- run_series(rbind(start, inputs), windows, solved(lagged), solved(inputs))
  unname(values[windows[, 1], , drop = FALSE])
}
