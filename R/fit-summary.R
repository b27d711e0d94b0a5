#' Summarise a fit
#'
#' @param object A fit from [paralingam()] or one of its variants.
#' @param ... Anything given here has no effect, and gets a warning.
#' @return A list with a print method, or one such list for each group.
#' * `variables`: one row for each, in causal order, with its numbers of `parents` and `children`,
#'   its `intercept`, residual standard deviation `sigma` and `r.squared`, whether it is
#'   `determined`, and whether its residual looks `gaussian` (see [check_assumptions()]).
#' * `edges`: as from [tidy()][tidy.paralingam], or `NULL` if the fit has only an order.
#' * `dependences`: a sentence for each collinear set of variables. [determined_variables()] has
#'   them as a table.
#'
#' Of a large fit, only the first variables, edges and sentences are printed.
#' @examples
#' set.seed(1)
#' summary(paralingam(simulate_lingam(1000, 5)$data))
#' @export
summary.paralingam <- function(object, ...) {
  warn_of_dots()
  model <- model_of(object)
  model["data"] <- list(NULL)
  structure(
    list(variables = variable_table(model), edges = if (!is.null(model$edges)) edge_table(model),
         dependences = dependent_sets(model, most = Inf), model = model),
    class = "summary.paralingam"
  )
}

#' @export
summary.paralingam_groups <- function(object, ...) {
  warn_of_dots()
  lapply(unclass(object), summary)
}

variable_table <- function(model) {
  nodes <- model$nodes
  edges <- if (!is.null(model$edges)) edges_of(model)
  tally <- function(ends) {
    if (is.null(edges)) rep(NA_integer_, nrow(nodes)) else tabulate(ends, nrow(nodes))
  }
  parents <- tally(edges$to)
  predictors <- (if (is.null(edges)) parents else term_counts(model)) + lost_freedom(model)
  if (!is.null(nodes$shifts)) predictors <- predictors + lengths(nodes$shifts)
  rows <- node_rows(model)
  unexplained <- nodes$sigma / (nodes$own_spread %||% spreads_of(nodes))
  if (is_coded(nodes)) unexplained[!has_residuals(nodes)] <- NA
  table <- data.frame(
    variable = nodes$name, parents = parents, children = tally(nodes$column[edges$from]),
    intercept = nodes$intercept, sigma = nodes$sigma,
    r.squared = ifelse(predictors == 0 | (nodes$own_spread %||% 1) == 0, 0,
                       1 - unexplained^2 * (rows - predictors - 1) / rows),
    determined = nodes$determined, gaussian = nodes$name %in% gaussian_looking(model)
  )[order_of(model), ]
  rownames(table) <- NULL
  table
}

#' @export
print.summary.paralingam <- function(x, ...) {
  warn_of_dots()
  model <- read_stored(x$model, "model")
  print_heading(model)
  say("Variables, in causal order:")
  columns <- if (is.null(x$edges)) c("variable", "gaussian") else names(x$variables)
  shown <- if (nrow(x$variables) > 100) 30 else nrow(x$variables)
  print_rows(x$variables[seq_len(shown), setdiff(columns, "determined")], longest = 40)
  if (shown < nrow(x$variables)) {
    say("... and ", count_text(nrow(x$variables) - shown), " more (`$variables` has all).")
  }
  if (NROW(x$edges) > 0) {
    strongest <- sort(utils::head(order(-abs(x$edges$standardized)), 100))
    say(if (nrow(x$edges) > 100) "The 100 strongest edges (`tidy()` gives all):" else "Edges:")
    print_rows(x$edges[strongest, ], longest = 40)
  }
  for (sentence in short_dependent_sets(list(model), 10)) say(sentence)
  print_pairs(model)
  print_gaussian(model)
  print_caveats(list(model))
  invisible(x)
}
