# The rows that a fit kept, as a data frame with the names and categories that the user gave.

stored_table <- function(model) {
  data <- data_of(model)
  columns <- lapply(rlang::set_names(seq_along(data$variables), data$variables),
                    function(k) as.vector(data$values[, k]))
  columns <- c(columns, stored_outcome(model))
  for (name in names(model$levels)) {
    columns[[name]] <- as_categories(columns[[name]], model$levels[[name]])
  }
  for (role in roles_of(model)) {
    own <- role$columns(model)
    columns[names(own)] <- own
  }
  new_frame(columns, nrow(data$values))
}

# `rbind()` would take the class off a survival time, and fails on one with several causes.
stacked_tables <- function(tables) {
  if (length(tables) == 1) {
    return(tables[[1]])
  }
  times <- names(Filter(function(column) inherits(column, "Surv"), tables[[1]]))
  table <- do.call(rbind, lapply(unname(tables), replace, times, list(NA)))
  for (name in times) {
    table[[name]] <- do.call(c, lapply(unname(tables), `[[`, name))
  }
  table
}

# A data set that is read from stored rows gets back what they cannot show.
with_origin <- function(data, origin) {
  if (is.null(origin)) {
    return(data)
  }
  fields <- c(lapply(origin$rows, `[`, row_positions(data)), origin$table)
  for (field in names(Filter(Negate(is.null), fields))) data[[field]] <- fields[[field]]
  data$specification[names(origin$specification)] <- origin$specification
  data
}

origin_of <- function(models, replaced) {
  model <- models[[1]]
  across <- function(field) {
    unlist(lapply(models, function(model) model$data[[field]]), use.names = FALSE)
  }
  roles <- roles_of(model)
  carried <- fields_of(roles, "carried")
  by_row <- c("row_names", "position", intersect(carried, fields_of(roles, "by_row")))
  list(rows = sapply(by_row, across, simplify = FALSE),
       table = c(list(omitted = model$omitted, dropped = model$dropped,
                      table_rows = model$data$table_rows %||% NA),
                 model$data[intersect(setdiff(carried, by_row), names(model$data))]),
       specification = model$specification[replaced])
}
