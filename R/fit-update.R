#' Fit again with other options
#'
#' Calls the fit's estimator with its options, except for those that you change. It reads the rows
#' and the options from the fit itself, so it works inside functions and on a fit from a file,
#' whatever has since happened to the table, or to the option `contrasts`.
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
  if (is.null(X)) {
    stored <- stored_arguments(models, changes)
    arguments[c(names(changes), names(stored))] <- c(changes, stored)
    X <- table_to_refit(models, checked_formula(arguments$covariates, "covariates"), names(stored))
    check_rows_line_up(X, changes)
  } else {
    if (!is.null(model$outcome) && is.list(outcome_formula_for(model, X))) {
      arguments$outcome <- formula_of(outcome_formula_for(model, X))
    }
    arguments <- arguments_for_table(arguments, X, changes)
  }
  withr::local_options(contrasts = model$covariates$default_contrasts %||% getOption("contrasts"))
  do.call(function(...) find_estimator(model$method)$entry(X, ...), arguments, quote = TRUE)
}

#' @export
update.paralingam_groups <- update.paralingam

with_dot_filled <- function(formula, old) {
  if (!"." %in% all.vars(formula)) {
    return(formula)
  }
  filled <- stats::update.formula(old %||% ~ 1, formula)
  environment(filled) <- list2env(if (is.null(old)) list() else as.list(environment(old)),
                                  parent = environment(formula))
  filled
}

table_advice <- "Pass the table too, as in `update(fit, X, ...)`."

# What the roles pass beside the rows that the fit kept.
stored_arguments <- function(models, changes) {
  model <- models[[1]]
  if (is.null(model$data)) {
    fail("no_data", "This needs the rows, and the fit did not keep them.", table_advice)
  }
  stored <- from_roles(roles_of(model), "arguments", models, names(changes))
  is_dropping <- "covariates" %in% names(changes) &&
    !all(model$covariates$sources %in% all.vars(checked_formula(changes$covariates, "covariates")))
  fixed <- c(names(stored),
             if (isTRUE(changes$subject_effects) && is.null(model$subjects)) "subject_effects",
             if (is_dropping && model$omitted > 0) "covariates",
             if (!is.null(model$dropped) && is_lowering_tolerance(model, changes)) "tolerance")
  fixed <- intersect(names(changes), fixed)
  if (length(fixed) > 0) {
    fail("no_table", paste0("The rows that the fit kept are not enough to change ",
                            listed(backticked(fixed)), "."), table_advice)
  }
  stored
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
arguments_for_table <- function(arguments, X, changes) {
  # Tables in a list need no `group`, and one table does.
  if ("group" %in% names(arguments) && !rlang::is_string(arguments$group)) {
    arguments["group"] <- list(if (!is_table_list(X)) NA)
  }
  is_unknown <- vapply(arguments, function(value) is.atomic(value) && anyNA(value), logical(1))
  unknown <- setdiff(names(arguments)[is_unknown], names(changes))
  if (length(unknown) > 0) {
    fail("argument", paste0("The fit does not say where in `X` to find ",
                            listed(backticked(unknown)), "."),
         paste0("Pass ", ngettext(length(unknown), "it", "them"), " to `update()` too."))
  }
  replace(arguments, names(changes), changes)
}

# The arguments that were `replaced` by stored values keep their places in the specification.
table_to_refit <- function(models, covariates, replaced) {
  model <- models[[1]]
  table <- stacked_tables(lapply(models, stored_table))
  is_used <- names(table) %in% c(column_names(model), outcome_name(model), all.vars(covariates))
  `attr<-`(table[is_used], "paralingam_origin", origin_of(models, replaced))
}
