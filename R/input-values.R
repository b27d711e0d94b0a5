# Checks on a table's numbers. `where` says which rows are meant, as in ' in group "a"'.

# `dropped` marks rows to omit for some other reason.
complete_rows <- function(table, na_action, dropped = FALSE) {
  facts <- core_column_facts(table$values)
  check_finite(table, facts)
  has_missing <- facts$missing > 0
  if (!any(has_missing) && !any(dropped)) {
    table$facts <- facts
    return(table)
  }
  is_complete <- stats::complete.cases(table$values) & !dropped
  if (na_action == "fail") {
    fail("missing_values",
         paste0(columns_that(table$variables[has_missing], "has", "have"),
                " missing values (NA or NaN), in ", count_text(sum(!is_complete)), " of ",
                counted(length(is_complete), "row"), "."),
         "Use `na_action = \"omit\"` to drop those rows, or impute the values first.")
  }
  rlang::inform(paste0("Dropped ", count_text(sum(!is_complete)), " of ",
                       counted(length(is_complete), "row"), " for missing values."),
                class = "paralingam_message_omitted")
  table <- take_rows(table, which(is_complete))
  table$omitted <- which(!is_complete)
  table
}

check_finite <- function(table, facts) {
  is_empty <- facts$missing == nrow(table$values)
  if (any(is_empty)) {
    fail("empty_column", paste(columns_that(table$variables[is_empty]), "empty."),
         "Drop empty columns. A separator at the end of each line of a file makes one.")
  }
  if (any(facts$infinite > 0)) {
    fail("infinite_values",
         paste(columns_that(table$variables[facts$infinite > 0], "has", "have"),
               "infinite values."),
         "The usual cause is the log of zero: try `log1p()`, or set those values to NA.")
  }
}

check_enough_rows <- function(table, where = "") {
  rows <- nrow(table$values)
  columns <- ncol(table$values)
  if (rows > columns) {
    return(invisible())
  }
  is_whole <- !nzchar(where) && length(table$omitted) == 0
  fail("too_few_rows",
       paste0("There must be more rows than variables, but there ",
              ngettext(rows, "is ", "are "), counted(rows, if (is_whole) "row" else "usable row"),
              where, " for ", counted(columns, "variable"), "."),
       if (is_whole) transpose_advice,
       if (length(table$omitted) > 0) "Dropping the columns with most missing values saves rows.",
       if (nzchar(where)) "Use fewer variables, or merge or drop small groups.",
       if (is_whole) "Otherwise, use fewer variables.")
}

# Returns the columns' facts.
check_estimable <- function(table, where = "") {
  check_enough_rows(table, where)
  facts <- table$facts %||% core_column_facts(table$values)
  if (any(facts$constant)) {
    if (!nzchar(where) && length(table$omitted) > 0) where <- " in the complete rows"
    fail("constant_column",
         paste0(columns_that(table$variables[facts$constant]), " constant", where, "."),
         "A constant tells nothing about causes or effects: drop it.")
  }
  magnitudes <- log10(facts$greatest - facts$least)
  extremes <- c(which.min(magnitudes), which.max(magnitudes))
  if (max(abs(magnitudes)) > 300 || diff(magnitudes[extremes]) > 290) {
    fail("extreme_units",
         paste(columns_that(table$variables[unique(extremes)]),
               "in units so extreme that weights would overflow."),
         "Change the units: the graph does not depend on them.")
  }
  facts
}

warn_if_not_continuous <- function(table, facts) {
  if (any(facts$two_valued)) {
    caution("two_valued",
            paste(columns_that(table$variables[facts$two_valued], "has", "have"),
                  "only two values, used here as numbers."),
            "The model is for continuous variables, so edges into these are not to be trusted.",
            "If one is a cause only, as sex is, name it in `prior_knowledge(exogenous = )`.")
  }
  is_counter <- facts$counter & nrow(table$values) >= 10
  if (any(is_counter)) {
    caution("identifier",
            paste(columns_that(table$variables[is_counter], "counts", "count"),
                  "the rows, like an ID."),
            "Drop it unless it is a measurement.")
  }
}
