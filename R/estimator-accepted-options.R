# The options that estimators share. This file is read before theirs, which use it at once.

fit_options <- alist(
  covariates = NULL, outcome = NULL, prior = NULL,
  edges = c("adaptive_lasso", "ols", "none"), penalty = 1,
  na_action = c("fail", "omit"), constant = c("fail", "drop"), keep_data = TRUE,
  backend = c("auto", "cpu", "cuda"), threads = NULL,
  search = c("best_first", "threshold", "exhaustive"), progress = interactive(), assay = NULL
)

# Appends the shared options to the arguments of `entry`, which reads them by `checked_options()`.
with_fit_options <- function(entry, without = character()) {
  formals(entry) <- c(formals(entry), fit_options[!names(fit_options) %in% without])
  entry
}

checked_options <- function(frame = parent.frame()) {
  if ("targets" %in% dot_names(frame)) {
    is_caller <- function(estimator) identical(estimator$entry, rlang::frame_fn(frame))
    callers <- Filter(is_caller, declared("estimator"))
    refuse_targets(callers[[which.min(lengths(lapply(callers, `[[`, "roles")))]])
  }
  check_no_dots(frame)
  options <- mget(names(fit_options)[names(fit_options) %in% names(frame)], frame)
  for (name in names(options)) {
    is_unset <- is.null(options[[name]]) && is.null(fit_options[[name]])
    if (!is_unset) options[name] <- list(checked_option(options[[name]], name))
  }
  options
}

# The `labels` of `estimate()`.
target_labels <- function(targets) if (is.null(targets)) list() else list(targets = targets)

checked_option <- function(value, name) {
  switch(name,
    prior = checked_prior(value),
    covariates = ,
    outcome = checked_formula(value, name),
    penalty = check_not_negative(value, name),
    threads = check_count(value, name),
    assay = if (rlang::is_string(value)) value else fail_argument(name, "an assay's name", value),
    keep_data = ,
    progress = check_flag(value, name),
    match_option(value, name, eval(fit_options[[name]]))
  )
}
