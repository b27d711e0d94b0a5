# Refuses numbers that cannot be fitted. `where` says which rows are meant, as in ' in group "a"'.

# For an estimator that does not need more rows than variables.
least_rows <- 10

# The result has its columns' `facts`.
complete_rows <- function(data, na_action) {
  data$facts <- core_column_facts(data$values)
  check_finite(data)
  check_groups_given(data$group, na_action)
  others <- from_roles(roles_in(data), "needed", data)
  is_absent <- lapply(others, function(column) !stats::complete.cases(column))
  missing <- c(rlang::set_names(data$facts$missing, data$variables), vapply(is_absent, sum, 0L))
  if (all(missing == 0) && !anyNA(data$group)) {
    return(data)
  }
  is_complete <- Reduce(function(so_far, is_gap) so_far & !is_gap, is_absent,
                        stats::complete.cases(data$values, data$group))
  copies <- imputation_count(data)
  dropped <- paste(count_text(sum(!is_complete) / copies), "of", counted(table_size(data), "row"))
  missing <- missing[missing > 0]
  if (na_action == "fail") {
    is_enough <- sum(is_complete) / copies > min(ncol(data$values), table_size(data) / 2)
    fail("missing_values",
         paste0(columns_that(names(missing), "has", "have"), " missing values (NA or NaN), in ",
                dropped, "."),
         gap_advice(data, missing, is_enough), blank_advice(data), columns = names(missing))
  }
  if (!any(is_complete) && length(others) > 0) {
    fail("too_few_rows", "No row is complete.", emptiest_advice(missing), columns = names(missing))
  }
  rlang::inform(c(paste("Dropped", dropped, "for missing values."),
                  i = blank_advice(data)),
                class = "paralingam_message_omitted")
  data <- take_rows(data, which(is_complete))
  data$omitted <- data$omitted + sum(!is_complete) %/% copies
  data$missing <- missing
  data$facts <- core_column_facts(data$values)
  data
}

gap_advice <- function(data, missing, is_enough) {
  if (!is.null(data$imputation)) {
    "mice left them unimputed. It skips text, and columns that are constant or collinear."
  } else if (!is_enough) {
    paste("Too few rows are complete.", emptiest_advice(missing))
  } else if (!is.null(data$time)) {
    "Use `na_action = \"omit\"` to drop those rows."
  } else {
    "Use `na_action = \"omit\"` to drop those rows, or pass imputations from `mice::mice()`."
  }
}

blank_advice <- function(data) {
  if (length(data$blank) > 0) {
    paste0("Blank text in ", name_list(data$blank), " counts as missing. If it is a category, ",
           "give it a name.")
  }
}

emptiest_advice <- function(missing) {
  worst <- utils::head(missing[order(-missing)], 5)
  paste0("Impute, or drop the columns with most missing values: ",
         listed(paste0(quoted(names(worst)), " (", count_text(worst), ")")), ".")
}

check_groups_given <- function(group, na_action) {
  if (anyNA(group) && (na_action == "fail" || nlevels(group) == 0)) {
    fail("missing_values",
         paste0("`group` is missing in ", counted(sum(is.na(group)), "row"), "."),
         "Give each row a group, or use `na_action = \"omit\"` to drop those without.",
         "Blank text counts as missing.")
  }
}

check_finite <- function(data) {
  empty <- data$variables[data$facts$missing == nrow(data$values)]
  if (length(empty) > 0) {
    fail("empty_column", paste(columns_that(empty), "empty."),
         "Drop empty columns. A separator at the end of each line of a file makes one.",
         columns = empty)
  }
  check_no_infinite(data$variables[data$facts$infinite > 0])
}

check_no_infinite <- function(infinite) {
  if (length(infinite) > 0) {
    fail("infinite_values", paste(columns_that(infinite, "has", "have"), "infinite values."),
         "The usual cause is the log of zero: try `log1p()`, or set those values to NA.",
         columns = infinite)
  }
}

check_enough_rows <- function(data, where = "") {
  rows <- table_size(data)
  columns <- ncol(data$values)
  given <- covariate_count(data) - sum(data$recipe$is_aliased)
  if (rows > columns + given) {
    return(invisible())
  }
  is_whole <- !nzchar(where) && data$omitted == 0
  has_gaps <- length(data$missing) > 0
  fail("too_few_rows",
       paste0("There must be more rows than variables, but there ",
              ngettext(rows, "is ", "are "), counted(rows, if (is_whole) "row" else "usable row"),
              where, " for ", counted(columns, "variable"),
              if (given > 0) paste(" and", counted(given, "covariate")), "."),
       if (is_whole) c(turning_advice(data), "Use fewer variables."),
       if (has_gaps) emptiest_advice(data$missing),
       if (nzchar(where)) "Use fewer variables, or merge or drop small groups.",
       if (!nzchar(where)) wide_advice_for(data),
       columns = if (has_gaps) names(data$missing)[order(-data$missing)])
}

# No estimator can fit so few rows, and turned round they would be a usual table.
turning_advice <- function(data) {
  rows <- table_size(data)
  transpose_advice(data$row_names, data$variables) %||%
    if (rows < least_rows && ncol(data$values) >= max(least_rows, 3 * rows)) {
      "If the rows are the variables, use `t()`: variables go in columns."
    }
}

wide_advice <- "`sparse_lingam()` is made for few rows, and takes more variables than rows."

wide_advice_for <- function(data) {
  rows <- table_size(data)
  if (is.null(data$time) && max(rows, ncol(data$values)) >= least_rows) {
    paste0(wide_advice, if (rows < least_rows) paste0(" It needs ", least_rows, " rows."))
  }
}

check_not_symmetric <- function(data, where = "") {
  if (is_symmetric(data$values)) {
    fail(c("covariance_matrix", "too_few_rows"),
         paste0("The table", where, " is symmetric, like a covariance or correlation matrix."),
         "Pass the observations. Directions come from their shape, which covariances do not hold.")
  }
}

# One triangle may have been left empty.
is_symmetric <- function(values) {
  nrow(values) == ncol(values) && nrow(values) > 1 && isTRUE(all(diag(values) > 0)) &&
    is_mirrored(values[1, ], values[, 1]) && is_mirrored(values, t(values))
}

is_mirrored <- function(x, mirror) all(abs(x - mirror) <= 1e-6 * abs(x), na.rm = TRUE)

check_columns_vary <- function(data, where = "", tolerance = NULL, columns = data$variables) {
  facts <- data$facts %||% core_column_facts(data$values)
  check_none_constant(data, facts, where, tolerance, columns)
  magnitudes <- log10(facts$greatest - facts$least)
  if (max(abs(magnitudes)) > 300 || max(magnitudes) - min(magnitudes) > 290) {
    extreme <- data$variables[unique(c(which.min(magnitudes), which.max(magnitudes)))]
    fail("extreme_units",
         paste(columns_that(extreme), "in units so extreme that weights would overflow."),
         "Change the units: the graph does not depend on them.", columns = extreme)
  }
}
