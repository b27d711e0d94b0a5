#' Fitted values, residuals and predictions
#'
#' Each variable is predicted from the observed values of its parents. To follow a change through
#' the graph, use [total_effects()] or [simulate()][simulate.paralingam].
#'
#' @param object A fit from [paralingam()] or one of its variants. With groups, `fitted()` and
#'   `residuals()` return one matrix for each, and `predict()` needs one group's fit.
#' @param newdata A table with the parents of `variables`, matched by name. Other columns are
#'   ignored, and a missing value gives `NA` only where it is needed. For a time series, the rows
#'   are consecutive times of one subject, and the first have no past to predict from.
#' @param variables The names of the variables to predict. By default, all.
#' @param ... Must be empty.
#' @return A matrix with a column for each variable, and the row names of the data.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(1000, 4)$data
#' fit <- paralingam(X[1:900, ])
#' head(residuals(fit))
#' head(predict(fit, X[901:1000, ]))
#' @export
predict.paralingam <- function(object, newdata = NULL, variables = NULL, ...) {
  check_no_dots()
  model <- model_of(object)
  targets <- locate(variables, model$variables, "variables")
  if (is.null(newdata)) {
    return(fitted(object)[, targets, drop = FALSE])
  }
  edges <- edges_of(model)
  table <- parent_table(model, newdata, variable_of(model, edges$from[edges$to %in% targets]))
  steps <- outer(seq_len(nrow(table$values)), 0:model$lags, `-`)
  design <- lagged_design(table$values, replace(steps, steps < 1, NA))
  structure(predicted(model, design, targets),
            dimnames = list(table$row_names, model$variables[targets]))
}

#' @export
predict.paralingam_groups <- predict.paralingam

# A table with all the model's columns, of which only `needed` are filled in.
parent_table <- function(model, newdata, needed) {
  check_tabular(newdata, "newdata")
  if (!is.data.frame(newdata)) newdata <- as.matrix(newdata)
  given <- colnames(newdata) %||% paste0("V", seq_len(ncol(newdata)))
  colnames(newdata) <- given
  needed <- model$variables[sort(unique(needed))]
  values <- matrix(NA_real_, nrow(newdata), length(model$variables))
  if (length(needed) == 0) {
    return(new_table(values, model$variables, rownames(newdata)))
  }
  # A matrix column "m" supplies "m.1", "m.2" and so on.
  is_wanted <- vapply(given, function(name) {
    name %in% needed || is.data.frame(newdata) && NCOL(newdata[[name]]) > 1
  }, logical(1))
  if (is.data.frame(newdata)) newdata <- as.data.frame(newdata)
  checked_names(given[is_wanted], sum(is_wanted))
  table <- if (any(is_wanted)) as_table(newdata[, is_wanted, drop = FALSE], "newdata")
  lacking <- setdiff(needed, table$variables)
  if (length(lacking) > 0) {
    fail("missing_column", paste0("`newdata` lacks ", name_list(lacking), "."),
         "It needs every parent of the variables to predict, which `variables` can narrow.")
  }
  values[, match(needed, model$variables)] <- table$values[, match(needed, table$variables)]
  new_table(values, model$variables, table$row_names)
}

predicted <- function(model, design, targets = seq_along(model$variables)) {
  edges <- edges_of(model)
  into <- edges_into(edges$to, length(model$variables))
  values <- vapply(targets, function(target) {
    own <- into[[target]]
    drop(design[, edges$from[own], drop = FALSE] %*% edges$estimate[own]) + model$intercept[target]
  }, numeric(nrow(design)))
  matrix(values, nrow(design))
}

residuals_of <- function(model) {
  design <- design_of(model)
  labelled_rows(model, design[, seq_along(model$variables)] - predicted(model, design))
}

labelled_rows <- function(model, values) {
  names <- model$row_names
  if (model$lags > 0) {
    names <- (names %||% seq_along(model$previous))[time_windows(model$previous, model$lags)[, 1]]
  }
  structure(values, dimnames = list(names, model$variables))
}

#' @rdname predict.paralingam
#' @export
fitted.paralingam <- function(object, ...) {
  check_no_dots()
  model <- model_of(object)
  labelled_rows(model, predicted(model, design_of(model)))
}

#' @rdname predict.paralingam
#' @export
residuals.paralingam <- function(object, ...) {
  check_no_dots()
  residuals_of(model_of(object))
}

#' @export
fitted.paralingam_groups <- function(object, ...) lapply(unclass(object), fitted, ...)

#' @export
residuals.paralingam_groups <- function(object, ...) lapply(unclass(object), residuals, ...)
