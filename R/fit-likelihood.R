#' The log likelihood of a fit, or of new rows
#'
#' The sum, over rows and variables, of the log density of each variable given its parents and the
#' covariates, in the data's units. A Gaussian likelihood is the same for `x -> y` and `y -> x`, so
#' this one follows the shape of the noise. Use it to compare graphs, priors, penalties and
#' estimators on one table. The scales of [additive_lingam()] bring their Jacobians, so its fits
#' compare with linear ones.
#'
#' # New rows
#' With `newdata`, each noise has a smooth density with heavy tails, estimated from the fit's own
#' residuals alone. This is the safer way to compare fits. Rows with a missing value, or without
#' their past, are left out. With `subject_effects`, the subjects must be those of the fit.
#' With `targets`, each equation counts only the rows that did not perturb it, so `newdata` needs
#' that column too.
#'
#' # The fit's own rows
#' Each noise's entropy is approximated, as in the score of [sparse_lingam()]. `df` counts weights,
#' covariates, intercepts, subjects' levels and scales, but not the shapes of the noise or the
#' search for the graph, so [AIC()] and [BIC()] are rough guides. With ratings or counts in
#' few rows, they often miss the direction. The approximation flatters noise with very heavy tails,
#' such as a linear equation leaves of a skewed variable, so a kurtosis over 20 gets a warning.
#' Never compare this value with one from `newdata`.
#'
#' # What it cannot do
#' * Compare fits of different variables, transforms or rows. More `lags` leave fewer rows, so check
#'   `nobs()` of the results.
#' * Tell directions apart if the noise is Gaussian, or show that the best graph is causal.
#' * Give counts and ratings their probabilities: they get a density, like measurements. A logistic
#'   or ordered equation gives probabilities, as a censored one does at its limits, so do not
#'   compare those with a linear one for the same variable.
#'   A Cox equation adds its partial likelihood among the rows at hand.
#' * Allow for dependent noise. Variables that a prior keeps apart count as independent, and a fit
#'   with [confounded_pairs()] is refused.
#' * Cover determined variables, which are left out with a warning, or imputed rows, which are
#'   refused. A fit to imputations does take `newdata`.
#'
#' @param object A fit from [paralingam()] or one of its variants. Groups are added up.
#' @param newdata A table with all the variables, the covariates and any outcome.
#' @inheritParams augment.paralingam
#' @return An object of class `logLik`, with `nobs` and `df`. For `newdata`, `df` is 0.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(1000, 5)$data
#' fit <- paralingam(X[1:500, ])
#' backwards <- update(fit, prior = prior_knowledge(tiers = as.list(rev(causal_order(fit)))))
#' BIC(fit, backwards)
#' logLik(fit, X[501:1000, ])
#' logLik(backwards, X[501:1000, ])
#' @export
logLik.paralingam <- function(object, newdata = NULL, ..., group = NULL, id = NULL, time = NULL) {
  check_no_dots()
  models <- models_of(object)
  check_new_roles(models[[1]], newdata, id, time, group)
  for (model in models) check_has_likelihood(model, is_new = !is.null(newdata))
  sums <- if (is.null(newdata)) {
    lapply(models, own_likelihood)
  } else {
    parts <- tables_for(models, with_one_assay(newdata, models[[1]]$specification$assay), group)
    Map(function(model, part) new_likelihood(model, part$table, id, time),
        models[names(parts) %||% 1], parts)
  }
  sums <- Reduce(`+`, sums)
  report_unscored(sums[["rows"]], sums[["left_out"]])
  warn_of_incomparable(models)
  if (is.null(newdata)) warn_of_heavy_tails(models)
  structure(sums[["value"]], df = as.integer(sums[["df"]]), nobs = as.integer(sums[["rows"]]),
            class = "logLik")
}

#' @export
logLik.paralingam_groups <- logLik.paralingam

check_has_likelihood <- function(model, is_new) {
  edges_of(model)
  if (has_pairs(model)) {
    fail(c("confounded", "no_likelihood"),
         paste0("The fit has no likelihood, since it does not model the dependence of ",
                pair_text(model), "."),
         "Compare fits that assume no hidden cause, such as those of `paralingam()`.",
         columns = paired_columns(model))
  }
  if (!is_new && !is.null(model$imputations)) {
    fail(c("imputations", "no_likelihood"), "Imputed values are not data, and have no likelihood.",
         "Pass complete rows that the fit has not seen as `newdata`.")
  }
}

report_unscored <- function(rows, left_out) {
  if (rows == 0) {
    fail("too_few_rows", "No row of `newdata` is complete, with any past that it needs.")
  }
  if (left_out > 0) {
    rlang::inform(paste("Left out", counted(left_out, "row"), "of `newdata` for missing values."),
                  class = "paralingam_message_omitted")
  }
}

warn_of_incomparable <- function(models) {
  named <- function(choose) {
    unique(unlist(lapply(models, function(model) base_names(model$nodes)[choose(model)])))
  }
  determined <- named(function(model) model$nodes$determined)
  if (length(determined) > 0) {
    caution("determined",
            paste(columns_that(determined), "determined by others, and left out."),
            "Another fit may leave out other columns. To compare fits, drop the derived ones.",
            columns = determined)
  }
  two_valued <- named(function(model) {
    if (!is.null(model$data)) {
      intersect(which(core_column_facts(model$data$values)$two_valued), noisy_nodes(model))
    }
  })
  if (length(two_valued) > 0) {
    caution("two_valued",
            paste(columns_that(two_valued, "has", "have"), "only two values, but a density."),
            "Compare only with fits that give it a linear equation too, or make it a covariate.",
            columns = two_valued)
  }
}

warn_of_heavy_tails <- function(models) {
  heavy <- unique(unlist(lapply(models, function(model) {
    base_names(model$nodes)[intersect(which(model$nodes$kurtosis > 20), noisy_nodes(model))]
  })))
  if (length(heavy) > 0) {
    caution("heavy_tails",
            paste0("The noise of ", name_list(heavy), " has such heavy tails that the likelihood ",
                   "of the fit's own rows may be far too high."),
            "Compare fits on rows that they have not seen, with `newdata`.", columns = heavy)
  }
}

# A variable that varies only where it was set, as a dose may, has no density.
scored_nodes <- function(model) setdiff(free_nodes(model), which(model$nodes$own_spread == 0))

own_likelihood <- function(model) {
  free <- scored_nodes(model)
  counts <- vapply(equations_of(model, free), function(equation) {
    sum(term_widths(equation)) + length(equation$shifts) +
      kind_of(equation)$extra_parameters(equation)
  }, numeric(1))
  value <- model$diagnostics$log_likelihood %||%
    summed_likelihood(model, own_rows(data_of(model), model), function(residuals, node) {
      approximate_log_likelihood(residuals)
    })
  c(value = value, df = sum(counts, lost_freedom(model)[free]), rows = model$n, left_out = 0)
}

new_likelihood <- function(model, newdata, id, time) {
  own <- lapply(tables_of(data_of(model)), own_rows, model)
  data <- new_observations(model, newdata, id, time)
  warn_of_no_new_targets(model, data)
  has_subject_effects <- !is.null(model$subjects)
  if (has_subject_effects) check_known_subjects(model, data)
  windows <- timing(model$nodes)$new_windows(data, model$nodes)
  new <- scored_rows(model, data, observed_of(model$nodes, data, windows),
                     if (has_subject_effects) known_subject_effects(model, data) else 0)
  coefficients <- 1 + term_counts(model) + lost_freedom(model) - ((model$subjects %||% 1) - 1)
  rows <- node_rows(model)
  # The errors of new rows are larger than the residuals that least squares made small.
  inflation <- sqrt((rows + coefficients) / pmax(rows - coefficients, 1))
  value <- summed_likelihood(model, new, function(residuals, node) {
    noise <- unlist(lapply(own, own_noise, node, model$nodes$coding[[node]], has_subject_effects))
    noise_density(inflation[node] * noise, rows[node])(residuals)
  })
  periods <- period_numbers(model$nodes)[variable_nodes(model$nodes)]
  scored <- sum(rowsum(t(1 * !is.na(new$signals)), periods) > 0)
  # The first rows of a series are only the past of others.
  due <- if (has_past(model$nodes)) sum(stats::complete.cases(windows)) else nrow(data$values)
  c(value = value, df = 0, rows = scored, left_out = due - scored)
}

own_rows <- function(data, model) {
  observed <- observed_of(model$nodes, data)
  scored_rows(model, data, observed, subject_effects_of(model, observed))
}

# `observed`, with each variable's `signals` in its own rows. They are NA unless all that any graph
# could need is there, so that every graph is judged on the same rows.
scored_rows <- function(model, data, observed, subject_effects) {
  signals <- map_signals(equations_of(model), observed) + subject_effects
  signals <- predictable_only(signals, model, observed, variable_nodes(model$nodes))
  has_gaps <- anyNA(signals) || anyNA(observed$design) || anyNA(observed$outcome)
  for (set in row_sets(model$nodes, data, observed)) {
    allow_interrupt()
    is_scored <- replace(logical(nrow(signals)), set$rows, TRUE)
    if (has_gaps) {
      is_scored <- is_scored &
        stats::complete.cases(observed$design[, c(set$nodes, set$past), drop = FALSE],
                              observed$outcome, signals[, set$nodes, drop = FALSE])
    }
    signals[!is_scored, set$nodes] <- NA
  }
  c(observed, list(signals = signals))
}

# A subject's effect is the mean of its own residuals, so each is taken from the mean of the others.
own_noise <- function(rows, node, coding, has_subject_effects) {
  noise <- on_scale(coding, rows$design[, node]) - rows$signals[, node]
  sizes <- if (has_subject_effects) tabulate(rows$subject)[rows$subject]
  (if (has_subject_effects) noise * sizes / (sizes - 1) else noise)[!is.na(noise)]
}

# `of_residuals(residuals, node)` gives the log likelihood of each row's additive noise.
summed_likelihood <- function(model, rows, of_residuals) {
  sum(vapply(equations_of(model, scored_nodes(model)), function(equation) {
    allow_interrupt()
    scored <- which(!is.na(rows$signals[, equation$node]))
    if (length(scored) == 0) {
      return(0)
    }
    signal <- if (has_signal_by_level(equation)) {
      signal_of(equation, rows$design, rows$covariates)
    } else {
      rows$signals[, equation$node]
    }
    sum(kind_of(equation)$log_likelihood(
      equation, take_cells(signal, scored), take_cells(response_of(equation, rows), scored),
      function(residuals) of_residuals(residuals, equation$node)
    ))
  }, numeric(1)))
}
