# Tests of the equations that are not linear, whose residuals the other checks cannot use. A
# variable can act on one and have no edge: by a U, or by an effect that changes sign with time.

# They share a fifth of `alpha`, since they come on top of other tests. NULL if there are none.
nonlinear_checks <- function(models, alpha) {
  if (length(unchecked_nodes(models[[1]])) == 0) {
    return(NULL)
  }
  table <- by_group(models, function(model, ...) {
    tables <- lapply(tables_of(data_of(model)), nonlinear_tests, model)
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

nonlinear_tests <- function(data, model) {
  samples <- samples_of(model$nodes, data)
  equations <- equations_of(model, unchecked_nodes(model))
  do.call(rbind, lapply(equations, function(equation) {
    sample <- set_with(equation$node, samples)
    terms <- possible_terms(model, equation, sample)
    fit <- fit_equation(equation, sample)
    p_values <- list(curvature = bend_p_values(equation, sample, fit, terms))
    in_time <- kind_of(equation)$time_tests
    if (!is.null(in_time)) {
      signal <- sample_signal(equation, fit, sample)
      p_values$hazards <- in_time(signal, response_of(equation, sample), tanh(terms$values / 2))
    }
    count <- length(terms$names)
    plain_frame(list(from = rep(terms$names, length(p_values)),
                     to = rep(equation$name, count * length(p_values)),
                     problem = rep(names(p_values), each = count),
                     p.value = as.double(unlist(p_values))))
  }))
}

# The covariates and the earlier variables, standardised. An edge's own curvature has its test in
# checks-edges-problems.R too.
possible_terms <- function(model, equation, sample) {
  nodes <- model$nodes
  earlier <- intersect(free_nodes(model), which(nodes$place < nodes$place[equation$node]))
  earlier <- union(equation$parents, earlier[!is_ruled_out(model, earlier,
                                                           rep(equation$node, length(earlier)))])
  given <- which(!as.logical(sample$aliasing$is_aliased))
  is_plain <- if (length(given) > 0) !is.na(source_names(model$covariates)[given])
  values <- scaled_predictors(cbind(sample$covariates,
                                    on_scales(nodes, sample$design)[, earlier, drop = FALSE]))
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
  vapply(seq_along(terms$names), function(k) {
    allow_interrupt()
    if (!terms$is_curvable[k]) {
      return(NA_real_)
    }
    columns <- cbind(terms$values[, k], curved_terms(terms$values[, k])[, -1])
    left <- qr.resid(known, roots * columns)
    is_new <- colSums(left^2) > 1e-10 * sum(fit$information)
    gain <- function(chosen) sum((working - residuals_on(left[, chosen, drop = FALSE], working))^2)
    p_value <- stats::pchisq(gain(is_new) - gain(is_new & c(TRUE, FALSE, FALSE)), 2,
                             lower.tail = FALSE)
    if (p_value > 0.002) p_value else max(p_value, bend_ratio_test(equation, sample, columns))
  }, numeric(1))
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
