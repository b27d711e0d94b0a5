# Tests of the equations that are not linear, whose residuals the other checks cannot use. A
# variable can act on one and have no edge: by a U, or by an effect that changes sign with time.

# They share a fifth of `alpha`, since they come on top of other tests. NULL if there are none.
nonlinear_checks <- function(models, alpha) {
  if (length(unchecked_nodes(models[[1]])) == 0) {
    return(NULL)
  }
  table <- by_group(models, function(model, ...) {
    data <- data_of(model)
    two_valued <- which(core_column_facts(data$values)$two_valued[model$nodes$column])
    tables <- lapply(tables_of(data), nonlinear_tests, model, two_valued)
    replace(tables[[1]], "p.value", list(middle_values(lapply(tables, `[[`, "p.value"))))
  })
  table <- plain_frame(lapply(table, `[`, order(table$p.value, na.last = NA)))
  table$p.adjusted <- stats::p.adjust(table$p.value, "holm")
  table$found <- table$p.adjusted <= alpha / 5
  table
}

# A search among curves has tried a U for each variable that it put in order.
unchecked_nodes <- function(model) {
  if (is_coded(model$nodes)) model$outcome else which(!is_linear(model$nodes))
}

# The nodes that are `two_valued` cannot bend, so only a test in time needs them.
nonlinear_tests <- function(data, model, two_valued) {
  samples <- samples_of(model$nodes, data)
  free <- free_nodes(model)
  curvable <- setdiff(free, two_valued)
  tests <- lapply(equations_of(model, unchecked_nodes(model)), function(equation) {
    sample <- set_with(equation$node, samples)
    causes <- if (is.null(kind_of(equation)$time_tests)) curvable else free
    if (length(causes) + covariate_count(sample) > 0) {
      terms <- possible_terms(model, equation, sample, causes)
      if (length(terms$names) > 0) tests_of_terms(equation, sample, terms)
    }
  })
  joined <- function(field) unlist(lapply(tests, `[[`, field))
  plain_frame(list(from = as.character(joined("from")), to = as.character(joined("to")),
                   problem = as.character(joined("problem")),
                   p.value = as.double(joined("p.value"))))
}

tests_of_terms <- function(equation, sample, terms) {
  in_time <- kind_of(equation)$time_tests
  fit <- fit_equation(equation, sample)
  p_values <- list(curvature = bend_p_values(equation, sample, fit, terms))
  if (!is.null(in_time)) {
    signal <- sample_signal(equation, fit, sample)
    p_values$hazards <- in_time(signal, response_of(equation, sample), tanh(terms$values / 2))
  }
  count <- length(terms$names)
  list(from = rep(terms$names, length(p_values)), to = rep(equation$name, count * length(p_values)),
       problem = rep(names(p_values), each = count), p.value = unlist(p_values, use.names = FALSE))
}

# The covariates and the earlier of `causes`, standardised. An edge's own curvature has its test in
# checks-edges-problems.R too.
possible_terms <- function(model, equation, sample, causes) {
  nodes <- model$nodes
  earlier <- causes[which(nodes$place[causes] < nodes$place[equation$node])]
  earlier <- union(intersect(equation$parents, causes),
                   earlier[!is_ruled_out(model, earlier, rep(equation$node, length(earlier)))])
  given <- which(!as.logical(sample$aliasing$is_aliased))
  is_plain <- if (length(given) > 0) !is.na(source_names(model$covariates)[given])
  values <- scaled_predictors(cbind(sample$covariates[, seq_along(given), drop = FALSE],
                                    on_scales(list(coding = nodes$coding[earlier]),
                                              sample$design[, earlier, drop = FALSE])))
  list(names = c(model$covariates$names[given], nodes$name[earlier]), values = values$values,
       is_curvable = c(is_plain, is_straight(nodes, earlier, equation$node)) &
         !core_column_facts(values$values)$two_valued)
}

# Whether each of `parents` has, or would have, a line in the equation of `node`.
is_straight <- function(nodes, parents, node) {
  edges <- list(from = parents, to = rep(node, length(parents)),
                is_curved = parents %in% nodes$curved[[node]])
  rep_len((term_shapes(nodes, edges) %||% "line") == "line", length(parents))
}

# Score tests of a bend, given the line. Where the signal is far from the truth they are too keen,
# so each that looks significant gives way to the likelihood ratio test.
bend_p_values <- function(equation, sample, fit, terms) {
  roots <- sqrt(fit$information)
  known <- qr(roots * cbind(1, scaled_predictors(known_columns(equation, sample))$values))
  working <- qr.resid(known, ifelse(roots > 0, fit$score / roots, 0))
  p_values <- rep(NA_real_, length(terms$names))
  curvable <- which(terms$is_curvable)
  for (part in split(curvable, as.integer(seq_along(curvable) * (length(roots) / 1e5)))) {
    allow_interrupt()
    lines <- terms$values[, part, drop = FALSE]
    left <- qr.resid(known, roots * cbind(lines, bounded_terms(lines)))
    gains <- bend_gains(left, working, 1e-10 * sum(fit$information))
    p_values[part] <- stats::pchisq(gains, 2, lower.tail = FALSE)
  }
  for (k in which(p_values <= 0.002)) {
    columns <- cbind(terms$values[, k], bounded_terms(terms$values[, k]))
    p_values[k] <- max(p_values[k], bend_ratio_test(equation, sample, columns))
  }
  p_values
}

# `left` has a column for each line, then for each one's first bend, and then for its second. This
# is what both bends explain of `working` beyond their line. A column whose squares sum to no more
# than `least` does not count.
bend_gains <- function(left, working, least) {
  count <- ncol(left) / 3
  is_new <- matrix(colSums(left^2) > least, count)
  rows <- t(left)
  basis <- list()
  gains <- 0
  for (k in 1:3) {
    own <- rows[(k - 1) * count + seq_len(count), , drop = FALSE]
    whole <- rowSums(own^2)
    for (unit in basis) own <- own - rowSums(own * unit) * unit
    squares <- rowSums(own^2)
    basis[[k]] <- own * ifelse(is_new[, k] & squares > 1e-18 * whole, 1 / sqrt(squares), 0)
    if (k > 1) gains <- gains + drop(basis[[k]] %*% working)^2
  }
  gains
}

bend_ratio_test <- function(equation, sample, columns) {
  deviance_with <- function(added) {
    sample$covariates <- cbind(sample$covariates, added)
    fit_equation(equation, sample)$deviance
  }
  stats::pchisq(deviance_with(columns[, 1]) - deviance_with(columns), 2, lower.tail = FALSE)
}

# For each row of a table of edges, whether its hazards were found not to be proportional.
is_changing <- function(table, equations) {
  keys <- function(arcs) paste(quoted(arcs$group %||% ""), arc_text(arcs$from, arcs$to))
  if (is.null(equations) || nrow(table) == 0) {
    return(logical(nrow(table)))
  }
  keys(table) %in% keys(equations)[equations$found & equations$problem == "hazards"]
}

nonlinear_advice <- c(
  curvature = paste("A line does not fit %s, whether or not the graph has that edge. Try a",
                    "transform, or a spline of the cause in `covariates`."),
  hazards = paste("The hazards are not proportional in %s, whether or not the graph has that edge.",
                  "Try censoring the follow-up early, and fit the later period apart.")
)

print_equation_findings <- function(equations, is_additive) {
  if (any(equations$found)) {
    found <- equations[equations$found, ]
    for (problem in unique(found$problem)) {
      texts <- edge_texts(found)[found$problem == problem]
      say("! ", sprintf(nonlinear_advice[[problem]], listed(texts, 3)),
          if (problem == "curvature" && !is_additive) " `additive_lingam()` fits curves.")
    }
  }
}
