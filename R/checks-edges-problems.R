# Tests of the edges into one variable, for curvature, a changing spread and other dependence. A
# `view` is one of `edge_views()`.

# A row for each edge into `node`, and a p-value for each of `problem_kinds`.
problem_tests <- function(view, node) {
  parents <- parents_in(view, node)
  p_values <- matrix(NA_real_, length(parents), length(problem_kinds))
  if (!view$has_residuals[node]) {
    p_values[, 1] <- deviance_p_values(view, node)
    return(p_values)
  }
  equation <- tested_columns(view, node)
  if (length(equation$incoming) == 0) {
    return(p_values)
  }
  causes <- unit_columns(equation$causes)
  shapes <- shape_tests(equation$response, causes, view$lost, view$further[[node]])
  # A curve in one parent would make the residual depend on all that is correlated with that parent.
  is_curved <- any(shapes$curvature < 1e-3, na.rm = TRUE)
  residuals <- if (is_curved) shapes$residuals else view$noise[, node]
  dependence <- independence_tests(cbind(residuals, view$noise[, parents[equation$incoming]]),
                                   view$covariates, seq_len(ncol(causes)) + 1, rep(1, ncol(causes)),
                                   view$model$settings)
  p_values[equation$incoming, ] <- c(shapes$curvature, shapes$spread, dependence$p.value)
  p_values
}

# P-values of `curvature` and `spread` for each of `causes`, and the `residuals` about the curves.
shape_tests <- function(response, causes, lost, further = NULL) {
  freedom <- nrow(causes) - lost
  curves <- term_tests(response, cbind(1, causes, further), column_terms(causes, curved_terms),
                       freedom)
  spreads <- term_tests(residual_sizes(curves$residuals), matrix(1, nrow(causes)),
                        column_terms(causes, spread_terms), freedom)
  list(curvature = curves$p.value, spread = spreads$p.value, residuals = curves$residuals)
}

# Curvature or a changing spread can turn an edge round, and it then shows both. For each edge into
# `node` that does, this is the number of the one problem that its reverse has, or else 0.
reverse_problems <- function(view, node, p_values) {
  is_doubled <- (p_values[, 1] <= shape_level & p_values[, 2] <= shape_level) %in% TRUE
  numbers <- numeric(length(is_doubled))
  for (k in which(is_doubled)) {
    ends <- reversible_ends(view, parents_in(view, node)[k], node)
    if (is.null(ends)) next
    reverse <- shape_tests(ends[, 1], ends[, 2, drop = FALSE], view$lost)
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

# The bounded terms keep a heavy tail from deciding the test alone.
curved_terms <- function(z) cbind(z^2, tanh(z / 2), tanh(z / 2)^2)

spread_terms <- function(z) cbind(tanh(z / 2), tanh(z / 2)^2)

# A smooth absolute value, since the error of a slope breaks the ties of discrete noise. Without its
# mean slope, it is not moved by that error to first order, even if the noise is skewed.
residual_sizes <- function(residuals) {
  z <- drop(unit_columns(cbind(residuals)))
  sizes <- sqrt(1 + z^2)
  sizes - mean(z / sizes) * z
}

# Regresses `response` on `fixed` and on each matrix of `terms`, and gives the `residuals` and a
# `p.value` for each term, given the others. With few rows, each is fitted without the others.
term_tests <- function(response, fixed, terms, freedom) {
  widths <- vapply(terms, ncol, integer(1))
  if (length(terms) > 1 && ncol(fixed) + sum(widths) > freedom / 4) {
    alone <- lapply(terms, function(term) term_tests(response, fixed, list(term), freedom))
    return(list(residuals = residuals_on(fixed, response),
                p.value = vapply(alone, `[[`, numeric(1), "p.value")))
  }
  design <- do.call(cbind, c(list(fixed), terms))
  fit <- linear_fit(design, response, 1e-6)
  term <- rep(c(0, seq_along(terms)), c(ncol(fixed), widths))[fit$kept]
  left <- freedom - length(fit$kept)
  # A term's columns of this span what the other columns leave of it.
  duals <- matrix_product(design[, fit$kept, drop = FALSE], chol2inv(fit$triangle))
  p_values <- vapply(seq_along(terms), function(k) {
    if (!k %in% term || left < 5) {
      return(NA_real_)
    }
    allow_interrupt()
    score_p_value(response, fit$residuals, qr.Q(qr(duals[, term == k])), left)
  }, numeric(1))
  list(residuals = fit$residuals, p.value = p_values)
}

# The F test is misled by a changing spread, and the robust score test by skewed noise, so both must
# agree. `basis` is orthonormal, and `residuals` are those with it in the regression.
score_p_value <- function(response, residuals, basis, freedom) {
  scores <- crossprod(basis, response)
  ratio <- mean(scores^2) / (sum(residuals^2) / freedom)
  shares <- basis * drop(residuals + basis %*% scores)
  robust <- length(residuals) - sum(residuals_on(shares, rep(1, length(residuals)))^2)
  max(stats::pf(ratio, ncol(basis), freedom, lower.tail = FALSE),
      stats::pchisq(robust, ncol(basis), lower.tail = FALSE))
}

# Likelihood ratio tests of curvature in an equation that is not linear. A few rows far out could be
# fitted exactly, so only the bounded terms are used.
deviance_p_values <- function(view, node) {
  equation <- new_equation(view$model$nodes, node, parents_in(view, node))
  sample <- view$unadjusted
  parents <- on_scales(view$model$nodes, sample$design)[, equation$parents, drop = FALSE]
  terms <- column_terms(unit_scaled(parents), function(z) curved_terms(z)[, -1])
  is_curvable <- !core_column_facts(parents)$two_valued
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
