# The rows that a fit kept, as a data frame with the names and categories that the user gave.

stored_table <- function(model) {
  data <- data_of(model)
  columns <- lapply(rlang::set_names(seq_along(data$variables), data$variables),
                    function(k) as.vector(data$values[, k]))
  if (!is.null(model$outcome)) columns[[outcome_name(model)]] <- stored_outcome(model)
  for (name in names(model$levels)) {
    columns[[name]] <- factor(columns[[name]], 0:1, model$levels[[name]])
  }
  time <- model$sources["time"]
  # Dates in steps of several days were kept only as numbers of steps.
  if (isFALSE(is.na(time)) && is.null(model$step)) columns[[time]] <- stored_times(data)
  columns[names(data$given)] <- data$given
  new_frame(columns, nrow(data$values))
}

# `rbind()` would take the class off a survival time.
stacked_tables <- function(tables) {
  if (length(tables) == 1) {
    return(tables[[1]])
  }
  table <- do.call(rbind, unname(tables))
  for (name in names(Filter(function(column) inherits(column, "Surv"), tables[[1]]))) {
    table[[name]] <- do.call(c, lapply(unname(tables), `[[`, name))
  }
  table
}

outcome_name <- function(model) model$nodes$name[model$outcome]

stored_outcome <- function(model) {
  values <- model$data$outcome
  if (model$nodes$type[model$outcome] != "cox") {
    return(values[, 1])
  }
  need_package("survival", "A survival outcome")
  do.call(survival::Surv, lapply(seq_len(ncol(values)), function(k) values[, k]))
}

stored_times <- function(data) {
  if (is.character(data$visits)) {
    return(ordered(data$visits[data$time], data$visits))
  }
  data$visits[data$time] %||% data$time
}

# A data set that is read from stored rows gets back what they cannot show.
with_origin <- function(data, origin) {
  if (is.null(origin)) {
    return(data)
  }
  fields <- c(lapply(origin$rows, `[`, row_positions(data)), origin$table)
  data[c("sources", "step")] <- NULL
  for (field in names(Filter(Negate(is.null), fields))) data[[field]] <- fields[[field]]
  added <- setdiff(names(data$request), names(origin$request))
  data$request <- c(origin$request, data$request[added])
  data
}

origin_of <- function(models) {
  model <- models[[1]]
  across <- function(field) {
    unlist(lapply(models, function(model) model$data[[field]]), use.names = FALSE)
  }
  list(rows = sapply(c("row_names", "position", "imputation"), across, simplify = FALSE),
       table = list(omitted = model$omitted, sources = model$sources, step = model$step,
                    observed = model$request$observed, dropped = model$dropped,
                    table_rows = model$data$table_rows %||% NA),
       request = model$request[intersect(c("group", "outcome"), names(model$request))])
}
