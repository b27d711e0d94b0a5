# Each variable has noise of its own, and `push_noise()` turns that into values. An intervention
# changes no noise, so it changes only the descendants of what it fixes.

# The values of each variable, as a list of columns. `equations` are in causal order. `noise` has a
# column for each variable, `covariates` are as in `observed_of()`, and `fixed` has the `positions`
# of the nodes that are set and their `values`. `data` are the rows that were fitted.
push_noise <- function(equations, noise, nodes, data, covariates = NULL, fixed = list()) {
  timing(nodes)$push(equations, noise, nodes, data, covariates, fixed)
}

push_rows <- function(equations, noise, nodes, data, covariates, fixed) {
  own_rows <- function(equation) {
    observed <- observed_of(nodes, data)
    list(signal = signal_of(equation, observed$design, observed$covariates),
         response = response_of(equation, observed), new_covariates = covariates)
  }
  design <- matrix(0, nrow(noise), ncol(noise))
  columns <- vector("list", ncol(noise))
  for (equation in equations) {
    node <- equation$node
    kind <- kind_of(equation)
    columns[[node]] <- if (node %in% fixed$positions) {
      rep_len(as.double(fixed$values[[match(node, fixed$positions)]]), nrow(noise))
    } else {
      unname(kind$respond(equation, signal_of(equation, design, covariates), noise[, node],
                          own_rows(equation)))
    }
    if ("one_number" %in% kind$traits) design[, node] <- columns[[node]]
  }
  columns
}

# In causal order. A variable without causes has its observed values for noise, so that a 0 or a 1
# stays exactly that.
drawing_equations <- function(model) {
  equations <- equations_of(model, order_of(model))
  if (!is.null(model$covariates) || has_past(model$nodes)) {
    return(equations)
  }
  measured <- measured_nodes(model)
  lapply(equations, function(equation) {
    is_root <- length(c(equation$parents, equation$shifts)) == 0 &&
      equation$node <= length(measured)
    if (is_root) replace(equation, c("type", "intercept"), list("linear", 0)) else equation
  })
}

# For each variable, the numbers of `count` of its own rows. The list notes their `leaders`.
drawn_rows <- function(model, observed, count) {
  pools <- list()
  for (set in row_sets(model$nodes, model$data, observed)) pools[set$nodes] <- list(set$rows)
  rows <- lapply(pools, function(pool) pool[sample.int(length(pool), count, replace = TRUE)])
  leaders <- draw_leaders(model)
  `attr<-`(rows[leaders], "leaders", leaders)
}

# For each variable, the one whose draw of rows it shares.
draw_leaders <- function(model) {
  leaders <- variable_nodes(model$nodes)
  correlated <- error_correlations(model)
  is_kept <- (correlated$is_clear | correlated$is_exogenous) &
    arc_lags(model$nodes, correlated$first, correlated$second) == 0
  for (node in unique(correlated$first[is_kept])) {
    if (leaders[node] == node) {
      leaders[joined_to(node, correlated$first[is_kept], correlated$second[is_kept])] <- node
    }
  }
  leaders
}

# The `noise` of `push_noise()`, from those `rows`. Noise that is not additive can share a row's
# dependence only beside that row's own covariates, which are the `source_rows` if those were drawn.
drawn_noise <- function(model, equations, observed, rows, source_rows = NULL) {
  targets <- vapply(equations, `[[`, numeric(1), "node")
  equations <- equations[order(targets)]
  residuals <- noise_in(equations, observed)
  if (!is.null(model$subjects)) residuals <- first_subject_shocks(residuals, observed)
  leaders <- attr(rows, "leaders")
  types <- list(type = vapply(equations, `[[`, "", "type"))
  is_own <- leaders %in% leaders[duplicated(leaders)] & !has_traits(types, "additive_noise")
  if (!is.null(source_rows)) rows[leaders %in% leaders[is_own]] <- list(source_rows)
  noise <- matrix(0, length(rows[[1]]), length(rows))
  for (node in targets) {
    draw <- kind_of(equations[[node]])[[if (is_own[node]) "own_noise" else "noise"]]
    noise[, node] <- draw(equations[[node]], residuals[rows[[node]], node])
  }
  noise
}
