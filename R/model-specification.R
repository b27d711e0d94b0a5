# A model's *specification* is the call that made it, as plain data: the checked arguments of its
# estimator, by name. A formula is a `plain_formula()`, and a label is the name of its column. NA
# stands for what cannot be given again: labels that came as values, or what an old format lacked.

new_specification <- function(options, labels, formulas) {
  columns <- lapply(labels, function(label) {
    if (rlang::is_string(label)) unname(label) else if (!is.null(label)) NA_character_
  })
  specification <- c(options[names(options) != "progress"], columns)
  replace(specification, names(formulas), formulas)
}

# A prior can be large, and the model has the one that was used.
without_used_prior <- function(specification, prior) {
  if (identical(specification[["prior"]], prior)) specification$prior <- NULL
  specification
}

# As the estimator takes them.
arguments_of <- function(model) {
  arguments <- model$specification
  if (anyNA(arguments$penalty)) fail_saved_without("its `penalty`")
  arguments$prior <- arguments[["prior"]] %||% model$prior
  is_formula <- names(arguments) %in% names(formula_forms) & vapply(arguments, is.list, logical(1))
  replace(arguments, is_formula, lapply(arguments[is_formula], formula_of))
}

fail_saved_without <- function(what) {
  fail("saved_without", paste0("This fit was saved without ", what, "."),
       "Fit it again from the table.")
}
