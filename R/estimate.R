# The path that every estimator's fit takes: options, checks on the data, the fit, its warnings.

# An estimator is declared by a function `estimator_NAME()` that returns one of these.
#   entry             the exported function
#   fit               function(data, settings, prior), which gives a model and never warns. With the
#                     role "group" it takes a named list of data sets, and gives a list of models
#   roles             those that its data may have beyond variables and covariates: "group",
#                     "subject", "time", "visit", "levels", "outcome", "imputation". Without "time",
#                     `fit` gets values with the covariates regressed out. It never fits the outcome
#   types             of the equations that it fits
#   needs_more_rows   than variables? If not, it must fit any resample, constant columns and all
#   packages          suggested ones that it needs
#   tune              function(data, settings), which adds what the fit and its replicates share
#   resampling        from resampling.R
#   quick_replicates  function(parts, seeds, settings, prior), a faster way to the same replicates
#   doubts            function(model), which gives a list of `new_doubt()`
#   class             of its fits, before "paralingam"
new_estimator <- function(label, entry, fit, roles = character(), types = "linear",
                          needs_more_rows = TRUE, packages = character(),
                          tune = function(data, settings) settings,
                          resampling = row_resampling, quick_replicates = NULL,
                          doubts = function(model) list(), class = NULL) {
  mget(names(formals(new_estimator)))
}

find_estimator <- function(name) {
  declare <- get0(paste0("estimator_", name), environment(find_estimator), inherits = FALSE)
  if (is.null(declare)) fail_newer_format()
  declare()
}

fit_options <- alist(
  covariates = NULL, outcome = NULL, prior = NULL,
  edges = c("adaptive_lasso", "ols", "none"), penalty = 1,
  na_action = c("fail", "omit"), constant = c("fail", "drop"), keep_data = TRUE,
  backend = c("auto", "cpu", "cuda"), threads = NULL,
  search = c("best_first", "threshold", "exhaustive"), progress = interactive()
)

# Appends the shared options to the arguments of `entry`, which reads them by `checked_options()`.
with_fit_options <- function(entry, without = character()) {
  formals(entry) <- c(formals(entry), fit_options[!names(fit_options) %in% without])
  entry
}

checked_options <- function(frame = parent.frame()) {
  check_no_dots(frame)
  options <- mget(names(fit_options)[names(fit_options) %in% names(frame)], frame)
  for (name in names(options)) options[name] <- list(checked_option(options[[name]], name))
  options
}

checked_option <- function(value, name) {
  switch(name,
    prior = if (!is.null(value)) checked_prior(value),
    covariates = ,
    outcome = checked_formula(value, name),
    penalty = check_not_negative(value, name),
    threads = if (!is.null(value)) check_count(value, name),
    keep_data = ,
    progress = check_flag(value, name),
    match_option(value, name, eval(fit_options[[name]]))
  )
}

estimate <- function(name, data, options) {
  fit <- function(data) estimate_as_given(name, data, options)
  if (options$constant == "drop") fit_without_constants(fit, data, options$tolerance) else fit(data)
}

estimate_as_given <- function(name, data, options) {
  estimator <- find_estimator(name)
  for (package in estimator$packages) need_package(package, estimator$label)
  check_roles(estimator, data)
  prior <- without_dropped(without_covariates(options[["prior"]], data), data)
  check_outcome_is_last(prior, data)
  if (!"time" %in% estimator$roles) check_no_lags(prior)
  if (!"visit" %in% estimator$roles) check_no_visits(prior)
  settings <- options[!names(options) %in% c("prior", "progress", "covariates", "outcome")]
  settings$penalty <- imputed_penalty(settings$penalty, data)

  check_not_symmetric(data)
  if (estimator$needs_more_rows && is.null(data$group)) check_enough_rows(data)
  data$table_rows <- data$table_rows %||% table_size(data)
  data$request <- request_of(data, options, prior)
  data <- with_covariate_matrix(complete_rows(data, settings$na_action))
  parts <- parts_of(data)
  check_parts(estimator, parts, settings)
  extreme <- warn_of_values(estimator, data, prior, "prior" %in% names(options))

  settings <- estimator$tune(data, settings)
  fitted <- with_progress_bar(options$progress, function(report) {
    fit_parts(estimator, parts, c(settings, report = report), prior, is_strict = TRUE)
  })
  rounding <- rounding_columns(data, data$facts)
  models <- lapply(seq_along(parts), function(k) {
    model <- fitted[[k]]
    model$diagnostics$rounding <- rounding
    model$diagnostics$multiples <- find_multiples(model, parts[[k]]$values, settings$tolerance)
    stored_model(model, parts[[k]], extreme, method = name, settings = settings,
                 prior = prior, group = names(parts)[k], groups = names(parts))
  })
  warn_of_fallback(fitted[[1]]$fallback)
  warn_of_doubts(models, estimator)
  fits <- lapply(models, new_fit, estimator$class)
  if (is.null(names(parts))) fits[[1]] else new_groups(rlang::set_names(fits, names(parts)))
}

check_roles <- function(estimator, data) {
  if (!is.null(data$imputation) && !"imputation" %in% estimator$roles) {
    fail("imputations", paste(estimator$label, "does not take multiple imputations."),
         "Pass the table itself, with `na_action = \"omit\"`.")
  }
  if (!is.null(data$outcome) && !"outcome" %in% estimator$roles) {
    fail("outcome", paste(estimator$label, "does not take an outcome."), "`paralingam()` does.")
  }
}

check_parts <- function(estimator, parts, settings) {
  for (k in seq_along(parts)) {
    where <- in_group(names(parts)[k])
    if (nzchar(where)) check_not_symmetric(parts[[k]], where)
    if (estimator$needs_more_rows) check_enough_rows(parts[[k]], where)
    check_columns_vary(parts[[k]], where, settings$tolerance)
    check_events(parts[[k]], where)
  }
}

# Returns the names of the columns with extreme values.
warn_of_values <- function(estimator, data, prior, takes_prior) {
  data <- completed_table(1, data)
  data$facts <- data$facts %||% core_column_facts(data$values)
  if (!"logistic" %in% estimator$types) {
    warn_of_two_values(data, without_names(prior, data$response$name), takes_prior)
  }
  warn_of_counters(data)
  c(warn_of_extremes(data), warn_of_extreme_covariates(data))
}

# Unless `is_strict`, a variable that the covariates determine is passed on as a constant.
fit_parts <- function(estimator, parts, settings, prior, is_strict = estimator$needs_more_rows) {
  is_series <- "time" %in% estimator$roles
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
    if (!is.null(adjustment)) {
      model <- with_adjustment(model, adjustment, data$covariates, data$values)
    }
    if (!is.null(data$imputation)) model <- with_pooled_weights(model, data)
    if (is.null(data$outcome)) model else with_outcome(model, data, settings, prior)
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
