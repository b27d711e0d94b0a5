# A data set is a table's numbers, with the fields that each of its roles adds:
#   values, variables   a double matrix, and its columns' names
#   row_names           or NULL
#   position            each row's place among the `table_rows` of the table, unless that is its own
#   omitted             how many rows were dropped
#   dropped             the names of the constant columns that were dropped, if any
#   levels              by variable, the categories that became numbers
#   specification       that of the call which it was read for

#   facts               of its columns, once they have been checked
plain_fields <- c("values", "variables", "row_names", "position", "table_rows", "omitted",
                  "dropped", "levels", "specification", "facts")

new_dataset <- function(values, variables, row_names = NULL) {
  list(values = values, variables = variables, row_names = row_names, omitted = 0L)
}

row_labels <- function(data) data$row_names %||% seq_len(nrow(data$values))

row_positions <- function(data) data$position %||% seq_len(nrow(data$values))

take_rows <- function(data, rows) {
  data$row_names <- row_labels(data)[rows]
  data$position <- row_positions(data)
  for (field in c("values", "position", unique(fields_of(roles_in(data), "by_row")))) {
    data[[field]] <- take_cells(data[[field]], rows)
  }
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
  attributes(columns) <- list(names = as.character(names(columns)), class = "data.frame",
                              row.names = .set_row_names(rows))
  columns
}

# Of vectors of one length, without those that are NULL.
plain_frame <- function(columns) {
  rows <- max(0L, lengths(columns))
  is_null <- if (rows > 0) lengths(columns) == 0 else vapply(columns, is.null, logical(1))
  new_frame(columns[!is_null], rows)
}

# What a fit keeps of it.
kept_dataset <- function(data) {
  own <- c("values", "variables", "row_names", "omitted", "position", "table_rows")
  data[names(data) %in% c(own, fields_of(roles_in(data), "kept"))]
}
