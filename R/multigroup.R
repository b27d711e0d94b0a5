#' One causal order for several groups
#'
#' For arms, sites or conditions that share a causal order but may differ in their edges, weights
#' and means. A variable's score is the sum of its scores in the groups, weighted by their shares
#' of the rows. Edges are then estimated in each group by itself.
#'
#' @inheritParams paralingam
#' @param X A table as for [paralingam()], or a named list with one table for each group, whose
#'   columns are matched by name. Each group needs more rows than there are variables.
#' @param group The name of a column of `X`, or a vector with one value for each row. Leave it out
#'   if `X` is a list.
#' @return A list of class `paralingam_groups`, with one fit for each group, by name.
#'   [causal_order()] gives the shared order. [tidy()][tidy.paralingam], [total_effects()] and
#'   [check_assumptions()] cover all groups, with a `group` column. [bootstrap_lingam()] resamples
#'   within groups, and [edge_differences()] then compares two of them.
#' @references Shimizu S (2012). Joint estimation of linear non-Gaussian acyclic models.
#'   *Neurocomputing* 81, 104-107.
#' @examples
#' set.seed(1)
#' arm <- rep(c("placebo", "drug"), each = 500)
#' marker <- runif(1000)
#' outcome <- ifelse(arm == "drug", 1, 2) * marker + runif(1000)
#'
#' fit <- multigroup_lingam(data.frame(outcome, marker, arm), "arm")
#' fit
#' tidy(fit)
#' fit[["drug"]]
#' @export
multigroup_lingam <- function(X, group = NULL, ...,
                              prior = NULL,
                              edges = c("adaptive_lasso", "ols", "none"), penalty = 1,
                              na_action = c("fail", "omit"), keep_data = TRUE,
                              backend = c("auto", "cpu", "cuda"), threads = NULL,
                              search = c("best_first", "threshold", "exhaustive"),
                              progress = interactive()) {
  check_no_dots()
  settings <- fit_settings(edges, penalty, na_action, keep_data, backend, threads, search)
  check_flag(progress, "progress")
  is_list <- is.list(X) && !is.data.frame(X)
  pooled <- if (is_list) stack_groups(X, group) else label_groups(X, group, settings$na_action)
  tables <- split_groups(pooled$table, pooled$group, settings$na_action)
  variables <- pooled$table$variables
  flags <- prior_flags(prior, variables)
  result <- run_engine(lapply(tables, `[[`, "values"), variables, settings, flags, progress)
  review_findings(result$groups, variables, flags)
  fits <- Map(function(name, table, found) {
    model <- new_model("group", table, found, result$stats, settings, prior)
    new_fit(c(model, list(group = name, groups = names(tables))))
  }, names(tables), tables, result$groups)
  structure(fits, class = c("paralingam_groups", "list"))
}

label_groups <- function(X, group, na_action) {
  check_tabular(X, "X")
  labelled <- take_labels(X, group, "group")
  labels <- labelled$labels
  if (is.character(labels)) labels <- factor(labels, unique(labels))
  labels <- factor(labels, exclude = c(NA, NaN, ""))
  if (anyNA(labels) && (na_action == "fail" || nlevels(labels) == 0)) {
    fail("missing_values",
         paste0("`group` is missing in ", counted(sum(is.na(labels)), "row"), "."),
         "Give each row a group, or use `na_action = \"omit\"` to drop those without.")
  }
  list(table = as_table(labelled$X), group = labels)
}

stack_groups <- function(X, group) {
  if (!is.null(group)) fail_argument("group", "left out when `X` is a list of tables", group)
  if (length(X) == 0 || !rlang::is_dictionaryish(X)) {
    fail("names", "Each table in `X` needs a name of its own.",
         "For example, `list(placebo = a, drug = b)`.")
  }
  tables <- Map(as_table, X, paste0("X[[", quoted(names(X)), "]]"))
  variables <- tables[[1]]$variables
  values <- Map(function(table, name) {
    odd <- c(setdiff(variables, table$variables), setdiff(table$variables, variables))
    if (length(odd) > 0) {
      fail("names", paste0(columns_that(odd), " in only one of the groups ",
                           name_list(c(names(X)[1], name)), "."),
           "Every group needs the same columns, in any order.")
    }
    table$values[, match(variables, table$variables), drop = FALSE]
  }, tables, names(X))
  row_names <- lapply(tables, function(table) table$row_names %||% seq_len(nrow(table$values)))
  list(table = new_table(do.call(rbind, values), variables, unlist(row_names, use.names = FALSE)),
       group = factor(rep(names(X), lengths(row_names)), names(X)))
}

split_groups <- function(table, group, na_action) {
  table <- complete_rows(table, na_action, dropped = is.na(group))
  if (length(table$omitted) > 0) group <- group[-table$omitted]
  warn_if_not_continuous(table, table$facts %||% core_column_facts(table$values))
  table$facts <- NULL
  rows <- split(seq_along(group), group)
  Map(function(name, own) {
    part <- take_rows(table, own)
    check_estimable(part, paste(" in group", quoted(name)))
    part
  }, names(rows), rows)
}
