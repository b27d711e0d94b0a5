# The path that every estimator's fit takes: options, checks on the data, the fit, its warnings.

# An estimator is declared by a function `estimator_NAME()` that returns one of these.
#   entry             the exported function
#   fit               function(data, settings, prior), which gives a model and never warns. With the
#                     role "group" it takes a named list of data sets, and gives a list of models
#   roles             the names of those that its data may have, beyond covariates. Unless it takes
#                     times, `fit` gets values with those regressed out, and may leave their slopes
#                     to be added. It never fits the outcome
#   types             of the equations that it fits
#   coded             function(column, name), the levels of a column that it takes as categories
#   needs_more_rows   than variables? If not, it must fit any resample, constant columns and all
#   packages          suggested ones that it needs
#   tune              function(data, settings), which adds what the fit and its replicates share
#   for_replicates    function(model), the settings that replicates take from what was fitted
#   resampling        from bootstrap-resampling.R
#   quick_replicates  function(parts, seeds, settings, prior), a faster way to the same replicates
#   caveats           function(model), which gives a list of `new_caveat()`
#   class             of its fits, before "paralingam"
new_estimator <- function(label, entry, fit, roles = character(), types = "linear",
                          coded = function(column, name) NULL, needs_more_rows = TRUE,
                          packages = character(), tune = function(data, settings) settings,
                          for_replicates = function(model) NULL,
                          resampling = row_resampling, quick_replicates = NULL,
                          caveats = function(model) list(), class = NULL) {
  roles <- c(roles, "covariates")
  mget(names(formals(new_estimator)))
}

find_estimator <- function(name) declaration("estimator", name)

takes_times <- function(estimator) any(c("series", "visits") %in% estimator$roles)

# `options` are checked, and `labels` are as in `read_dataset()`.
estimate <- function(name, X, options, labels = list()) {
  estimator <- find_estimator(name)
  for (package in estimator$packages) need_package(package, estimator$label)
  data <- read_dataset(estimator, X, options, labels)
  fit <- function(data) estimate_as_given(name, data, options)
  if (options$constant == "drop") fit_without_constants(fit, data, options$tolerance) else fit(data)
}

estimate_as_given <- function(name, data, options) {
  estimator <- find_estimator(name)
  prior <- prior_for(estimator, data, options[["prior"]])
  settings <- options[!names(options) %in% c("prior", "progress", "assay", names(formula_forms))]
  settings$penalty <- imputed_penalty(settings$penalty, data)

  check_not_symmetric(data)
  if (estimator$needs_more_rows && is.null(data$group)) check_enough_rows(data)
  data$table_rows <- data$table_rows %||% table_size(data)
  data <- with_covariate_matrix(complete_rows(data, settings$na_action))
  parts <- parts_of(data)
  check_parts(estimator, parts, settings)
  extreme <- warn_of_values(estimator, data, prior, "prior" %in% names(options))

  if (!takes_times(estimator)) settings$worth <- rows_worth(parts)
  settings <- estimator$tune(data, with_experiment_settings(data, settings))
  fitted <- with_progress_bar(options$progress, function(report) {
    fit_parts(estimator, parts, c(settings, report = report), prior, is_strict = TRUE)
  })
  run <- list(method = name, settings = settings, prior = prior, roles = names(roles_in(data)),
              groups = names(parts))
  rounding <- rounding_columns(data, data$facts)
  models <- lapply(seq_along(parts), function(k) {
    model <- with_row_counts(fitted[[k]], parts[[k]])
    model$diagnostics$rounding <- rounding
    model$diagnostics$multiples <- find_multiples(model, parts[[k]]$values, settings$tolerance)
    model$diagnostics$extreme <- extreme
    model$diagnostics <- c(model$diagnostics, row_diagnostics(model, parts[[k]], estimator))
    stored_model(model, parts[[k]], c(run, list(group = names(parts)[k])))
  })
  warn_of_fallback(fitted[[1]]$fallback)
  warn_of_caveats(models, estimator)
  fits <- lapply(models, new_fit, estimator$class)
  if (is.null(names(parts))) fits[[1]] else new_groups(rlang::set_names(fits, names(parts)))
}

check_parts <- function(estimator, parts, settings) {
  for (k in seq_along(parts)) {
    where <- in_group(names(parts)[k])
    if (nzchar(where)) check_not_symmetric(parts[[k]], where)
    if (estimator$needs_more_rows) check_enough_rows(parts[[k]], where)
    check_columns_vary(parts[[k]], where, settings$tolerance)
    check_roles(parts[[k]], where)
  }
}

check_roles <- function(data, where = "") for (role in roles_in(data)) role$check(data, where)

# Returns the names of the columns with extreme values.
warn_of_values <- function(estimator, data, prior, takes_prior) {
  data <- completed_table(1, data)
  data$facts <- data$facts %||% core_column_facts(data$values)
  if (all(is_linear(list(type = estimator$types)))) {
    warn_of_two_values(data, without_names(prior, data$response$name), takes_prior)
  }
  warn_of_counters(data)
  c(warn_of_extremes(data), warn_of_extreme_covariates(data))
}

# Unless `is_strict`, a variable that the covariates determine is passed on as a constant.
fit_parts <- function(estimator, parts, settings, prior, is_strict = estimator$needs_more_rows) {
  is_series <- takes_times(estimator)
  adjusted <- if (is_series) parts else lapply(parts, adjusted_dataset, settings)
  for (k in seq_along(parts)[is_strict]) {
    check_left_by_covariates(adjusted[[k]]$adjustment, parts[[k]]$variables,
                             in_group(names(parts)[k]), settings$tolerance)
  }
  if (!is_series) settings$priced_rows <- vapply(adjusted, effective_rows, numeric(1))
  ordered <- without_names(prior, parts[[1]]$response$name)
  models <- if ("group" %in% estimator$roles) {
    estimator$fit(adjusted, settings, ordered)
  } else {
    list(estimator$fit(adjusted[[1]], settings, ordered))
  }
  lapply(seq_along(parts), function(k) {
    model <- models[[k]]
    data <- parts[[k]]
    adjustment <- adjusted[[k]]$adjustment
    if (!is.null(adjustment) && is.null(model$covariates)) {
      model <- with_adjustment(model, adjustment, data$covariates, data$values)
    }
    for (role in roles_in(data)) model <- role$finish(model, data, settings, prior)
    model
  })
}

# The bar is made at the first report, which a quick fit never sends.
with_progress_bar <- function(is_wanted, run) {
  frame <- environment()
  bar <- NULL
  stages <- c(order = "Finding the order", edges = "Estimating edges")
  report <- function(stage, fraction) {
    bar <<- bar %||% cli::cli_progress_bar(
      total = 1000, format = "{cli::pb_status} {cli::pb_bar} {cli::pb_percent}",
      auto_terminate = FALSE, .envir = frame
    )
    cli::cli_progress_update(set = round(1000 * fraction), status = stages[[stage]], id = bar)
  }
  run(if (is_wanted) report)
}
