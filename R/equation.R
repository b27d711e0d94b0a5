# An *equation* is plain data that says how one variable comes about:
#   type, node, name      its kind, and its variable
#   parents, weights      nodes, and the estimate of the edge from each
#   given, slopes         the columns of the covariates that it reads, and their slopes
#   aliasing              of those columns, in the rows that it was fitted to
#   shifted, shifts       further columns there, which mark conditions, and their slopes by label
#   intercept, sigma
#   parameters            NULL, or a list of whatever else its kind needs
#   coding, all_codings, curved   where variables have codings: its own, each node's, and the
#                         parents whose terms bend. equation-terms.R describes those
# Its *signal* is the sum of its terms in the parents, the covariates' part and the intercept.
# A model holds its equations spread over `nodes`, `edges` and `covariates`, for the algebra's sake.

# One that has yet to be fitted.
new_equation <- function(nodes, node, parents = integer()) {
  c(list(type = nodes$type[node], node = node, name = nodes$name[node], parents = parents,
         parameters = nodes$parameters[[node]]),
    if (length(nodes$shifts[[node]]) > 0) list(shifts = nodes$shifts[[node]]),
    if (is_coded(nodes)) {
      list(coding = nodes$coding[[node]], all_codings = nodes$coding, curved = nodes$curved[[node]])
    })
}

# With the parents and weights of `edges`, and no more.
weighted_equations <- function(nodes, edges, targets) {
  nodes <- as.list(nodes)
  edges <- as.list(edges)
  lapply(targets, function(node, into) {
    c(new_equation(nodes, node, edges$from[into[[node]]]),
      list(weights = edges$estimate[into[[node]]]))
  }, edges_into(edges$to, length(nodes$name)))
}

equations_of <- function(model, targets = variable_nodes(model$nodes)) {
  nodes <- as.list(model$nodes)
  periods <- period_numbers(nodes)
  covariates <- model$covariates
  shifted <- if (!is.null(nodes$shifts)) shifted_columns(nodes, NROW(covariates$slopes))
  lapply(weighted_equations(nodes, edges_of(model), targets), function(equation) {
    node <- equation$node
    c(equation, list(intercept = nodes$intercept[node], sigma = nodes$sigma[node]),
      if (length(shifted[[node]]) > 0) list(shifted = shifted[[node]]),
      if (!is.null(covariates)) {
        list(given = columns_at(periods[node], nrow(covariates$slopes)),
             slopes = covariates$slopes[, node], aliasing = covariates$aliasing[[periods[node]]])
      })
  })
}

# Stores `equations` whose edges the model already has.
with_equations <- function(model, equations) {
  across <- function(field) unlist(lapply(equations, `[[`, field))
  targets <- across("node")
  incoming <- unlist(edges_into(edges_of(model)$to, nrow(model$nodes))[targets])
  model$edges$estimate[incoming] <- across("weights")
  model$nodes$intercept[targets] <- across("intercept")
  model$nodes$sigma[targets] <- across("sigma")
  model$nodes <- with_parameters(model$nodes, targets, lapply(equations, `[[`, "parameters"))
  if (!is.null(model$covariates)) model$covariates$slopes[, targets] <- across("slopes")
  if (!is.null(model$nodes$shifts)) {
    model$nodes$shifts[targets] <- lapply(equations, function(own) own$shifts %||% numeric())
  }
  with_standardized(model, incoming)
}

# Nodes have the column only if some equation needs it.
with_parameters <- function(nodes, targets, parameters) {
  if (any(lengths(parameters) > 0)) {
    nodes$parameters <- replace(nodes$parameters %||% vector("list", nrow(nodes)), targets,
                                parameters)
  }
  nodes
}

with_standardized <- function(model, chosen = seq_len(nrow(model$edges))) {
  edges <- model$edges
  nodes <- model$nodes
  model$edges$standardized[chosen] <-
    edges$estimate[chosen] * weight_units(nodes, edges$from[chosen], edges$to[chosen])
  bent <- intersect(chosen, which(term_shapes(nodes, edges) != "line"))
  if (length(bent) > 0) {
    sizes <- Map(function(own, k) own$sizes[k], nodes$parameters[edges$to[bent]],
                 position_within(edges$to)[bent])
    model$edges$standardized[bent] <-
      sign(edges$estimate[bent]) * unlist(sizes) / signal_units(nodes)[edges$to[bent]]
  }
  model
}

# `design` and `covariates` are as in `observed_of()`.
signal_of <- function(equation, design, covariates = NULL) {
  kind_of(equation)$signal(equation, terms_of(equation, design), covariates)
}

terms_of <- function(equation, design) {
  allow_interrupt()
  terms <- if (has_terms(equation)) summed_terms else kind_of(equation)$terms
  terms(equation, design[, equation$parents, drop = FALSE])
}

# An aliased covariate has the slope 0, and may be missing.
baseline_of <- function(equation, covariates) {
  if (is.null(covariates)) {
    return(equation$intercept)
  }
  slopes <- c(numeric(), equation$slopes, equation$shifts)
  is_used <- !slopes %in% 0
  columns <- c(integer(), equation$given, equation$shifted)[is_used]
  drop(given_columns(covariates, columns) %*% slopes[is_used]) + equation$intercept
}

# Rows that come without indicators of conditions are controls.
given_columns <- function(covariates, columns) {
  is_there <- columns <= ncol(covariates)
  if (all(is_there)) {
    return(covariates[, columns, drop = FALSE])
  }
  cbind(covariates[, columns[is_there], drop = FALSE], matrix(0, nrow(covariates), sum(!is_there)))
}

response_of <- function(equation, observed) {
  kind <- kind_of(equation)
  if ("one_number" %in% kind$traits) observed$design[, equation$node] else
    kind$response(equation, observed)
}

last_signal <- function(equation, signal) if (is.matrix(signal)) signal[, ncol(signal)] else signal

# A column `use(equation, signal)` for each of `equations`.
map_signals <- function(equations, observed, use = last_signal) {
  columns <- vapply(equations, function(equation) {
    use(equation, signal_of(equation, observed$design, observed$covariates))
  }, numeric(nrow(observed$design)))
  matrix(columns, nrow(observed$design))
}

predictions_of <- function(equations, observed) {
  map_signals(equations, observed, function(equation, signal) {
    kind_of(equation)$predict(equation, signal)
  })
}

# Any subject effects are still in them.
residuals_of <- function(equations, observed) {
  map_signals(equations, observed, function(equation, signal) {
    kind_of(equation)$residual(equation, signal, response_of(equation, observed))
  })
}

noise_in <- function(equations, observed) {
  map_signals(equations, observed, function(equation, signal) {
    kind_of(equation)$noise_in(equation, signal, response_of(equation, observed))
  })
}
