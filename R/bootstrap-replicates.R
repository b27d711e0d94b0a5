# Fitting resamples. A replicate is a list of its `order`, its `determined` variables, its `edges`
# in each group and perhaps whether it `converged`; or else of the cause of its `failure`.

# All that a worker needs.
replicate_job <- function(models, sampling = sampling_of(list(models = models))) {
  model <- models[[1]]
  settings <- c(model$settings, find_estimator(model$method)$for_replicates(model))
  if (model$stats$backend == "cpu") settings$backend <- "cpu"
  # Among many variables and few rows, a resample is bound to make some collinear.
  is_wide <- !find_estimator(model$method)$needs_more_rows
  most_determined <- if (is_wide) Inf else sum(model$nodes$determined)
  list(method = model$method, parts = lapply(models, refit_dataset), settings = settings,
       prior = model$prior, most_determined = most_determined, sampling = sampling)
}

refit_dataset <- function(model) {
  data <- data_of(model)
  for (role in roles_of(model)) data <- role$restore(data, model)
  data
}

# A bootstrap keeps only a replicate's seed and `edges`. This makes its whole equations again, from
# the `data` that the seed draws.
replicate_equations <- function(model, data, edges, targets = variable_nodes(model$nodes)) {
  model$nodes <- with_terms(model$nodes, edges)
  equations <- weighted_equations(model$nodes, edges, targets)
  linear <- is_linear(model$nodes)[targets]
  for (sample in samples_of(model$nodes, data)) {
    is_here <- targets %in% sample$nodes
    if (!any(is_here)) next
    sample <- opened(sample)
    equations[is_here & linear] <- completed_equations(equations[is_here & linear], sample)
    equations[is_here & !linear] <- lapply(equations[is_here & !linear], function(equation) {
      with_estimates(equation, list(fit_equation(equation, sample)), sample)
    })
  }
  equations
}

# A list of `replicates`, in which a degenerate one is NULL, and any `fallback` from the GPU.
run_replicates <- function(seeds, job, settings) {
  estimator <- find_estimator(job$method)
  estimator$resampling <- resamplings[[job$sampling]]
  is_plain <- job$sampling == "rows" && length(roles_in(job$parts[[1]])) == 0
  result <- if (is.null(estimator$quick_replicates) || !is_plain) {
    refit_each(estimator, job$parts, seeds, settings, job$prior)
  } else {
    estimator$quick_replicates(job$parts, seeds, settings, job$prior)
  }
  is_degenerate <- lengths(core_field_of_each(result$replicates, "failure")) > 0 |
    lengths(core_field_of_each(result$replicates, "determined")) > job$most_determined
  result$replicates[is_degenerate] <- list(NULL)
  result
}

# The refusals that a resample can meet although the data did not.
resample_failures <- c("constant_column", "collinear", "no_innovation", "infinite_values",
                       "missing_values", "extreme_units", "partly_determined", "prior_determined",
                       "determined_by_covariates", "no_events", "too_few_rows", "empty_column",
                       "outcome_determined")

refit_each <- function(estimator, parts, seeds, settings, prior) {
  drawers <- Map(estimator$resampling$drawer, parts, list(settings), seq_along(parts))
  fallback <- NULL
  refit <- function(seed) {
    drawn <- lapply(drawers, function(draw) complete_rows(draw(seed), "fail"))
    if (estimator$needs_more_rows) check_parts(estimator, drawn, settings) else
      lapply(drawn, check_roles)
    models <- fit_parts(estimator, drawn, settings, prior)
    model <- models[[1]]
    fallback <<- model$fallback %||% fallback
    list(order = order_of(model), determined = which(model$nodes$determined),
         edges = lapply(models, edges_of), converged = model$stats$converged,
         pairs = pairs_of(model)[c("first", "second")])
  }
  replicates <- lapply(seeds, function(seed) {
    if (!is.null(settings$report)) settings$report("order", 0)
    tryCatch(refit(seed), paralingam_error = function(error) {
      cause <- intersect(sub("paralingam_error_", "", class(error)), resample_failures)
      if (length(cause) == 0) stop(error)
      list(failure = cause)
    })
  })
  list(replicates = replicates, fallback = fallback)
}
