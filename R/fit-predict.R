#' Fitted values, residuals and predictions
#'
#' Each variable is predicted from the observed values of its parents and the covariates. To follow
#' a change through the graph, use [intervention_effects()] or [total_effects()].
#'
#' As in [lm()], a level of a covariate that the fit did not see is refused. A combination of
#' covariates for which it has no effect gives `NA`, with a warning. With `subject_effects`, a
#' subject of the fit gets its own levels, and a new one the average. With imputations, fitted
#' values and residuals are means over the completed tables.
#'
#' With `targets`, a variable has no residual in the rows that perturbed it, and its fitted value is
#' what its equation would have given. New rows get the shifts of their conditions if `newdata` has
#' the column that the fit's `targets` were in, and otherwise count as controls.
#'
#' After [additive_lingam()], predictions are means in the table's own units, whatever the scale.
#' Outside the fitted range each term goes on as a line, with a warning where a parent is more than
#' that range beyond it, or half of it for a curve.
#'
#' # Risks
#' A risk is the probability of the event by a time, as `survival::survfit()` gives it for the same
#' Cox model, with Efron's rule for ties and the baseline hazard of the row's stratum. With
#' competing causes it is the cumulative incidence, so it needs the parents of every cause. At tied
#' times each cause has the hazard of its own Cox model, from which a multi-state `coxph()` can
#' differ. Past the end of the follow-up a risk stays level, with a warning. With imputations, the
#' baseline hazard is the mean over the completed tables.
#'
#' The fit must have kept its rows. If a subject has several start-stop rows, give `newdata`, whose
#' values are taken to hold throughout.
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
#' @param type `"probability"` gives a column for each level of each variable of categories, with
#'   names such as `stage.II`. `"risk"` gives one for each cause of a survival outcome and each of
#'   `times`, with names such as `death.365`.
#' @param times For `type = "risk"`, numbers in the units of the outcome's time.
#' @return A matrix with a column for each variable, and the row names of the data. A logistic
#'   equation gives the expected value, which for a variable of 0 and 1 is the probability of 1. A
#'   Cox equation gives the risk relative to the reference of `survival::coxph()`, which with strata
#'   is its `reference = "sample"`, and martingale residuals.
#'
#'   An ordered factor gets the expected number of its level. An unordered one gets the
#'   number of its likeliest level, and as its residual the probability of all but its own.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(1000, 4)$data
#' fit <- paralingam(X[1:900, ])
#' head(residuals(fit))
#' head(predict(fit, X[901:1000, ]))
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' X <- survival::pbc[c("time", "status", "age", "bili", "albumin")]
#' fit <- paralingam(X, covariates = ~ age, outcome = ~ survival::Surv(time, status == 2))
#' predict(fit, X[1:3, ], type = "risk", times = c(365, 1826))
#' @export
predict.paralingam <- function(object, newdata = NULL, variables = NULL, ..., id = NULL,
                               time = NULL, type = c("response", "probability", "risk"),
                               times = NULL) {
  check_no_dots()
  type <- match_option(type, "type", c("response", "probability", "risk"))
  model <- model_of(object)
  check_not_dropped(variables, model, "variables")
  chosen <- locate(variables, column_names(model), "variables")
  if (type == "risk" && !is.null(time)) {
    fail("argument", "`time` is for the `newdata` of a time series.", "Did you mean `times`?")
  }
  check_new_roles(model, newdata, id, time)
  if (type == "risk") {
    return(predicted_risks(model, newdata, if (!is.null(variables)) chosen, times))
  }
  if (!is.null(times)) fail("argument", "`times` is for `type = \"risk\"`.")
  if (type == "probability") {
    return(predicted_levels(model, newdata, if (!is.null(variables)) chosen))
  }
  if (is.null(newdata)) {
    return(fitted(object)[, chosen, drop = FALSE])
  }
  new_predictions(model, with_one_assay(newdata, model$specification$assay), chosen, id, time)
}

check_new_roles <- function(model, newdata, id, time, group = NULL) {
  if (!is.null(id %||% time) && (is.null(newdata) || !has_times(model$nodes))) {
    fail("argument", "`id` and `time` are for the `newdata` of a time series.")
  }
  if (!is.null(group) && is.null(newdata)) fail("argument", "`group` is for `newdata`.")
}

new_predictions <- function(model, newdata, chosen, id, time) {
  nodes <- model$nodes
  edges <- edges_of(model)
  columns <- match(base_names(nodes), column_names(model))
  data <- new_dataset_for(model, newdata, columns[edges$from[columns[edges$to] %in% chosen]], id,
                          time)
  windows <- timing(nodes)$new_windows(data, nodes)
  observed <- observed_of(nodes, data, windows)
  targets <- locate_nodes(column_names(model)[chosen], model, "variables")
  warn_of_far_values(model, observed$design, targets)
  predictions <- predictions_of(equations_of(model, targets), observed)
  predictions <- predictable_only(predictions, model, observed, targets)
  predictions <- timing(nodes)$by_row(predictions, windows, data, nodes, targets)
  if (!is.null(model$subjects)) {
    predictions <- predictions + known_subject_effects(model, data)[, chosen]
  }
  structure(predictions, dimnames = list(data$row_names, column_names(model)[chosen]))
}

# The matrix `make(observed)`, which reads the equations of the `targets`, in a model without times.
# Over imputations, the fitted rows' are averaged.
predicted_rows <- function(model, newdata, targets, make) {
  edges <- edges_of(model)
  tables <- if (is.null(newdata)) tables_of(data_of(model)) else
    list(new_dataset_for(model, with_one_assay(newdata, model$specification$assay),
                         edges$from[edges$to %in% targets], NULL, NULL))
  columns <- lapply(tables, function(data) {
    observed <- observed_of(model$nodes, data)
    if (!is.null(newdata)) warn_of_far_values(model, observed$design, targets)
    is_known <- !is.na(predictable_only(matrix(0, nrow(data$values)), model, observed, 1))
    make(observed) * ifelse(c(is_known), 1, NA)
  })
  `rownames<-`(Reduce(`+`, columns) / length(columns), tables[[1]]$row_names)
}

# `targets` are NULL for all that have levels.
predicted_levels <- function(model, newdata, targets) {
  has_levels <- which(has_field(model$nodes, "probabilities"))
  check_predicted_type("probability", "variables of categories", model, targets, has_levels)
  equations <- equations_of(model, targets %||% has_levels)
  predicted_rows(model, newdata, targets %||% has_levels, function(observed) {
    do.call(cbind, lapply(equations, function(equation) {
      signal <- signal_of(equation, observed$design, observed$covariates)
      `colnames<-`(kind_of(equation)$probabilities(equation, signal),
                   paste0(equation$name, ".", level_labels(model, equation$node)))
    }))
  })
}

# Only the nodes `having`, which are the `subject`, have that `type`.
check_predicted_type <- function(type, subject, model, targets, having) {
  lacking <- model$nodes$name[setdiff(targets, having)]
  if (length(lacking) > 0 || length(having) == 0) {
    fail("argument",
         paste0("`type = ", quoted(type), "` is for ", subject, ", ",
                if (length(lacking) > 0) paste0("not for ", name_list(lacking), ".") else
                  "and the fit has none."), columns = lacking)
  }
}

# As in `lm()`, an aliased term was left out. That is harmless only in rows where it is aliased too.
predictable_only <- function(predictions, model, observed, targets) {
  if (is.null(model$covariates)) {
    return(predictions)
  }
  is_beyond <- is_unpredictable(model, observed$covariates)
  is_beyond <- is_beyond[, period_numbers(model$nodes)[targets], drop = FALSE]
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

# `make(model, observed)` has a column for each variable's node. Over imputations, it is averaged.
labelled_rows <- function(model, make) {
  tables <- tables_of(data_of(model))
  nodes <- model$nodes
  values <- Reduce(`+`, lapply(tables, function(table) make(model, observed_of(nodes, table))))
  values <- timing(nodes)$labelled(values / length(tables), tables[[1]], nodes)
  `colnames<-`(values, column_names(model))
}

own_predictions <- function(model, observed) {
  predictions_of(equations_of(model), observed) + subject_effects_of(model, observed)
}

own_residuals <- function(model, observed) {
  residuals <- residuals_of(equations_of(model), observed) - subject_effects_of(model, observed)
  without_perturbed(residuals, model$data)
}

#' @rdname predict.paralingam
#' @export
fitted.paralingam <- function(object, ...) {
  check_no_dots()
  labelled_rows(model_of(object), own_predictions)
}

#' @rdname predict.paralingam
#' @export
residuals.paralingam <- function(object, ...) {
  check_no_dots()
  labelled_rows(model_of(object), own_residuals)
}

#' @export
fitted.paralingam_groups <- function(object, ...) lapply(unclass(object), fitted, ...)

#' @export
residuals.paralingam_groups <- function(object, ...) lapply(unclass(object), residuals, ...)
