# Constant columns are refused, or dropped. A data set and its model name those that were `dropped`.

# `facts` are those of `values`, whose missing cells are passed over.
is_constant_column <- function(values, facts, tolerance = NULL) {
  is_usable <- facts$missing < nrow(values) & facts$infinite == 0
  # Any wider, and its two ends alone would give a column a greater deviation.
  is_narrow <- facts$greatest - facts$least <= (tolerance %||% 0) * sqrt(2 * nrow(values))
  narrow <- which(is_narrow & is_usable & !facts$constant)
  replace(is_usable & facts$constant, narrow, deviations_of(values, narrow, facts) <= tolerance)
}

# `columns` are the table's names for the data's, which may be lagged.
check_none_constant <- function(data, facts, where, tolerance, columns) {
  is_constant <- is_constant_column(data$values, facts, tolerance)
  if (!any(is_constant)) {
    return(invisible())
  }
  if (!nzchar(where) && data$omitted > 0) where <- " in the complete rows"
  problem <- paste0(columns_that(data$variables[is_constant]), " constant", where,
                    within_tolerance(tolerance), ".")
  constant <- unique(columns[is_constant])
  tryInvokeRestart("paralingam_drop_columns", constant, problem)
  all <- if (length(constant) > 5) paste("all", count_text(length(constant))) else "them"
  rounding <- if (!is.null(tolerance)) rounding_columns(data, facts, !is_constant)
  fail("constant_column", problem,
       paste0("A constant tells nothing about causes or effects. `constant = \"drop\"` leaves ",
              ngettext(length(constant), "it", all), " out."),
       if (startsWith(where, " in group")) {
         c("To keep it, fit that group apart from the others, with that option.",
           "For a knockout, give all the rows to `sparse_lingam()`, with `targets`.")
       },
       if (!is.null(rounding)) paste(rounding_problem(rounding), rounding_advice(rounding, TRUE)),
       columns = constant)
}

within_tolerance <- function(tolerance) {
  if (isTRUE(tolerance > 0)) paste(", to within", format(tolerance))
}

# Gives `fit(data)` without the constant columns. Some show only in the rows of a group, a visit or
# a lag. The fit then starts again without them, and what it had said so far is forgotten.
fit_without_constants <- function(fit, data, tolerance) {
  is_constant <- is_constant_column(data$values, core_column_facts(data$values), tolerance)
  dropped <- data$variables[is_constant]
  reasons <- NULL
  held <- list()
  hold <- function(condition) {
    held <<- c(held, list(condition))
    rlang::cnd_muffle(condition)
  }
  drop_too <- function(columns, problem) {
    dropped <<- c(dropped, columns)
    reasons <<- c(reasons, problem)
    held <<- list()
    NULL
  }
  on.exit({
    report_dropped(dropped, reasons, tolerance)
    for (condition in held) rlang::cnd_signal(condition)
  })
  repeat {
    result <- withRestarts(
      withCallingHandlers(fit(without_variables(data, dropped)), paralingam_warning = hold,
                          paralingam_message_omitted = hold),
      paralingam_drop_columns = drop_too
    )
    if (!is.null(result)) return(result)
  }
}

report_dropped <- function(dropped, reasons, tolerance) {
  if (length(dropped) > 0) {
    reasons <- as.character(utils::head(reasons, 3))
    rlang::inform(c(paste0("Dropped ", counted(length(dropped), "constant column"),
                           within_tolerance(tolerance), ": ", name_list(dropped), "."),
                    rlang::set_names(reasons, rep("i", length(reasons)))),
                  class = "paralingam_message_constant", columns = dropped)
  }
}

without_variables <- function(data, names) {
  is_kept <- !data$variables %in% names
  if (all(is_kept)) {
    return(data)
  }
  if (!any(is_kept)) {
    fail("constant_column", "Every column is constant, so there is nothing to fit.",
         "Check the rows that were chosen, and any `tolerance`.", columns = data$variables)
  }
  data$dropped <- c(data$dropped, data$variables[!is_kept])
  data$variables <- data$variables[is_kept]
  data$values <- data$values[, is_kept, drop = FALSE]
  data$imputed_shares <- data$imputed_shares[!names(data$imputed_shares) %in% names]
  levels <- data$levels[!names(data$levels) %in% names]
  data$levels <- if (length(levels) > 0) levels
  data
}

# Text or a factor with one value is a constant too.
with_constant_text_as_zero <- function(X) {
  if (!is.data.frame(X)) {
    return(X)
  }
  is_single <- vapply(X, function(column) {
    (is.character(column) || is.factor(column)) && is.null(dim(column)) &&
      length(setdiff(plain_column(column), NA)) == 1
  }, logical(1))
  for (k in which(is_single)) X[[k]] <- numeric(nrow(X))
  X
}

check_not_dropped <- function(names, model, argument) {
  dropped <- intersect(model$dropped, if (is.atomic(names)) names)
  if (length(dropped) > 0) {
    fail("unknown_variable",
         paste0("`", argument, "` names ", name_list(dropped),
                ", which the fit dropped as constant."),
         "The data say nothing of a constant's causes or effects.", columns = dropped)
  }
}
