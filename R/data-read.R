# Reads what users call a table, whatever its class, into a data set.

most_variables <- 30000

# `coded(column, name)` may give the levels of a column of categories, which become numbers.
as_dataset <- function(X, argument = "X", coded = function(column, name) NULL) {
  X <- samples_in_rows(X)
  check_tabular(X, argument)
  if (inherits(X, "Matrix")) X <- as.matrix(X)
  if (is_number_matrix(X)) {
    variables <- checked_names(colnames(X), ncol(X))
    return(new_dataset(plain_matrix(X), variables, rownames(X)))
  }
  columns <- flat_columns(X)
  check_width(length(columns), argument)
  variables <- checked_names(names(columns), length(columns))
  is_text <- !vapply(columns, is.numeric, logical(1)) & !is.matrix(X)
  levels <- rlang::set_names(Map(coded, columns[is_text], variables[is_text]), variables[is_text])
  levels <- levels[lengths(levels) > 0]
  is_coded <- variables %in% names(levels)
  columns[is_coded] <- Map(as_codes, columns[is_coded], levels, names(levels))
  check_numeric(columns, variables, is.matrix(X))
  values <- vapply(columns, as_numbers, numeric(NROW(X)), USE.NAMES = FALSE)
  dim(values) <- c(NROW(X), length(columns))
  row_names <- if (is.data.frame(X) && .row_names_info(X) > 0) rownames(X)
  data <- new_dataset(values, variables, row_names)
  if (length(levels) > 0) data$levels <- levels
  data
}

is_number_matrix <- function(X) {
  is.matrix(X) && (is.numeric(X) || is.logical(X)) && !inherits(X, "integer64")
}

is_tabular <- function(X) {
  is_array <- is.atomic(X) && !is.null(X) && length(dim(X)) <= 2 && !rlang::is_string(X)
  is_array || inherits(X, c("data.frame", "Matrix"))
}

check_tabular <- function(X, argument) {
  if (!is_tabular(X)) {
    fail("not_a_table",
         paste0("`", argument, "` must be a data frame or a matrix, not ", value_text(X), "."),
         if (rlang::is_string(X)) "Read a file first, for example with `read.csv()`.",
         if (is.list(X)) "Use `data.frame()` on columns, or `multigroup_lingam()` on tables.")
  }
  check_width(NCOL(X), argument, if (is.array(X)) transpose_advice(rownames(X), colnames(X)))
  if (NROW(X) == 0) {
    fail("empty_table", paste0("`", argument, "` has no rows."),
         "Check the filter or the file that it came from.")
  }
}

check_width <- function(columns, argument, advice = NULL) {
  if (columns == 0) {
    fail("empty_table", paste0("`", argument, "` has no columns."),
         "Check the selection or the file that it came from.")
  }
  if (columns > most_variables) {
    fail("too_many_variables",
         paste0("`", argument, "` has ", counted(columns, "column"), ", and the limit is ",
                count_text(most_variables), "."),
         advice, "Choose the variables that matter most.")
  }
}

# Most wide tables are the right way round, and transposing one would make its samples the
# variables. So this needs a sign, as `rbind(x, y)` leaves.
transpose_advice <- function(row_names, column_names) {
  is_unnamed <- all(column_names == paste0("V", seq_along(column_names)))
  if (is.character(row_names) && is_unnamed) {
    "Only the rows have names. If they are the variables, use `t()`: variables go in columns."
  }
}

# A double matrix is used as it is, so that a large one is never copied.
plain_matrix <- function(X) {
  if (is.double(X) && !is.object(X)) {
    return(X)
  }
  values <- as.double(unclass(X))
  dim(values) <- dim(X)
  values
}

flat_columns <- function(X) {
  if (is.matrix(X)) {
    return(rlang::set_names(lapply(seq_len(ncol(X)), function(k) X[, k]), colnames(X)))
  }
  if (!is.data.frame(X)) {
    return(list(X))
  }
  columns <- unclass(X)
  if (!any(lengths(lapply(columns, dim)) == 2)) {
    return(columns)
  }
  do.call(c, lapply(seq_along(columns), function(k) spread_column(columns[k])))
}

# Names the parts of a matrix or data frame column as as.matrix() does.
spread_column <- function(column) {
  if (length(dim(column[[1]])) != 2) {
    return(column)
  }
  parts <- flat_columns(column[[1]])
  suffixes <- if (length(parts) == 1) "" else paste0(".", names(parts) %||% seq_along(parts))
  rlang::set_names(parts, paste0(names(column), suffixes)[seq_along(parts)])
}

checked_names <- function(names, count) {
  if (is.null(names)) {
    return(paste0("V", seq_len(count)))
  }
  blank <- which(is.na(names) | !grepl("[^[:space:]]", names, useBytes = TRUE))
  if (length(blank) > 0) {
    fail("names",
         paste0(ngettext(length(blank), "Column ", "Columns "), listed(blank),
                ngettext(length(blank), " has", " have"), " no name."),
         "Name every column. A first column without a name often holds row names: drop it.")
  }
  if (anyDuplicated(names)) {
    repeated <- unique(names[duplicated(names)])
    fail("names", paste0("More than one column is named ", name_list(repeated), "."),
         "Drop the repeats, or rename them, for example with `make.unique()`.", columns = repeated)
  }
  as.vector(names)
}

as_numbers <- function(column) {
  if (is.numeric(column) && !is.object(column)) {
    return(as.double(column))
  }
  if (inherits(column, "integer64")) {
    need_package("bit64", "Reading a column of 64-bit integers")
    return(as.double(column))
  }
  if (is_blank(column)) {
    return(rep(NA_real_, length(column)))
  }
  numbers <- as.double(unclass(column))
  if (inherits(column, "haven_labelled_spss")) {
    # SPSS keeps missing values as ordinary numbers, such as 999, and lists them here.
    limits <- attr(column, "na_range") %||% c(Inf, -Inf)
    is_code <- numbers %in% attr(column, "na_values") | numbers >= limits[1] & numbers <= limits[2]
    numbers[is_code] <- NA
  }
  numbers
}
