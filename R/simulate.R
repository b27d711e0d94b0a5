#' Simulate from a fit, with or without an intervention
#'
#' Draws each variable's noise from its own residuals, independently of the others', and passes it
#' through the fitted equations. Exogenous variables are drawn together, as whole rows, so they keep
#' their joint distribution. So are the residuals of variables that a prior keeps apart although
#' they are clearly correlated, which is not looked for among over 1,000 sinks.
#'
#' @param object A fit from [paralingam()] or one of its variants. With groups, one group's fit.
#' @param nsim The number of rows. By default, as many as were fitted. For a time series, they are
#'   consecutive times of one subject, which carry on from the first observed ones.
#' @param seed If given, the draws start from this seed and the caller's own stream is left as it
#'   was.
#' @param intervene A named list or vector that fixes variables, each at one value or at `nsim`
#'   values. Their own equations are dropped, so only their descendants change.
#' @param ... Must be empty.
#' @return A data frame with `nsim` rows and a column for each variable. Factors come as 0 and 1.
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
  variables <- variables_of(model)
  fixed <- fixed_values(intervene, variables, nsim)
  if (!is.null(seed)) withr::local_seed(check_count(seed, "seed", -.Machine$integer.max))
  residuals <- residuals_of(model)
  rows <- lapply(variables, function(name) sample.int(nrow(residuals), nsim, replace = TRUE))
  rows <- rows[draw_leaders(model)]
  values <- if (has_past(model$nodes)) {
    simulate_series(model, residuals, rows, fixed)
  } else {
    simulate_rows(model, residuals, rows, fixed)
  }
  colnames(values) <- variables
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

# For each variable, the one whose draw of rows it shares.
draw_leaders <- function(model) {
  leaders <- variable_nodes(model$nodes)
  links <- model_links(model)
  is_kept <- (links$is_clear | links$is_exogenous) & links$first %in% leaders
  for (node in unique(links$first[is_kept])) {
    if (leaders[node] == node) {
      leaders[linked_to(node, links$first[is_kept], links$second[is_kept])] <- node
    }
  }
  leaders
}

simulate_rows <- function(model, residuals, rows, fixed) {
  edges <- edges_of(model)
  into <- edges_into(edges$to, length(rows))
  values <- matrix(0, length(rows[[1]]), length(rows))
  for (node in order_of(model)) {
    values[, node] <- if (node %in% fixed$positions) {
      fixed$values[[match(node, fixed$positions)]]
    } else if (length(into[[node]]) == 0) {
      # The observed values themselves, so that a 0 or a 1 stays exactly that.
      model$data$values[rows[[node]], node]
    } else {
      signal <- parents_sum(values, edges, into[[node]]) + model$nodes$intercept[node]
      equation_of(model$nodes, node)$draw(signal, residuals[rows[[node]], node])
    }
  }
  values
}

# Linear equations can be solved for the same-time effects once, and not at every step.
simulate_series <- function(model, residuals, rows, fixed) {
  nodes <- model$nodes
  count <- length(rows)
  lags <- greatest_lag(nodes)
  inputs <- matrix(0, length(rows[[1]]), count)
  for (k in seq_len(count)) inputs[, k] <- nodes$intercept[k] + residuals[rows[[k]], k]
  for (k in seq_along(fixed$positions)) inputs[, fixed$positions[k]] <- fixed$values[[k]]
  edges <- edges_of(model)
  edges <- edges[!edges$to %in% fixed$positions, ]
  lagged <- do.call(rbind, lapply(seq_len(lags), weights_at, nodes, edges, edges$estimate))
  solved <- function(values) propagate(values, edges[nodes$lag[edges$from] == 0, ], order_of(model))
  start <- model$data$values[rev(time_windows(model$data, lags)[1, -1]), , drop = FALSE]
  windows <- outer(lags + seq_len(nrow(inputs)), 0:lags, `-`)
  values <- run_series(rbind(start, inputs), windows, solved(lagged), solved(inputs))
  unname(values[windows[, 1], , drop = FALSE])
}
