# A panel's means must not change with the subject or the time. This looks for signs that they do.

# NULL for one subject. Otherwise the variables that were `centred` within subjects too short for
# that, and those whose levels are `differing`, which is NULL if that cannot be told.
signs_of_subject_effects <- function(data, windows, threads) {
  subjects <- length(unique(data$subject[windows[, 1]]))
  if (subjects < 2) {
    return(NULL)
  }
  values <- unit_scaled(data$values)
  steps <- nrow(windows) / subjects
  # The bias of centring, 1 / steps, against a standard error of 1 / sqrt(steps * subjects).
  is_short <- steps < 20 || subjects > steps / 2
  is_differing <- shows_subject_effects(values, data$subject, windows, data$covariates, threads)
  # A trend that the covariates explain would dwarf the differences between subjects.
  left <- without_given(values[windows[, 1], , drop = FALSE], windows, data$covariates)
  units <- if (is.null(data$covariates)) 1 else rep(sqrt(colMeans(left^2)), each = nrow(values))
  list(steps = steps,
       centred = data$variables[is_short & is_centred(values / units, data$subject)],
       differing = if (!is.null(is_differing)) data$variables[is_differing])
}

# The tolerance allows for rounded data, and the median for subjects that have lost rows since.
is_centred <- function(values, subject) {
  sizes <- c(rowsum(rep(1, length(subject)), subject))
  means <- rowsum(values, subject) / sizes
  varies <- rowsum(values^2, subject) / sizes - means^2 > 1e-12
  is_level <- vapply(seq_len(ncol(values)), function(k) {
    levels <- means[varies[, k], k]
    tolerance <- if (length(levels) < 10) 1e-8 else 0.1 / mean(sizes)
    length(levels) > 1 && abs(stats::median(levels)) < 0.05 &&
      stats::mad(levels, constant = 1) < tolerance
  }, logical(1))
  is_level & !core_column_facts(values)$two_valued
}

# Under the model, a subject's rows before the lags predict nothing that the lags do not. With a
# level of its own, their mean does. This is the score test of that, robust to unequal variances.
shows_subject_effects <- function(values, subject, windows, covariates, threads) {
  oldest <- windows[, ncol(windows)]
  first <- match(subject, subject)[oldest]
  windows <- windows[oldest > first, , drop = FALSE]
  if (nrow(windows) < ncol(values) * (ncol(windows) - 1) + NCOL(covariates) + 9) {
    return(NULL)
  }
  totals <- rbind(0, apply(values, 2, cumsum))
  history <- (totals[oldest, , drop = FALSE] - totals[first, , drop = FALSE]) / (oldest - first + 1)
  given <- if (!is.null(covariates)) scaled_predictors(take_cells(covariates, windows[, 1]))$values
  left <- least_squares(
    cbind(1, lagged_design(values, windows[, -1, drop = FALSE]), given),
    cbind(values[windows[, 1], , drop = FALSE], history[oldest > first, , drop = FALSE]),
    1e-7, threads
  )$residuals
  present <- seq_len(ncol(values))
  scores <- left[, present, drop = FALSE] * left[, -present, drop = FALSE]
  colSums(scores) > stats::qnorm(1 - 0.01 / ncol(values)) * sqrt(colSums(scores^2))
}

# For each variable: do its lagged weights move by two standard errors once the means of the times
# that ten subjects share are taken out? Residuals show little, as a fit takes a trend for memory.
# `weights_of(design)` gives those weights from a centred `design`.
follows_time <- function(design, time, weights_of) {
  time <- match(time, unique(time))
  time[tabulate(time)[time] < 10] <- 0L
  level <- design - subject_means(design, time)
  if (length(aliased_columns(level, 1e-6)) > 0) {
    return(FALSE)
  }
  weights <- weights_of(level)
  present <- seq_len(ncol(weights))
  past <- level[, -present, drop = FALSE]
  variances <- colMeans((level[, present, drop = FALSE] - matrix_product(past, weights))^2)
  errors <- sqrt(outer(diag(positive_inverse(cross_product(past))), variances))
  colSums(abs(weights - weights_of(design)) > pmax(2 * errors, 0.01), na.rm = TRUE) > 0
}

# Whether the covariates of these `rows` already give each `time` a mean of its own.
has_time_effects <- function(data, time, rows) {
  if (is.null(data$covariates) || length(unique(time)) > ncol(data$covariates) + 1) {
    return(FALSE)
  }
  marks <- outer(time, unique(time), `==`) + 0
  all(adjust(marks, data$covariates[rows, , drop = FALSE])$share < 1e-6)
}

trend_advice <- function(model) {
  if (isTRUE(model$diagnostics$has_time_effects)) {
    return("The covariates already take out a shared trend. Try each visit's change from the last.")
  }
  time <- time_columns(model)["time"]
  paste0("If the subjects share a trend, adjust for it, as with `covariates = ~ factor(",
         if (isFALSE(is.na(time))) deparse1(as.name(time), backtick = TRUE) else "visit", ")`.")
}

trend_caveats <- function(model) {
  columns <- model$diagnostics$trending
  if (length(columns) > 0) {
    problem <- paste0("The subjects seem to rise and fall together in ", name_list(columns), ".")
    list(new_caveat("shared_trend", paste(problem, "The lagged edges cannot be trusted."),
                    c(problem, "That passes for lagged effects.", trend_advice(model)), columns))
  }
}

subject_effects_advice <-
  "`var_lingam(subject_effects = TRUE)` gives each subject levels of its own."

subject_caveats <- function(model) {
  subjects <- model$diagnostics$subjects
  caveat <- function(cause, problem, ..., columns = NULL) {
    list(new_caveat(cause, paste(problem, "The lagged edges cannot be trusted."),
                    c(problem, ..., "Do not read the lagged edges as effects."), columns))
  }
  c(
    if (length(subjects$centred) > 0) {
      caveat("centred_subjects",
             paste(columns_that(subjects$centred), "centred within each subject."),
             paste0("That lowers each one's weight on its own past by ",
                    signif(1 / subjects$steps, 2), " or more, even where it is zero."),
             subject_effects_advice,
             columns = subjects$centred)
    },
    if (length(subjects$differing) > 0) {
      caveat("subject_levels",
             paste0("Subjects seem to have levels of their own in ", name_list(subjects$differing),
                    "."),
             "Such levels pass for lagged effects, and centring each subject makes false ones too.",
             subject_effects_advice,
             "A memory longer than `lags` gives the same sign, and more lags then remove it.",
             columns = subjects$differing)
    },
    if (!is.null(subjects) && is.null(subjects$differing) && length(subjects$centred) == 0) {
      caveat("subject_levels",
             "There are too few visits to tell lagged effects from levels of the subjects' own.")
    }
  )
}
