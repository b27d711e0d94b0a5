# Roles that come as a formula. The columns that it uses are set apart, and are not variables.

# The `read` of such a role, whose formula is the option `name`. Its fields come from
# `add(data, formula, sources, input)`. Formulas may share columns with each other and with labels,
# so the first to be read sets those of all apart.
formula_reader <- function(name, add) {
  function(X, input, rest) {
    formula <- input$options[[name]]
    if (is.null(input$taken)) {
      used <- unlist(lapply(Filter(rlang::is_formula, input$options), all.vars))
      taken <- take_columns(X, unique(used), unlist(Filter(rlang::is_string, input$labels)))
      X <- taken$X
      input$taken <- taken[c("columns", "rows", "known", "blank")]
    }
    taken <- input$taken
    # A misspelt factor would otherwise be refused as a variable.
    data <- withCallingHandlers(rest(X, input), paralingam_error_not_numeric = function(error) {
      check_formula_names(formula, name, taken$columns, taken$known)
    })
    data$position <- row_positions(data)
    sources <- sources_of(formula, taken$columns, taken$rows, input$copies)
    data$formulas[[name]] <- plain_formula(formula, sources)
    if (length(taken$blank) > 0) data$blank <- taken$blank
    if (!input$options$keep_data) warn_of_kept_objects(data$formulas[[name]]$bindings, name)
    add(data, formula, sources, input)
  }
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

# `X` without the columns `used`, apart from those `kept`; those `columns` as a list; the number of
# `rows`; the names that were `known`; and those of the columns that had `blank` text.
take_columns <- function(X, used, kept) {
  if (is_table_list(X) && length(X) > 0) {
    return(take_columns_of_tables(X, used))
  }
  notes <- if (is_experiment(X)) sample_notes(X)
  X <- samples_in_rows(X)
  check_tabular(X, "X")
  if (is.data.frame(X)) X <- as.data.frame(X)
  found <- which(colnames(X) %in% setdiff(used, names(notes)))
  checked_names(colnames(X)[found], length(found))
  columns <- c(lapply(rlang::set_names(found, colnames(X)[found]), function(k) X[, k]),
               notes[names(notes) %in% used])
  list(X = without_columns(X, found[!colnames(X)[found] %in% kept]),
       columns = lapply(columns, plain_column), rows = NROW(X),
       known = c(names(notes), colnames(X)), blank = names(Filter(has_blanks, columns)))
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
  list(X = lapply(taken, `[[`, "X"), columns = as.list(stacked_tables(columns)),
       rows = sum(vapply(taken, `[[`, integer(1), "rows")), known = taken[[1]]$known,
       blank = unique(unlist(lapply(taken, `[[`, "blank"))))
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
