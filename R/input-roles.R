# Sets apart the columns that `covariates` and `outcome` use, and reads the rest as variables.

# `read(X)` gives the data set of the variables. It also gets the columns that `labels` name, such
# as the subject's, which a formula may use too.
read_dataset <- function(X, settings, read = as_dataset, labels = list()) {
  read_variables <- if (settings$constant == "fail") read else
    function(X) read(with_constant_text_as_zero(X, unlist(Filter(rlang::is_string, labels))))
  with_origin(read_roles(X, settings, read_variables, labels),
              attr(X, "paralingam_origin", exact = TRUE))
}

read_roles <- function(X, settings, read, labels) {
  formulas <- Filter(Negate(is.null), settings[c("covariates", "outcome")])
  if (length(formulas) == 0 && !is_imputed(X)) {
    return(read(X))
  }
  check_plain_terms(formulas$covariates)
  imputed <- if (is_imputed(X)) X
  if (!is.null(imputed)) X <- stacked_imputations(imputed)
  used <- unique(unlist(lapply(formulas, all.vars)))
  taken <- take_columns(X, used, unlist(Filter(rlang::is_string, labels)))
  # A misspelt factor would otherwise be refused as a variable.
  data <- withCallingHandlers(read(taken$X), paralingam_error_not_numeric = function(error) {
    Map(check_formula_names, formulas, names(formulas), list(taken$columns), list(taken$known))
  })
  data$position <- row_positions(data)
  sources <- lapply(formulas, sources_of, taken$columns, taken$rows, imputed$m %||% 1)
  if (!is.null(formulas$covariates)) {
    check_outcome_apart(formulas, names(taken$columns))
    data <- with_covariate_frame(data, formulas$covariates, sources$covariates, taken$known)
  }
  if (!is.null(formulas$outcome)) {
    data <- with_outcome_values(data, formulas$outcome, sources$outcome, taken$known)
  }
  if (is.null(imputed)) data else as_imputed(data, imputed)
}

# A one-sided formula, or NULL for one that says nothing.
checked_formula <- function(value, name) {
  if (is.character(value) || is.factor(value)) {
    return(formula_of_columns(value, name))
  }
  if (!is.null(value) && !rlang::is_formula(value, scoped = TRUE, lhs = FALSE)) {
    fail_argument(name, formula_forms[[name]], value)
  }
  if (length(all.vars(value)) > 0) value
}

formula_of_columns <- function(value, name) {
  columns <- check_names(value, name)
  if (!all(nzchar(columns)) || name == "outcome" && length(columns) != 1) {
    fail_argument(name, formula_forms[[name]], value)
  }
  terms <- Reduce(function(left, right) call("+", left, right), lapply(unique(columns), as.name))
  if (length(columns) > 0) rlang::new_formula(NULL, terms, baseenv())
}

formula_forms <- c(
  covariates = "names of columns, or a one-sided formula such as `~ age + sex`",
  outcome = "a column's name, or a one-sided formula such as `~ survival::Surv(time, status)`"
)

check_outcome_apart <- function(formulas, columns) {
  both <- intersect(intersect(all.vars(formulas$covariates), all.vars(formulas$outcome)), columns)
  # Age at entry may be both a covariate and the start of the time at risk.
  events <- formulas$outcome[[2]]
  if (rlang::is_call(events, "Surv") && length(events) == 4) events <- events[-2]
  both <- intersect(both, all.vars(events))
  if (length(both) > 0) {
    fail("covariates", paste(columns_that(both), "in both `covariates` and `outcome`."),
         "An outcome cannot be adjusted for itself.", columns = both)
  }
}

# `X` without the columns `used`, apart from those `kept`; those `columns` as a list; the number of
# `rows`; and the names that were `known`.
take_columns <- function(X, used, kept) {
  if (is.list(X) && !is.data.frame(X) && length(X) > 0) {
    return(take_columns_of_tables(X, used))
  }
  notes <- if (is_experiment(X)) as.list(SummarizedExperiment::colData(X))
  X <- samples_in_rows(X)
  check_tabular(X, "X")
  if (is.data.frame(X)) X <- as.data.frame(X)
  found <- which(colnames(X) %in% setdiff(used, names(notes)))
  checked_names(colnames(X)[found], length(found))
  columns <- c(lapply(rlang::set_names(found, colnames(X)[found]), function(k) X[, k]),
               notes[names(notes) %in% used])
  list(X = without_columns(X, found[!colnames(X)[found] %in% kept]),
       columns = lapply(columns, plain_column), rows = NROW(X),
       known = c(names(notes), colnames(X)))
}

without_columns <- function(X, positions) {
  if (!is.data.frame(X)) {
    return(if (length(positions) > 0) X[, -positions, drop = FALSE] else X)
  }
  # Subsetting would make repeated names distinct, and so hide them.
  names <- names(X)
  X[positions] <- NULL
  rlang::set_names(X, names[!seq_along(names) %in% positions])
}

take_columns_of_tables <- function(tables, used) {
  taken <- lapply(tables, take_columns, used, NULL)
  columns <- lapply(taken, function(part) new_frame(part$columns, part$rows))
  names <- lapply(columns, names)
  odd <- setdiff(unlist(names), Reduce(intersect, names))
  if (length(odd) > 0) {
    fail("names", paste(columns_that(odd), "in only some of the tables."),
         "Every group needs the same columns, in any order.", columns = odd)
  }
  list(X = lapply(taken, `[[`, "X"), columns = as.list(do.call(rbind, unname(columns))),
       rows = sum(vapply(taken, `[[`, integer(1), "rows")), known = taken[[1]]$known)
}

# Readers leave empty cells of text as they are, and labelled numbers in classes of their own.
plain_column <- function(column) {
  is_text <- is.character(column) || is.factor(column)
  if (is_text && is.null(dim(column))) {
    if (is.character(column)) column <- as.vector(unclass(column))
    return(replace(column, !grepl("[^[:space:]]", column, useBytes = TRUE), NA))
  }
  if (inherits(column, c("haven_labelled", "integer64"))) as_numbers(column) else column
}

# What a formula reads for each row: columns, and as in `lm()` objects of that length around it.
sources_of <- function(formula, columns, rows, copies = 1) {
  names <- all.vars(formula)
  around <- lapply(rlang::set_names(setdiff(names, names(columns))), get0, environment(formula))
  around <- Filter(function(object) !is.function(object) && NROW(object) == rows / copies, around)
  around <- lapply(around, function(object) {
    take_cells(plain_column(object), rep(seq_len(rows / copies), copies))
  })
  new_frame(c(columns[names(columns) %in% names], around), rows)
}

# Gives `code`, which evaluates the formula of `argument`, or says why that failed.
evaluated <- function(code, formula, argument, sources, known) {
  tryCatch(code, error = function(error) {
    if (inherits(error, "paralingam_error")) stop(error)
    check_formula_names(formula, argument, sources, known)
    fail(argument, paste0("`", argument, "` could not be evaluated."), parent = error)
  })
}

check_formula_names <- function(formula, argument, sources, known) {
  unknown <- Filter(function(name) {
    is.function(get0(name, environment(formula), ifnotfound = identity))
  }, setdiff(all.vars(formula), names(sources)))
  locate(unknown, as.character(known), argument, "column")
}
