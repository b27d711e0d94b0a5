#' Rows with their fitted values and residuals
#'
#' Each variable is predicted from its parents and the covariates, as by
#' [predict()][predict.paralingam].
#'
#' @param x A fit from [paralingam()] or one of its variants.
#' @param newdata,data A table with the covariates and every parent, under either name. By default,
#'   the rows that the fit kept, in the table's order.
#' @param ... Must be empty.
#' @param group For groups, the name of a column of `newdata`, or a value for each of its rows. By
#'   default, the column that the fit used.
#' @inheritParams predict.paralingam
#' @return A data frame with the table's columns, then `.fitted_NAME` and `.resid_NAME` for each
#'   variable. They are `NA` where a value or a row's past is missing. `newdata` gets no residuals
#'   for a variable that it lacks, nor for a survival time.
#'
#'   The fit's own rows start with `.row`, their place in the table, and where they apply `.group`,
#'   the number of the imputation `.imp`, and the number of the `.subject`. To keep omitted rows and
#'   the subjects' names, pass the table.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(500, 3)$data
#' fit <- paralingam(X[1:400, ])
#' head(augment(fit))
#' head(augment(fit, X[401:500, ]))
#' @export
augment.paralingam <- function(x, data = NULL, newdata = data, ..., group = NULL, id = NULL,
                               time = NULL) {
  check_no_dots()
  models <- models_of(x)
  check_new_roles(models[[1]], newdata, id, time, group)
  if (is.null(newdata)) {
    table <- stacked_tables(lapply(models, augmented_own_rows, names(models)))
    keys <- unname(table[intersect(c(".imp", ".row"), names(table))])
    rows <- do.call(order, keys)
    if (is.unsorted(rows)) table <- table[rows, , drop = FALSE]
    return(`rownames<-`(table, NULL))
  }
  newdata <- with_one_assay(newdata, models[[1]]$specification$assay)
  parts <- tables_for(models, newdata, group)
  added <- do.call(rbind, Map(function(model, part) new_row_columns(model, part$table, id, time),
                              unname(models[names(parts) %||% 1]), parts))
  if (!is.null(names(parts))) {
    added <- added[order(unlist(lapply(parts, `[[`, "rows"))), , drop = FALSE]
  }
  table <- samples_in_rows(newdata)
  with_columns(as.data.frame(if (is.data.frame(table)) table else as.matrix(table)), added)
}

#' @export
augment.paralingam_groups <- augment.paralingam

with_columns <- function(table, added) {
  table[colnames(added)] <- interruptible_list(ncol(added), function(k) unname(added[, k]))
  table
}

prefixed <- function(values, prefix) {
  `colnames<-`(values, paste0(prefix, colnames(values), recycle0 = TRUE))
}

augmented_own_rows <- function(model, groups) {
  data <- data_of(model)
  parts <- lapply(tables_of(data), own_row_columns, model)
  added <- interruptible_list(2, function(kind) do.call(rbind, lapply(parts, `[[`, kind)))
  count <- nrow(added[[1]])
  keys <- list(.row = if (has_positions(model)) row_positions(data),
               .group = if (!is.null(groups)) factor(rep(model$group, count), groups),
               .imp = data$imputation,
               .subject = if ("id" %in% names(time_columns(model))) data$subject)
  keys <- Filter(Negate(is.null), keys)
  Reduce(with_columns, added, new_frame(c(keys, stored_table(model)), count))
}

own_row_columns <- function(data, model) {
  nodes <- model$nodes
  windows <- windows_of(nodes, data)
  observed <- observed_of(nodes, data, windows)
  by_row <- function(make, prefix) {
    rows <- timing(nodes)$by_row(make(model, observed), windows, data, nodes, variable_nodes(nodes))
    allow_interrupt()
    prefixed(`colnames<-`(rows, column_names(model)), prefix)
  }
  list(by_row(own_predictions, ".fitted_"), by_row(own_residuals, ".resid_"))
}

new_row_columns <- function(model, newdata, id, time) {
  names <- column_names(model)
  fitted <- new_predictions(model, newdata, seq_along(names), id, time)
  table <- samples_in_rows(newdata)
  given <- if (is.data.frame(table)) names(flat_columns(table)) else colnames(table)
  present <- intersect(which(names %in% (given %||% paste0("V", seq_len(NCOL(table))))),
                       measured_nodes(model))
  values <- parent_dataset(names, table, present, model$levels)$values
  found <- outcome_found_in(newdata, model)
  if (!is.null(found)) values[, found] <- new_outcome(model, newdata)
  check_possible(model, values)
  residuals <- `colnames<-`(values - fitted, names)
  # The number of the likeliest level cannot be subtracted.
  for (node in intersect(present, which(has_traits(model$nodes, "signal_by_level")))) {
    data <- new_dataset_for(model, newdata, present, id, time)
    residuals[, node] <- residuals_of(equations_of(model, node), observed_of(model$nodes, data))
  }
  if (took_targets(model)) {
    rows <- with_new_targets(new_dataset(values, names), model, newdata)
    residuals <- without_perturbed(residuals, rows)
  }
  residuals <- residuals[, c(present, found), drop = FALSE]
  cbind(prefixed(fitted, ".fitted_"), prefixed(residuals, ".resid_"))
}
