#' A fit as a table
#'
#' @param x A fit from [paralingam()] or one of its variants.
#' @param ... Anything given here has no effect, and gets a warning.
#' @param conf.int Add `std.error`, `conf.low`, `conf.high`, `statistic` and `p.value`? They are
#'   those of the regression on each variable's parents and the covariates, and need the fit's rows.
#'   They **take the graph as given**. The edges were chosen for being clear in these same rows, so
#'   the p-values are too small, and say nothing of direction: see [bootstrap_lingam()]. A variable
#'   that its parents determine or separate has none.
#' @param conf.level The coverage of the intervals.
#' @param exponentiate Give odds ratios and hazard ratios for the edges into logistic and Cox
#'   equations, and ratios for those into a log? `scale` then says so. Linear edges, and
#'   `std.error`, stay as they are.
#' @return `tidy()` gives one row for each edge, in causal order: `from`, `to`, `estimate` in the
#'   data's units, and `standardized`. A time series adds `lag`, and [longitudinal_lingam()] also
#'   the `visit` of the effect. A fit with logistic or Cox equations adds `scale`, which is
#'   `"linear"`, `"log odds"` or `"log hazard"`.
#'
#'   After [additive_lingam()], `scale` names the scales of both ends, as in `"log odds per log"`,
#'   and `shape` is `"line"`, `"curve"` or `"levels"`. For the last two, `estimate` is the slope of
#'   the best line through the term, `standardized` is the term's standard deviation over the
#'   variable's, with that slope's sign, and `p.value` tests the whole term. Into an unordered
#'   factor, the slope is that for the last level against the first. [edge_curves()] gives the
#'   terms.
#'
#'   `glance()` gives one row for the fit, or for each visit: `method`, `nobs`, `omitted` (rows),
#'   `variables`, `edges`, and the numbers of variables that are `determined` or whose residuals
#'   look `gaussian`. Where they apply, it adds the numbers of `subjects`, `imputations` and
#'   `events`. [sparse_lingam()] adds its `logLik` and `score`, and [additive_lingam()] its `score`.
#'
#'   With groups, both have a `group` column, and `omitted` counts the rows of all groups.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(1000, 5)$data)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' @export
tidy.paralingam <- function(x, ...,
                            conf.int = FALSE, conf.level = 0.95, # nolint: object_name_linter.
                            exponentiate = FALSE) {
  warn_of_dots()
  level <- if (check_flag(conf.int, "conf.int")) check_proportion(conf.level, "conf.level")
  models <- models_of(x)
  if (conf.int) warn_of_no_intervals(models)
  table <- by_group(models, function(model, ...) edge_table(model, level))
  if (check_flag(exponentiate, "exponentiate")) table <- as_ratios(table)
  if (!conf.int) {
    return(table)
  }
  with_note(table, given_graph_note(subject = paste0("P-values and ", 100 * level, "% intervals")),
            scale_note(table))
}

# The rows of `table` whose weights are logarithms. As in broom, `std.error` stays on that scale.
as_ratios <- function(table) {
  kinds <- declared("equation")
  own <- sub(" per .*", "", table$scale)
  ratios <- vapply(kinds, `[[`, "", "ratio")[match(own, vapply(kinds, `[[`, "", "scale"))]
  rows <- which(!is.na(ratios))
  if (is.null(table$scale)) {
    caution("ignored_argument", "`exponentiate` has no effect, since every equation is linear.")
    return(table)
  }
  weights <- c("estimate", "standardized", "conf.low", "conf.high", "original")
  for (name in intersect(weights, names(table))) {
    # On a log scale of its own, a variable's standardised weight is in its deviations.
    chosen <- if (name == "standardized") rows[own[rows] != "log"] else rows
    table[[name]][chosen] <- exp(table[[name]][chosen])
  }
  table$scale[rows] <- paste0(ratios, substring(table$scale, nchar(own) + 1))[rows]
  table
}

warn_of_no_intervals <- function(models) {
  if (is.null(models[[1]]$data)) {
    caution("no_data", "The intervals are NA, because the fit did not keep its rows.",
            "Fit again with `keep_data = TRUE`.")
  }
}

#' @export
tidy.paralingam_groups <- tidy.paralingam

edge_table <- function(model, level = NULL) {
  edges <- edges_of(model)
  edges <- edges[in_causal_order(model$nodes, edges$from, edges$to), ]
  plain_frame(c(named_arcs(model$nodes, edges$from, edges$to), edges[c("estimate", "standardized")],
                list(shape = term_shapes(model$nodes, edges),
                     scale = weight_scales(model$nodes, edges$to, edges$from)),
                if (!is.null(level)) edge_intervals(model, edges, level)))
}

edge_intervals <- function(model, edges, level) {
  fit <- standard_errors(model)$edges(model, edges)
  statistic <- edges$estimate / fit$std.error
  bent <- which(term_shapes(model$nodes, edges) != "line" & !is.null(model$data))
  if (length(bent) > 0) {
    statistic[bent] <- sign(edges$estimate[bent]) *
      stats::qt(term_log_p_values(model, edges[bent, ]) - log(2), fit$freedom[bent],
                lower.tail = FALSE, log.p = TRUE)
  }
  statistic[is_untestable(model, edges)] <- NA
  c(fit["std.error"], t_interval(edges$estimate, fit$std.error, fit$freedom, level),
    list(statistic = statistic, p.value = 2 * stats::pt(-abs(statistic), fit$freedom)))
}

#' @rdname tidy.paralingam
#' @export
glance.paralingam <- function(x, ...) {
  warn_of_dots()
  by_group(models_of(x), function(model, ...) {
    nodes <- model$nodes
    periods <- period_numbers(nodes)
    tally <- function(which) tabulate(periods[which], max(periods))
    data.frame(Filter(Negate(is.null), list(
      visit = unique(nodes$label_of_visit), method = label_of(model),
      nobs = unname(vapply(split(node_rows(model), periods), max, integer(1))),
      omitted = model$omitted, variables = tally(variable_nodes(nodes)),
      edges = if (is.null(model$edges)) NA_integer_ else tally(edges_of(model)$to),
      determined = tally(nodes$determined),
      gaussian = tally(match(gaussian_looking(model), nodes$name)),
      pairs = if (!is.null(pairs_of(model))) length(pairs_of(model)$first),
      subjects = model$subjects, imputations = model$imputations,
      events = Reduce(`+`, lapply(outcome_diagnostics(model), `[[`, "events")),
      logLik = model$diagnostics$log_likelihood, score = model$diagnostics$score
    )))
  })
}

#' @export
glance.paralingam_groups <- glance.paralingam
