# Warns of columns that are numbers but not continuous measurements.

warn_of_two_values <- function(data, prior, takes_prior) {
  is_doubtful <- data$facts$two_valued
  if (any(is_doubtful) && !is.null(prior)) {
    is_allowed <- !has_flag(prior_flags(prior, data$variables), "forbidden")
    diag(is_allowed) <- FALSE
    is_doubtful <- is_doubtful & colSums(is_allowed) > 0
  }
  if (any(is_doubtful)) {
    columns <- data$variables[is_doubtful]
    caution("two_valued",
            paste(columns_that(columns, "has", "have"), "only two values, used here as numbers."),
            "The model is for continuous variables, so edges into these are not to be trusted.",
            paste0("If one is a cause only, as sex is, name it in `covariates`",
                   if (takes_prior) " or in `prior_knowledge(exogenous = )`", "."),
            if (is.null(data$time)) "If one is an effect only, as death is, make it the `outcome`.",
            columns = columns)
  }
}

warn_of_counters <- function(data) {
  if (nrow(data$values) < 10) {
    return(invisible())
  }
  if (any(data$facts$counter)) {
    columns <- data$variables[data$facts$counter]
    caution("identifier", paste(columns_that(columns, "counts", "count"), "the rows, like an ID."),
            "Drop it unless it is a measurement.", columns = columns)
  }
  columns <- identifier_columns(data)
  if (length(columns) > 0) {
    is_repeated <- anyDuplicated(data$values[, columns[1]]) > 0 && is.null(data$subject)
    columns <- data$variables[columns]
    caution("identifier", paste(columns_that(columns, "looks", "look"), "like an identifier."),
            "Drop it unless it is a measurement.",
            if (is_repeated) {
              paste("Rows of one subject are not independent. Keep one for each, or pass it as",
                    "`id` to `var_lingam()` or `longitudinal_lingam()`.")
            }, columns = columns)
  }
}

identifier_names <- "^(.*[._ ])?(id|pid|eid|ptid|mrn|u?subjid|subject|patient)$"

# Ten or more whole numbers, which never fall, number the rows in some order, or have such a name.
identifier_columns <- function(data) {
  facts <- data$facts
  is_whole <- facts$least == round(facts$least) & facts$greatest == round(facts$greatest) &
    facts$greatest - facts$least >= 9 & facts$least >= 0 & !facts$counter &
    !data$variables %in% names(data$levels)
  if (!any(is_whole)) {
    return(NULL)
  }
  names <- encodeString(data$variables)
  is_named <- grepl(identifier_names, tolower(names)) | grepl("[a-z](ID|Id)$", names)
  is_spanning <- facts$greatest - facts$least + 1 == nrow(data$values)
  some <- data$values[spread_over(nrow(data$values), 20), , drop = FALSE]
  is_rising <- colSums(diff(some) < 0) == 0 & is.null(data$time)
  Filter(function(k) {
    x <- data$values[, k]
    all(x == round(x)) && length(unique(x)) >= 10 &&
      (is_named[k] || is_rising[k] && is_serial(x) || is_spanning[k] && !anyDuplicated(x))
  }, which(is_whole & (is_named | is_rising | is_spanning & sum(is_spanning) == 1)))
}

# A table may be sorted by a count, but no subject has so many of the rows as a count's zeros do.
is_serial <- function(x) {
  runs <- rle(x)$lengths
  !is.unsorted(x) && max(runs) <= max(length(x) / 10, 5 * stats::median(runs))
}
