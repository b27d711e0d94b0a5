#' Fitted values, residuals and predictions
#'
#' Each variable is predicted from the observed values of its parents. To follow a change through
#' the graph, use [total_effects()] or [simulate()][simulate.paralingam].
#'
#' @param object A fit from [paralingam()] or one of its variants. With groups, `fitted()` and
#'   `residuals()` return one matrix for each, and `predict()` needs one group's fit.
#' @param newdata A table with the parents of `variables`, matched by name. Other columns are
#'   ignored, and a missing value gives `NA` only where it is needed. For a time series, that
#'   includes rows whose past is not in `newdata`.
#' @param variables The names of the variables to predict. By default, all.
#' @param ... Must be empty.
#' @param id,time For a time series, as in [var_lingam()]. By default, the columns of `newdata` that
#'   are named as in the fit. If the fit had them and `newdata` does not, a warning says that its
#'   rows are taken for consecutive times.
#' @return A matrix with a column for each variable, and the row names of the data. A logistic
#'   equation gives the expected value, which for a variable of 0 and 1 is the probability of 1.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(1000, 4)$data
#' fit <- paralingam(X[1:900, ])
#' head(residuals(fit))
#' head(predict(fit, X[901:1000, ]))
#' @export
predict.paralingam <- function(object, newdata = NULL, variables = NULL, ..., id = NULL,
                               time = NULL) {
  check_no_dots()
  model <- model_of(object)
  nodes <- model$nodes
  targets <- locate(variables, variables_of(model), "variables")
  if (!is.null(id %||% time) && (is.null(newdata) || !has_past(nodes))) {
    fail("argument", "`id` and `time` are for the `newdata` of a time series.")
  }
  if (is.null(newdata)) {
    return(fitted(object)[, targets, drop = FALSE])
  }
  edges <- edges_of(model)
  newdata <- samples_in_rows(newdata)
  check_tabular(newdata, "newdata")
  needed <- nodes$column[edges$from[edges$to %in% targets]]
  data <- parent_dataset(variables_of(model), newdata, needed, model$levels)
  if (has_past(nodes)) data[c("subject", "time")] <- new_times(model, newdata, id, time)
  design <- design_of(nodes, data, all_windows(data, greatest_lag(nodes)))
  structure(predictions_of(model, design, targets),
            dimnames = list(data$row_names, nodes$name[targets]))
}

#' @export
predict.paralingam_groups <- predict.paralingam

new_times <- function(model, newdata, id, time) {
  roles <- list(id = id, time = time)
  for (role in names(model$sources)) {
    source <- model$sources[[role]]
    if (is.null(roles[[role]]) && source %in% colnames(newdata)) roles[[role]] <- source
  }
  lacking <- Filter(function(role) is.null(roles[[role]]), names(model$sources))
  if (length(lacking) > 0) {
    caution("assumed_series",
            paste0("The fit had ", listed(backticked(lacking)), ", and `newdata` does not, so its ",
                   "rows are taken for ",
                   paste(c(time = "consecutive times", id = "one subject's")[rev(lacking)],
                         collapse = ", and "), "."),
            "Give `newdata` the fit's columns, or pass `id` and `time` to `predict()`.")
  }
  take_times(newdata, roles$id, roles$time)[c("subject", "time")]
}

# A data set with all the model's columns, of which only `needed` are filled in.
parent_dataset <- function(variables, newdata, needed, levels) {
  if (!is.data.frame(newdata)) newdata <- as.matrix(newdata)
  given <- colnames(newdata) %||% paste0("V", seq_len(ncol(newdata)))
  colnames(newdata) <- given
  needed <- variables[sort(unique(needed))]
  values <- matrix(NA_real_, nrow(newdata), length(variables))
  if (length(needed) == 0) {
    return(new_dataset(values, variables, rownames(newdata)))
  }
  # A matrix column "m" supplies "m.1", "m.2" and so on.
  is_wanted <- given %in% needed
  if (is.data.frame(newdata)) is_wanted <- is_wanted | vapply(newdata, NCOL, integer(1)) > 1
  if (is.data.frame(newdata)) newdata <- as.data.frame(newdata)
  checked_names(given[is_wanted], sum(is_wanted))
  data <- if (any(is_wanted)) {
    as_dataset(newdata[, is_wanted, drop = FALSE], "newdata", function(column, name) levels[[name]])
  }
  data <- with_numbers_coded(data, levels)
  lacking <- setdiff(needed, data$variables)
  if (length(lacking) > 0) {
    fail("missing_column", paste0("`newdata` lacks ", name_list(lacking), "."),
         "It needs every parent of the variables to predict, which `variables` can narrow.",
         columns = lacking)
  }
  values[, match(needed, variables)] <- data$values[, match(needed, data$variables)]
  new_dataset(values, variables, data$row_names)
}

labelled_rows <- function(model, values) {
  data <- data_of(model)
  names <- data$row_names
  if (has_past(model$nodes)) {
    names <- row_labels(data)[time_windows(data, greatest_lag(model$nodes))[, 1]]
  }
  structure(values, dimnames = list(names, data$variables))
}

#' @rdname predict.paralingam
#' @export
fitted.paralingam <- function(object, ...) {
  check_no_dots()
  model <- model_of(object)
  labelled_rows(model, predictions_of(model, design_of(model$nodes, data_of(model))))
}

#' @rdname predict.paralingam
#' @export
residuals.paralingam <- function(object, ...) {
  check_no_dots()
  model <- model_of(object)
  labelled_rows(model, residuals_of(model))
}

#' @export
fitted.paralingam_groups <- function(object, ...) lapply(unclass(object), fitted, ...)

#' @export
residuals.paralingam_groups <- function(object, ...) lapply(unclass(object), residuals, ...)
