# A data set is a table's numbers with their roles:
#   values, variables   a double matrix, and its columns' names
#   row_names           or NULL
#   omitted             how many rows were dropped
#   levels              by variable, the two categories that became 0 and 1
#   group               for each row, if the estimator takes groups
#   subject, time       for each row, if it takes series; `sources` says where they came from

new_dataset <- function(values, variables, row_names = NULL) {
  list(values = values, variables = variables, row_names = row_names, omitted = 0L)
}

row_labels <- function(data) data$row_names %||% seq_len(nrow(data$values))

take_rows <- function(data, rows) {
  data$row_names <- row_labels(data)[rows]
  data$values <- data$values[rows, , drop = FALSE]
  for (role in c("group", "subject", "time")) data[[role]] <- data[[role]][rows]
  data$facts <- NULL
  data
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
