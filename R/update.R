#' Fit again with other options
#'
#' Calls the fit's estimator with its options, except for those that you change. It reads the rows
#' and the options from the fit itself, so it works inside functions and on a fit from a file,
#' whatever has since happened to the table.
#'
#' Without `X`, a covariate that you drop is left out, and does not become a variable. `X` is needed
#' if the fit did not keep its rows, to change `group`, `id`, `time`, `visit` or an `outcome`, to
#' add `subject_effects`, to drop a covariate after rows were omitted, and to lower the `tolerance`
#' after columns were dropped.
#'
#' @param object A fit from [paralingam()] or one of its variants, with all its groups.
#' @param X Another table. By default, the rows that the fit kept.
#' @param ... Arguments of the estimator, by name. In `covariates`, a dot stands for the fit's, as
#'   in `~ . + age`.
#' @return A new fit.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(600, 5)$data
#' fit <- paralingam(X, penalty = 2)
#' update(fit, prior = prior_knowledge(exogenous = "V1"))
#' update(fit, X[1:300, ])
#' @export
update.paralingam <- function(object, X = NULL, ...) {
  models <- models_of(object)
  model <- models[[1]]
  changes <- list(...)
  if (!rlang::is_dictionaryish(changes)) fail("argument", "Give each option once, and by name.")
  if (!identical(names(models), model$groups)) {
    fail("one_group", "The groups share their order, so they are fitted together.",
         "Pass the whole result of `multigroup_lingam()`.")
  }
  arguments <- arguments_of(model)
  if (rlang::is_formula(changes[["covariates"]])) {
    changes$covariates <- with_dot_filled(changes$covariates, arguments$covariates)
  }
  arguments[names(changes)] <- changes
  if (is.null(X)) {
    check_rows_suffice(model, changes)
    stored <- stored_arguments(models, arguments, names(changes))
    arguments[names(stored)] <- stored
    X <- table_to_refit(models, checked_formula(arguments$covariates, "covariates"))
    check_rows_line_up(X, changes)
  } else {
    check_roles_known(model, X, names(changes))
  }
  do.call(function(...) find_estimator(model$method)$entry(X, ...), arguments, quote = TRUE)
}

#' @export
update.paralingam_groups <- update.paralingam

# What the user asked for, where the settings and the prior that were used no longer show it.
request_of <- function(data, options, prior) {
  request <- as.list(data$request)
  if (!is.null(data$imputation)) {
    request[c("penalty", "observed")] <- list(options$penalty, observed_share(data))
  }
  if (!is.null(data$time) && is.null(options[["lags"]])) request$lags <- "bic"
  if (!identical(prior, options[["prior"]])) request$prior <- options[["prior"]]
  if (length(request) > 0) request
}

arguments_of <- function(model) {
  request <- model$request
  if (!is.null(model$imputations) && is.null(request$penalty)) fail_saved_without("its `penalty`")
  known <- c(request[intersect(c("group", "penalty", "lags", "prior"), names(request))],
             model$settings, model["prior"], as.list(model$sources),
             list(visit = unname(model$sources["time"]), subject_effects = !is.null(model$subjects),
                  covariates = formula_of(model$covariates$terms, model$covariates$bindings),
                  outcome = formula_of(request$outcome$terms, request$outcome$bindings)))
  accepted <- names(formals(find_estimator(model$method)$entry))
  known[!duplicated(names(known)) & names(known) %in% accepted]
}

formula_of <- function(terms, bindings) {
  if (!is.null(terms)) rlang::new_formula(NULL, terms[[2]], environment_of(bindings))
}

with_dot_filled <- function(formula, old) {
  if (!"." %in% all.vars(formula)) {
    return(formula)
  }
  filled <- stats::update.formula(old %||% ~ 1, formula)
  environment(filled) <- list2env(if (is.null(old)) list() else as.list(environment(old)),
                                  parent = environment(formula))
  filled
}

fail_saved_without <- function(what) {
  fail("saved_without", paste0("This fit was saved without ", what, "."),
       "Fit it again from the table.")
}

table_advice <- "Pass the table too, as in `update(fit, X, ...)`."

check_rows_suffice <- function(model, changes) {
  if (is.null(model$data)) {
    fail("no_data", "This needs the rows, and the fit did not keep them.", table_advice)
  }
  is_dropping <- "covariates" %in% names(changes) &&
    !all(model$covariates$sources %in% all.vars(checked_formula(changes$covariates, "covariates")))
  fixed <- c("group", "id", "time", "visit", if (!is.null(model$outcome)) "outcome",
             if (isTRUE(changes$subject_effects) && is.null(model$subjects)) "subject_effects",
             if (is_dropping && model$omitted > 0) "covariates",
             if (!is.null(model$dropped) && is_lowering_tolerance(model, changes)) "tolerance")
  fixed <- intersect(names(changes), fixed)
  if (length(fixed) > 0) {
    fail("no_table", paste0("The rows that the fit kept are not enough to change ",
                            listed(backticked(fixed)), "."), table_advice)
  }
}

is_lowering_tolerance <- function(model, changes) {
  is_number(changes$tolerance) && changes$tolerance < (model$settings$tolerance %||% 0)
}

# A formula may read a vector from outside the table, whose rows the fit has sorted or thinned.
check_rows_line_up <- function(table, changes) {
  origin <- attr(table, "paralingam_origin")
  rows <- origin$table$table_rows
  if (!is.na(rows) && nrow(table) == rows && !is.unsorted(origin$rows$position)) {
    return(invisible())
  }
  formulas <- Filter(rlang::is_formula, changes)
  outside <- unlist(lapply(formulas, function(formula) {
    lapply(unique(c(nrow(table), stats::na.omit(rows))), function(count) {
      setdiff(names(sources_of(formula, list(), count)), names(table))
    })
  }), use.names = FALSE)
  if (length(outside) > 0) {
    fail("no_table", paste0("The rows that the fit kept cannot be lined up with ",
                            name_list(unique(outside)), "."), table_advice)
  }
}

# A role that came as values, and not as a column's name, does not carry over to another table.
check_roles_known <- function(model, X, changed) {
  arguments <- arguments_of(model)
  unknown <- names(Filter(anyNA, arguments[names(arguments) %in% c("id", "time", "visit")]))
  is_one_table <- !is.list(X) || is.data.frame(X) || is_imputed(X)
  if (!is.null(model$groups) && is.null(arguments$group) && is_one_table) unknown <- "group"
  if (!is.null(model$outcome) && is.null(arguments$outcome)) unknown <- c(unknown, "outcome")
  unknown <- setdiff(unknown, changed)
  if (length(unknown) > 0) {
    fail("argument", paste0("The fit does not say where in `X` to find ",
                            listed(backticked(unknown)), "."),
         paste0("Pass ", ngettext(length(unknown), "it", "them"), " to `update()` too."))
  }
}

stored_arguments <- function(models, arguments, changed) {
  model <- models[[1]]
  data <- model$data
  stored <- list()
  if (!is.null(model$groups)) {
    sizes <- vapply(models, function(model) nrow(model$data$values), integer(1))
    stored$group <- factor(rep(model$groups, sizes), model$groups)
  }
  if (!is.null(data$time)) {
    stored$id <- data$ids[data$subject] %||% data$subject
    stored[[if (has_visits(model$nodes)) "visit" else "time"]] <- stored_times(data)
  }
  stored$outcome <- if (!is.null(model$outcome)) outcome_name(model)
  # The terms have a spline's knots, which omitted rows helped to place.
  if (!is.null(model$covariates) && !"covariates" %in% changed) {
    stored$covariates <- `environment<-`(model$covariates$terms, environment(arguments$covariates))
  }
  stored
}

table_to_refit <- function(models, covariates) {
  model <- models[[1]]
  table <- stacked_tables(lapply(models, stored_table))
  is_used <- names(table) %in% c(column_names(model), all.vars(covariates))
  `attr<-`(table[is_used], "paralingam_origin", origin_of(models))
}
