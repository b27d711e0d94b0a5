# Tests of edges for curvature, a changing spread and other dependence. A `view` is one of
# `edge_views()`.

# Equations are tested together until their causes have so many cells.
cells_tested_together <- 2e6

# A row for each edge into each of `nodes` in turn: a p-value for each of `problem_kinds`, and the
# number from `reverse_problems()`.
all_problem_tests <- function(view, nodes) {
  counts <- lengths(view$into[nodes])
  owner <- rep(nodes, counts)
  tests <- matrix(NA_real_, length(owner), length(problem_kinds))
  is_linear <- view$has_residuals[nodes]
  for (node in nodes[!is_linear]) tests[owner == node, 1] <- deviance_p_values(view, node)
  cells <- cumsum(counts[is_linear]) * as.double(nrow(view$design))
  for (batch in split(nodes[is_linear], cells %/% cells_tested_together)) {
    tests[owner %in% batch, ] <- problem_tests(view, batch)
  }
  reverse <- numeric(length(owner))
  for (node in unique(owner[shows_both(tests)])) {
    reverse[owner == node] <- reverse_problems(view, node, tests[owner == node, , drop = FALSE])
  }
  cbind(tests, reverse)
}

# The p-values, for `nodes` that have residuals.
problem_tests <- function(view, nodes) {
  counts <- lengths(view$into[nodes])
  p_values <- matrix(NA_real_, sum(counts), length(problem_kinds))
  equations <- lapply(nodes, tested_columns, view = view)
  incoming <- lapply(equations, `[[`, "incoming")
  is_tested <- lengths(incoming) > 0
  if (!any(is_tested)) {
    return(p_values)
  }
  rows <- unlist(incoming) + rep(cumsum(counts) - counts, lengths(incoming))
  causes <- view$edges$from[unlist(view$into[nodes], use.names = FALSE)[rows]]
  nodes <- nodes[is_tested]
  equation <- rep(seq_along(nodes), lengths(incoming)[is_tested])
  shapes <- shape_tests(equations[is_tested], view$lost, view$further[nodes], view_threads(view))
  # A curve in one parent would make the residual depend on all that is correlated with that parent.
  straight <- setdiff(equation, equation[which(shapes$curvature < 1e-3)])
  shapes$residuals[, straight] <- view$noise[, nodes[straight]]
  distinct <- unique(causes)
  dependence <- independence_tests(cbind(shapes$residuals, view$noise[, distinct]), view$covariates,
                                   length(nodes) + match(causes, distinct), equation,
                                   view$model$settings)
  p_values[rows, ] <- c(shapes$curvature, shapes$spread, dependence$p.value)
  p_values
}

# Each of `equations` has a `response` and a matrix of `causes`, and may have `further` columns. It
# gives p-values of `curvature` and `spread` for each cause in turn, and the `residuals` about the
# curves. src/core/checks/edge_tests.cpp has the tests.
shape_tests <- function(equations, lost, further = list(NULL), threads = 1L) {
  responses <- do.call(cbind, lapply(equations, `[[`, "response"))
  tests <- core_test_shapes(responses, lapply(equations, `[[`, "causes"),
                            lapply(further, `%||%`, responses[, 0]), nrow(responses) - lost,
                            algebra_options(threads))
  if (!is.null(tests$failure)) fail_test_memory()
  tests
}

shows_both <- function(p_values) {
  (p_values[, 1] <= shape_level & p_values[, 2] <= shape_level) %in% TRUE
}

# Curvature or a changing spread can turn an edge round, and it then shows both. For each edge into
# `node` that does, this is the number of the one problem that its reverse has, or else 0.
reverse_problems <- function(view, node, p_values) {
  numbers <- numeric(nrow(p_values))
  for (k in which(shows_both(p_values))) {
    ends <- reversible_ends(view, parents_in(view, node)[k], node)
    if (is.null(ends)) next
    reverse <- shape_tests(list(list(response = ends[, 1], causes = ends[, 2, drop = FALSE])),
                           view$lost)
    is_found <- c(reverse$curvature, reverse$spread) <= shape_level
    if (isTRUE(sum(is_found) == 1)) numbers[k] <- which(is_found)
  }
  numbers
}

shape_level <- 0.01

# For centred columns. One of zeros stays that.
unit_columns <- function(columns) {
  columns / rep(pmax(sqrt(colMeans(columns^2)), 1e-300), each = nrow(columns))
}

column_terms <- function(columns, make) {
  lapply(seq_len(ncol(columns)), function(k) {
    allow_interrupt()
    make(columns[, k])
  })
}

bounded_terms <- function(z) {
  bounded <- tanh(z / 2)
  cbind(bounded, bounded^2, deparse.level = 0)
}

# Likelihood ratio tests of curvature in an equation that is not linear. A few rows far out could be
# fitted exactly, so only the bounded terms are used.
deviance_p_values <- function(view, node) {
  equation <- new_equation(view$model$nodes, node, parents_in(view, node))
  sample <- view$unadjusted
  parents <- on_scales(view$model$nodes, sample$design)[, equation$parents, drop = FALSE]
  is_curvable <- !core_column_facts(parents)$two_valued
  if (!any(is_curvable)) {
    return(rep(NA_real_, ncol(parents)))
  }
  terms <- column_terms(unit_scaled(parents), bounded_terms)
  fit_with <- function(chosen) {
    sample$covariates <- do.call(cbind, c(list(sample$covariates), terms[chosen]))
    fit <- fit_equation(equation, sample)
    list(deviance = fit$deviance, rank = fit$rank %||% sum(!is.na(fit$estimate)))
  }
  whole <- fit_with(is_curvable)
  vapply(seq_along(terms), function(k) {
    without <- if (is_curvable[k]) fit_with(replace(is_curvable, k, FALSE)) else whole
    if (whole$rank <= without$rank) {
      return(NA_real_)
    }
    stats::pchisq(without$deviance - whole$deviance, whole$rank - without$rank, lower.tail = FALSE)
  }, numeric(1))
}
