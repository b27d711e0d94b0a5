# Covariates are causes that are given and not modelled. A *recipe* turns a table of their sources
# into a matrix, as `lm()` would, with a column for each contrast:
#   terms               those of the formula
#   sources, bindings, prototypes   as in a `plain_formula()`
#   whole_column        the terms, if any, whose value in a row depends on the other rows
#   levels, contrasts   of its factors, and the `default_contrasts` that the options then had
#   names, term         for each column of the matrix, its name and the number of its term
#   is_aliased          for each, whether it is a combination of earlier ones in the whole table
# A data set has the `recipe`, the sources as `given`, and their `frame` until that becomes the
# matrix of `covariates`.

role_covariates <- function() {
  new_role(
    is_in = function(data) !is.null(data$covariates) || !is.null(data$frame),
    is_given = function(X, options) !is.null(options$covariates),
    read = function(X, input, rest) {
      check_plain_terms(input$options$covariates)
      formula_reader("covariates", with_covariate_frame)(X, input, rest)
    },
    by_row = c("frame", "given", "covariates"), kept = c("given", "covariates"),
    # A series needs them only where there is an equation, which its estimator knows.
    needed = function(data) if (is.null(data$time)) as.list(data$frame),
    store = function(model, data) {
      replace(model, "covariates", list(c(data$recipe, model$covariates)))
    },
    restore = function(data, model) {
      replace(data, "recipe", list(model$covariates[c("names", "is_aliased")]))
    },
    columns = function(model) as.list(model$data$given), arguments = stored_covariates,
    describe = function(model) paste0(adjustment_text(model), "."), caveats = covariate_caveats,
    rank = 3
  )
}

# The terms have a spline's knots, which omitted rows helped to place.
stored_covariates <- function(models, changed) {
  recipe <- models[[1]]$covariates
  if (!"covariates" %in% changed) {
    list(covariates = `environment<-`(recipe$terms, environment_of(recipe$bindings)))
  }
}

most_covariates <- 5000

with_covariate_frame <- function(data, formula, sources, input) {
  formula <- with_own_strata(formula)
  frame <- evaluated(stats::model.frame(formula, sources, na.action = stats::na.pass), formula,
                     "covariates", sources, input$taken$known)
  if (nrow(frame) != nrow(sources)) {
    fail("covariates", paste0("The covariates have ", counted(nrow(frame), "row"), ", and `X` has ",
                              count_text(nrow(sources)), "."))
  }
  check_categories(frame)
  check_no_penalty(frame)
  terms <- attr(frame, "terms")
  parts <- lapply(as.list(attr(terms, "predvars"))[-1], as_crossed_levels)
  parts <- lapply(parts, frozen_summaries, sources, environment(formula))
  attr(terms, "predvars") <- as.call(c(quote(list), parts))
  attr(terms, "intercept") <- 1L
  environment(terms) <- baseenv()
  plain <- data$formulas$covariates
  data$recipe <- c(list(terms = terms, default_contrasts = getOption("contrasts")),
                   plain[names(plain) != "terms"])
  is_whole <- vapply(parts, reads_other_rows, logical(1), sources, environment(formula))
  if (any(is_whole)) data$recipe$whole_column <- names(frame)[is_whole]
  data$frame <- take_cells(new_frame(lapply(frame, with_missing_level), nrow(frame)), data$position)
  data$given <- take_cells(sources, data$position)
  data
}

check_plain_terms <- function(formula) {
  special <- intersect(c("offset", "cluster", "frailty", "tt", "|"),
                       setdiff(all.names(formula), all.vars(formula)))
  if ("." %in% all.vars(formula)) special <- "."
  if (length(special) > 0) {
    fail("covariates", paste0("`covariates` cannot hold ", listed(backticked(special)), "."),
         "Name each covariate. A centre or stratum can be a factor, as in `~ factor(centre)`.")
  }
}

# survival's penalised terms are plain columns to anything but `coxph()`.
check_no_penalty <- function(frame) {
  penalised <- unclass(frame)[vapply(frame, inherits, logical(1), "coxph.penalty")]
  if (length(penalised) == 0) {
    return(invisible())
  }
  problem <- paste0("`covariates` cannot apply the penalty of ",
                    listed(backticked(names(penalised))), ".")
  if (any(vapply(penalised, NCOL, integer(1)) == 1 & grepl("frailty", names(penalised)))) {
    fail("covariates", problem, "A centre or stratum can be a factor, as in `~ factor(centre)`.")
  }
  caution("penalty_lost", problem, "Its columns are used without one.",
          "For a smooth curve, use `splines::ns(x, 4)`.")
}

# Numbers that were read as text would become a factor with a level for each.
check_categories <- function(frame) {
  for (name in names(Filter(is.character, frame))) {
    if (length(unique(frame[[name]])) <= 12) next
    diagnosis <- diagnose_column(frame[[name]])
    if (diagnosis$kind %in% c("category", "identifier", "time")) next
    fail("not_numeric", paste0("The covariate ", quoted(name), " (", shortened(diagnosis$example),
                               ") ", type_advice[[diagnosis$kind]]),
         "If it holds categories, put it in `factor()`.", columns = name)
  }
}

is_categorical <- function(column) is.factor(column) || is.character(column)

# After incomplete rows have gone, so that no level is empty.
with_covariate_matrix <- function(data) {
  if (is.null(data$frame)) {
    return(data)
  }
  recipe <- data$recipe
  recipe$levels <- lapply(Filter(is_categorical, data$frame), function(x) levels(factor(x)))
  frame <- coded_frame(data$frame, recipe)
  check_covariate_count(frame, recipe, data)
  expanded <- stats::model.matrix(recipe$terms, frame, strata_contrasts(recipe))
  recipe$contrasts <- attr(expanded, "contrasts")
  recipe$names <- colnames(expanded)[-1]
  recipe$term <- attr(expanded, "assign")[-1]
  data$frame <- NULL
  data$covariates <- unname(expanded[, -1, drop = FALSE])
  is_complete <- check_covariates_finite(data$covariates, recipe$names)
  recipe$is_aliased <- aliasing_of(take_cells(data$covariates, which(is_complete)))$is_aliased
  if (any(recipe$is_aliased)) {
    aliased <- recipe$names[recipe$is_aliased]
    caution("aliased_covariate",
            paste("The", ngettext(length(aliased), "covariate", "covariates"), name_list(aliased),
                  ngettext(length(aliased), "is constant or a combination of others.",
                           "are constant or combinations of others.")),
            "As in `lm()`, such a term is left out and its effects are NA.", columns = aliased)
  }
  data$recipe <- recipe
  data
}

# It goes by the levels, so that an ID is refused before it has been spread into columns.
check_covariate_count <- function(frame, recipe, data) {
  widths <- vapply(frame, function(column) max(nlevels(column) - 1, NCOL(column)), numeric(1))
  in_term <- attr(recipe$terms, "factors") > 0
  count <- if (length(in_term) > 0) sum(exp(log(widths) %*% in_term)) else 0
  rows <- table_size(data)
  if (round(count) > min(rows - 3, most_covariates)) {
    widest <- names(frame)[which.max(widths)]
    limit <- paste(", and the limit is", count_text(most_covariates))
    fail("too_many_covariates",
         paste0("The covariates make ", counted(count, "column"), " for ", counted(rows, "row"),
                if (count > most_covariates) limit, "."),
         paste0("Most come from ", quoted(widest),
                ". Merge its levels, or drop it if it is an ID."),
         columns = widest)
  }
  check_memory(4 * 8 * count * nrow(frame), "Use fewer covariates or levels.")
}

# Gives the rows that have no missing value, which only a series can lack.
check_covariates_finite <- function(covariates, names) {
  facts <- core_column_facts(covariates)
  check_finite(list(values = covariates, variables = names, facts = facts))
  is_complete <- stats::complete.cases(covariates)
  if (!any(is_complete)) {
    fail("missing_values", "No row has all the covariates.",
         emptiest_advice(rlang::set_names(facts$missing, names)))
  }
  is_complete
}

# A factor of one level has no contrast, and becomes a constant.
coded_frame <- function(frame, recipe) {
  for (name in names(recipe$levels)) {
    levels <- recipe$levels[[name]]
    column <- frame[[name]]
    if (!identical(levels(column), levels)) {
      column <- factor(known_labels(with_missing_level(column), levels, name), levels)
    }
    frame[[name]] <- if (length(levels) > 1) column else as.double(column)
  }
  structure(frame, terms = recipe$terms)
}

# The matrix for new rows. `sources` is a data frame.
covariates_from <- function(recipe, sources) {
  if (!is.null(recipe$whole_column)) {
    caution("whole_column",
            paste0("In `covariates`, ", listed(backticked(recipe$whole_column)), " depends on the ",
                   "whole column, so these rows get other values than they would have in the fit."),
            "Make it a column of the table before you fit, or give its cut points or levels.")
  }
  terms <- recipe$terms
  environment(terms) <- environment_of(recipe$bindings)
  frame <- evaluated(stats::model.frame(terms, sources, na.action = stats::na.pass), ~ 1,
                     "covariates", sources, NULL)
  for (name in setdiff(names(frame), names(recipe$levels))) {
    frame[[name]] <- in_fitted_type(frame[[name]], attr(terms, "dataClasses")[[name]], name)
  }
  expanded <- stats::model.matrix(terms, coded_frame(frame, recipe), recipe$contrasts)
  unname(expanded[, -1, drop = FALSE])
}

in_fitted_type <- function(column, type, name) {
  if (is_categorical(column) && !is_blank(column) ||
        type == "logical" && !all(unclass(column) %in% c(0, 1, NA))) {
    fail("not_numeric", paste0("The covariate ", quoted(name), " was ",
                               if (type == "logical") "TRUE or FALSE" else "a number",
                               " in the fit, and is not here."), columns = name)
  }
  switch(type, logical = as.logical(column), numeric = as_numbers(column), column)
}

new_covariates <- function(recipe, newdata) {
  sources <- new_sources(recipe, newdata, "It needs every covariate.")
  covariates_from(recipe, sources)
}

covariate_count <- function(data) if (is.null(data$covariates)) 0L else ncol(data$covariates)

covariate_labels <- function(recipe) attr(recipe$terms, "term.labels")

# The numbers of the columns that `name` stands for: a source, a term or a contrast.
covariate_columns <- function(name, recipe) {
  if (is.null(recipe)) {
    return(integer())
  }
  parts <- as.list(attr(recipe$terms, "variables"))[-1]
  is_read <- vapply(parts, function(part) name %in% all.vars(part), logical(1)) &
    name %in% recipe$sources
  is_named <- covariate_labels(recipe) == name |
    colSums(attr(recipe$terms, "factors")[is_read, , drop = FALSE]) > 0
  which(is_named[recipe$term] | recipe$names == name)
}

adjustment_text <- function(model, most = 8) {
  if (!is.null(model$covariates)) {
    paste("Adjusted for", listed(encodeString(covariate_labels(model$covariates)), most))
  }
}
