# *Subject effects* are what each subject of a series adds to the intercepts. Messages call them the
# subject's own levels. The data set then `has_subject_effects`, and the `ids` of its subjects.

role_subject_effects <- function() {
  new_role(
    is_in = function(data) isTRUE(data$has_subject_effects), kept = c("has_subject_effects", "ids"),
    read = function(X, input, rest) c(rest(X, input), has_subject_effects = TRUE), rank = 2
  )
}

subject_means <- function(values, subject) {
  number <- match(subject, unique(subject))
  unname(rowsum(values, number, reorder = FALSE) / tabulate(number))[number, , drop = FALSE]
}

# Every subject gets the overall means. What was constant within subjects becomes exactly constant.
within_subjects <- function(sample) {
  firsts <- match(sample$subject, sample$subject)
  centred <- function(values) {
    from_first <- values - values[firsts, , drop = FALSE]
    unname(from_first - subject_means(from_first, sample$subject)) +
      rep.int(colMeans(values), rep.int(nrow(values), ncol(values)))
  }
  sample$design <- centred(sample$design)
  if (!is.null(sample$covariates)) sample$covariates <- centred(sample$covariates)
  sample$lost <- sample$lost + length(unique(sample$subject)) - 1L
  sample
}

# A subject's second row less its first, its fourth less its third, and so on. Centred rows share
# their subject's extremes, which would pass for dependence, and these do not. Its rows must be
# adjacent.
paired_differences <- function(values, subject) {
  seconds <- which(position_within(subject) %% 2 == 0)
  (values[seconds, , drop = FALSE] - values[seconds - 1, , drop = FALSE]) / sqrt(2)
}

differenced_sample <- function(sample) {
  sample$design <- paired_differences(sample$design, sample$subject)
  sample$lost <- covariate_count(sample)
  sample$covariates <- if (sample$lost > 0) paired_differences(sample$covariates, sample$subject)
  sample
}

# With the variance that centring took from them, and about the first subject's effects.
first_subject_shocks <- function(residuals, observed) {
  effects <- subject_means(residuals, observed$subject)
  sizes <- tabulate(observed$subject)[observed$subject]
  (residuals - effects) / sqrt(1 - 1 / sizes) + rep(effects[1, ], each = nrow(residuals))
}

# For each row, what its subject adds to each variable's intercept.
subject_effects_of <- function(model, observed) {
  if (is.null(model$subjects)) {
    return(0)
  }
  subject_means(residuals_of(equations_of(model), observed), observed$subject)
}

# The same for new rows, whose subjects are matched by their `ids`.
known_subject_effects <- function(model, data) {
  effects <- matrix(NA_real_, nrow(data$values), length(data$variables))
  if (!is.null(model$data)) {
    observed <- observed_of(model$nodes, model$data)
    rows <- match(respelt(data$ids, model$data$ids)[data$subject], model$data$ids[observed$subject])
    effects <- subject_effects_of(model, observed)[rows, , drop = FALSE]
  }
  if (anyNA(effects)) {
    unknown <- length(unique(data$subject[is.na(effects[, 1])]))
    caution("unknown_subject",
            paste0("The fit has no levels for ", counted(unknown, "subject"), " of `newdata`."),
            "They get the average levels, so all of a subject's predictions may be off alike.")
  }
  replace(effects, is.na(effects), 0)
}

check_known_subjects <- function(model, data) {
  known <- model$data$ids[model$data$subject[windows_of(model$nodes, model$data)[, 1]]]
  unknown <- setdiff(respelt(data$ids, known), known)
  if (length(unknown) > 0) {
    fail("unknown_subject",
         paste0("The fit has no levels for ", ngettext(length(unknown), "subject ", "subjects "),
                name_list(unknown), " of `newdata`."),
         "With `subject_effects`, hold out later times of the same subjects.")
  }
}
