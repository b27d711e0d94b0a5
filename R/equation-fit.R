# Fits equations whose parents are known, each to its own rows.

# The kind's fit to one sample: on the covariates, and then on the parents.
fit_equation <- function(equation, sample) {
  rows <- list(given = sample$covariates, parents = sample$design[, equation$parents, drop = FALSE],
               response = response_of(equation, sample))
  fit <- if (has_terms(equation)) fit_terms(equation, rows) else
    kind_of(equation)$fit(equation, rows)
  if (isTRUE(sample$is_imputed)) fit$freedom <- fit$table_freedom %||% fit$freedom
  fit
}

regress_node <- function(nodes, node, parents, sample) {
  fit_equation(new_equation(nodes, node, parents), sample)
}

# `fits` are those to `sample` in each completed table. An aliased parent has the weight NA,
# unless the search chose it, which gives it 0.
with_estimates <- function(equation, fits, sample) {
  estimates <- mean_of(fits, "estimate")
  if (!is.null(equation$coding)) estimates[is.na(estimates)] <- 0
  count <- covariate_count(sample)
  equation$weights <- estimates[count + seq_along(equation$parents)]
  equation$intercept <- mean_of(fits, "intercept")
  equation$sigma <- mean_of(fits, "sigma")
  for (name in names(fits[[1]]$parameters)) {
    equation$parameters[[name]] <- mean_of(lapply(fits, `[[`, "parameters"), name)
  }
  with_slopes(equation, estimates[seq_len(count)], sample)
}

with_slopes <- function(equation, slopes, sample) {
  if (!is.null(sample$shifted)) {
    # The equation's own rows can alias more than the table does.
    slopes[is.na(slopes)] <- 0
    is_shift <- seq_along(slopes) > length(slopes) - length(sample$shifted)
    equation$shifted <- sample$shifted
    equation$shifts <- rlang::set_names(slopes[is_shift], as.character(names(equation$shifts)))
    slopes <- slopes[!is_shift]
  }
  if (!is.null(sample$aliasing)) {
    is_used <- !sample$aliasing$is_aliased
    if (!is.null(equation$parameters$strata)) slopes[is.na(slopes)] <- 0
    equation$given <- sample$given
    equation$slopes <- replace(numeric(length(is_used)), is_used, slopes)
    equation$aliasing <- sample$aliasing
  }
  equation
}

# The signal that `fit` gives its own `sample`, which has no aliased covariates.
sample_signal <- function(equation, fit, sample) {
  fit$estimate[is.na(fit$estimate)] <- 0
  sample$given <- seq_len(covariate_count(sample))
  sample$shifted <- equation$shifts <- equation$shifted <- NULL
  if (!is.null(sample$covariates)) {
    sample$aliasing <- list(is_aliased = logical(length(sample$given)))
  }
  signal_of(with_estimates(equation, list(fit), sample), sample$design, sample$covariates)
}

# Fits `equations` again, weights and all. Over imputations, their estimates are the means.
refitted_equations <- function(equations, nodes, data) {
  tables <- lapply(tables_of(data), samples_of, nodes = nodes)
  targets <- vapply(equations, `[[`, numeric(1), "node")
  for (k in seq_along(tables[[1]])) {
    is_here <- targets %in% tables[[1]][[k]]$nodes
    samples <- lapply(tables, function(own) opened(own[[k]]))
    check_same_aliasing(samples, data$recipe)
    equations[is_here] <- lapply(equations[is_here], function(equation) {
      with_estimates(equation, lapply(samples, fit_equation, equation = equation), samples[[1]])
    })
  }
  equations
}

# The `targets` get the equations of their own rows. Those that only the core can shrink, or
# that have no estimate in those rows, stay as they are.
with_refitted_equations <- function(model, data, targets = free_nodes(model)) {
  if (is.null(model$edges)) {
    return(model)
  }
  shrunk <- if (!is_coded(model$nodes)) match(model$diagnostics$separated, model$nodes$name)
  targets <- setdiff(intersect(targets, free_nodes(model)), shrunk)
  equations <- refitted_equations(equations_of(model, targets), model$nodes, data)
  equations <- Filter(function(equation) !anyNA(c(equation$weights, equation$slopes)), equations)
  if (length(equations) > 0) with_equations(model, equations) else model
}

# Fits the rest of linear `equations` around their weights, which regression need not give again.
completed_equations <- function(equations, sample) {
  left <- map_signals(lapply(equations, c, intercept = 0), sample["design"],
                      function(equation, terms) response_of(equation, sample) - terms)
  adjustment <- adjust(left, sample$covariates %||% left[, 0])
  intercepts <- adjustment$center - drop(adjustment$covariate_center %*% adjustment$slopes)
  lost <- sample$lost - sum(adjustment$is_aliased)
  lapply(seq_along(equations), function(k) {
    equation <- equations[[k]]
    freedom <- nrow(left) - lost - length(equation$parents) - 1
    equation$intercept <- intercepts[k]
    equation$sigma <- adjustment$scale[k] * adjustment$share[k] * sqrt(nrow(left) / freedom)
    with_slopes(equation, adjustment$slopes[, k], sample)
  })
}

# The same for an equation that is not linear.
completed_by_offset <- function(equation, sample) {
  rows <- list(given = sample$covariates, response = response_of(equation, sample),
               parents = sample$design[, integer(), drop = FALSE],
               offset = terms_of(equation, sample$design))
  fit <- kind_of(equation)$fit(replace(equation, "parents", list(integer())), rows)
  with_slopes(c(equation, fit[c("intercept", "sigma")]), fit$estimate, sample)
}
