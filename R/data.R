# A data set is a table's numbers with their roles:
#   values, variables   a double matrix, and its columns' names
#   row_names           or NULL
#   omitted             how many rows were dropped
#   dropped             the names of the constant columns that were dropped, if any
#   levels              by variable, the two categories that became 0 and 1
#   group               for each row, if the estimator takes groups
#   subject, time       for each row, if it takes series; `sources` says where they came from
#   position            each row's place among the `table_rows` of the table, unless that is its own
#   covariates, given   their matrix, and the columns that `recipe` made it from (covariates.R)
#   outcome, response   see input-outcome.R
#   imputation          see imputation.R

new_dataset <- function(values, variables, row_names = NULL) {
  list(values = values, variables = variables, row_names = row_names, omitted = 0L)
}

row_labels <- function(data) data$row_names %||% seq_len(nrow(data$values))

row_positions <- function(data) data$position %||% seq_len(nrow(data$values))

row_fields <- c("values", "group", "subject", "time", "position", "imputation", "cluster", "frame",
                "given", "covariates", "outcome")

take_rows <- function(data, rows) {
  data$row_names <- row_labels(data)[rows]
  data$position <- row_positions(data)
  for (field in intersect(row_fields, names(data))) data[[field]] <- take_cells(data[[field]], rows)
  data$facts <- NULL
  data
}

# Of a vector, a matrix or a data frame, whose row names would be slow to keep distinct.
take_cells <- function(cells, rows) {
  if (is.data.frame(cells)) {
    return(new_frame(lapply(cells, take_cells, rows), length(rows)))
  }
  if (length(dim(cells)) == 2) cells[rows, , drop = FALSE] else cells[rows]
}

# Its columns may be matrices.
new_frame <- function(columns, rows) {
  structure(columns, names = as.character(names(columns)), class = "data.frame",
            row.names = .set_row_names(rows))
}

# Takes an argument that is either a column's name or one value for each row.
take_role <- function(X, labels, argument) {
  if (rlang::is_string(labels) && length(dim(X)) == 2) {
    position <- locate(labels, checked_names(colnames(X), ncol(X)), argument, "column")
    labels <- if (is.data.frame(X)) X[[position]] else X[, position]
    X <- (if (is.data.frame(X)) as.data.frame(X) else X)[, -position, drop = FALSE]
  }
  if (!is.atomic(labels) || length(labels) != NROW(X)) {
    fail_argument(argument, paste("a column's name or", counted(NROW(X), "value"), "(one a row)"),
                  labels)
  }
  list(X = X, labels = labels)
}
