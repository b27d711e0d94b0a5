#' Fitted values, residuals and predictions
#'
#' Each variable is predicted from the observed values of its parents and the covariates. To follow
#' a change through the graph, use [total_effects()] or [simulate()][simulate.paralingam].
#'
#' As in [lm()], a level of a covariate that the fit did not see is refused. A combination of
#' covariates for which it has no effect gives `NA`, with a warning. With `subject_effects`, a
#' subject of the fit gets its own levels, and a new one the average. With imputations, fitted
#' values and residuals are means over the completed tables.
#'
#' @param object A fit from [paralingam()] or one of its variants. With groups, `fitted()` and
#'   `residuals()` return one matrix for each, and `predict()` needs one group's fit.
#' @param newdata A table with the covariates and the parents of `variables`, matched by name. Other
#'   columns are ignored, and a missing value gives `NA` only where it is needed. For a time series,
#'   that includes rows whose past is not in `newdata`.
#' @param variables The names of the variables to predict. By default, all.
#' @param ... Must be empty.
#' @param id,time As in [var_lingam()], or the subject and visit of [longitudinal_lingam()]. By
#'   default, the columns of `newdata` that are named as in the fit. If a series had them and
#'   `newdata` does not, a warning says that its rows are taken for consecutive times.
#' @return A matrix with a column for each variable, and the row names of the data. A logistic
#'   equation gives the expected value, which for a variable of 0 and 1 is the probability of 1. A
#'   Cox equation gives the risk relative to the reference of `survival::coxph()`, and martingale
#'   residuals.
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
  check_not_dropped(variables, model, "variables")
  chosen <- locate(variables, column_names(model), "variables")
  check_new_roles(model, newdata, id, time)
  if (is.null(newdata)) {
    return(fitted(object)[, chosen, drop = FALSE])
  }
  new_predictions(model, newdata, chosen, id, time)
}

check_new_roles <- function(model, newdata, id, time, group = NULL) {
  is_series <- has_past(model$nodes) || has_visits(model$nodes)
  if (!is.null(id %||% time) && (is.null(newdata) || !is_series)) {
    fail("argument", "`id` and `time` are for the `newdata` of a time series.")
  }
  if (!is.null(group) && is.null(newdata)) fail("argument", "`group` is for `newdata`.")
}

new_windows <- function(nodes, data) {
  if (has_visits(nodes)) visit_windows(data) else all_windows(data, greatest_lag(nodes))
}

new_predictions <- function(model, newdata, chosen, id, time) {
  nodes <- model$nodes
  edges <- edges_of(model)
  columns <- match(base_names(nodes), column_names(model))
  data <- new_dataset_for(model, newdata, columns[edges$from[columns[edges$to] %in% chosen]], id,
                          time)
  windows <- new_windows(nodes, data)
  observed <- observed_of(nodes, data, windows)
  targets <- locate_nodes(column_names(model)[chosen], model, "variables")
  predictions <- within_span(predictions_of(model, observed, targets), model, observed, targets)
  if (has_visits(nodes)) predictions <- by_table_row(predictions, windows, nodes$visit[targets])
  if (!is.null(model$subjects)) predictions <- predictions + known_levels(model, data)[, chosen]
  structure(predictions, dimnames = list(data$row_names, column_names(model)[chosen]))
}

column_names <- function(model) unique(base_names(model$nodes)[variable_nodes(model$nodes)])

new_dataset_for <- function(model, newdata, needed, id, time) {
  table <- samples_in_rows(newdata)
  check_tabular(table, "newdata")
  data <- parent_dataset(column_names(model), table, needed, model$levels)
  if (!is.null(model$covariates)) data$covariates <- new_covariates(model$covariates, newdata)
  if (has_past(model$nodes)) data <- c(data, new_times(model, table, id, time))
  if (has_visits(model$nodes)) data <- c(data, new_visits(model, table, id, time))
  data
}

# As in `lm()`, an aliased term was left out. That is harmless only in rows where it is aliased too.
within_span <- function(predictions, model, observed, targets) {
  if (is.null(model$covariates)) {
    return(predictions)
  }
  is_beyond <- is_beyond_spans(model, observed$covariates)
  is_beyond <- is_beyond[, span_numbers(model$nodes)[targets], drop = FALSE]
  is_beyond <- is_beyond & !is.na(predictions)
  if (any(is_beyond)) {
    caution("beyond_covariates",
            paste("Some predictions are NA, because the fit saw no such combination of covariates",
                  "and has no effect for it."),
            "`covariate_effects()` shows the aliased terms as NA.")
  }
  replace(predictions, is_beyond, NA)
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
  take_times(newdata, roles$id, roles$time, model$step %||% 1)[c("subject", "time", "ids")]
}

# A data set with all the model's columns, of which only `needed` are filled in.
parent_dataset <- function(variables, newdata, needed, levels) {
  if (!is.data.frame(newdata)) newdata <- as.matrix(newdata)
  given <- colnames(newdata) %||% paste0("V", seq_len(ncol(newdata)))
  colnames(newdata) <- given
  needed <- variables[sort(unique(needed))]
  values <- matrix(NA_real_, nrow(newdata), length(variables))
  allow_interrupt()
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
  allow_interrupt()
  data <- with_numbers_coded(data, levels)
  lacking <- setdiff(needed, data$variables)
  if (length(lacking) > 0) {
    fail("missing_column", paste0("`newdata` lacks ", name_list(lacking), "."),
         "It needs every parent of the variables to predict, which `variables` can narrow.",
         columns = lacking)
  }
  values[, match(needed, variables)] <- data$values[, match(needed, data$variables)]
  allow_interrupt()
  new_dataset(values, variables, data$row_names)
}

# `make(model, observed)` has a column for each variable's node. Over imputations, it is averaged.
labelled_rows <- function(model, make) {
  tables <- tables_of(data_of(model))
  data <- tables[[1]]
  nodes <- model$nodes
  values <- Reduce(`+`, lapply(tables, function(table) make(model, observed_of(nodes, table))))
  values <- values / length(tables)
  names <- data$row_names
  if (has_past(nodes)) names <- row_labels(data)[windows_of(nodes, data)[, 1]]
  if (has_visits(nodes)) {
    values <- by_table_row(values, visit_windows(data), nodes$visit)[order(row_positions(data)), ,
                                                                     drop = FALSE]
    names <- row_labels(data)[order(row_positions(data))]
  }
  structure(values, dimnames = list(names, column_names(model)))
}

#' @rdname predict.paralingam
#' @export
fitted.paralingam <- function(object, ...) {
  check_no_dots()
  labelled_rows(model_of(object), function(model, observed) {
    predictions_of(model, observed) + row_levels(model, observed)
  })
}

#' @rdname predict.paralingam
#' @export
residuals.paralingam <- function(object, ...) {
  check_no_dots()
  labelled_rows(model_of(object), function(model, observed) {
    residuals_of(model, observed) - row_levels(model, observed)
  })
}

#' @export
fitted.paralingam_groups <- function(object, ...) lapply(unclass(object), fitted, ...)

#' @export
residuals.paralingam_groups <- function(object, ...) lapply(unclass(object), residuals, ...)
