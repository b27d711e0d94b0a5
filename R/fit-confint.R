#' Confidence intervals for the weights of edges
#'
#' On a fit, these are the intervals of [tidy()][tidy.paralingam], which **take the graph as
#' given**. On a bootstrap they are [percentiles][tidy.paralingam_bootstrap] over all replicates,
#' zeros included, and so include doubt about the graph. Report those.
#'
#' @param object A fit from [paralingam()] or one of its variants, or its [bootstrap_lingam()].
#' @param parm Edges, by the names or the numbers of their rows. By default, all.
#' @param level The coverage of the intervals.
#' @param ... Must be empty.
#' @return A matrix with the lower and upper limits, and a row for each row of `tidy()`. Rows are
#'   named as in `"dose -> level"`, with any lag, visit or group after that.
#' @examples
#' set.seed(1)
#' dose <- runif(300)
#' fit <- paralingam(data.frame(dose, level = 2 * dose + runif(300)))
#' confint(fit)
#' confint(bootstrap_lingam(fit, 100), "dose -> level", level = 0.9)
#' @export
confint.paralingam <- function(object, parm = NULL, level = 0.95, ...) {
  check_no_dots()
  check_proportion(level, "level")
  for (model in models_of(object)) data_of(model)
  interval_matrix(tidy(object, conf.int = TRUE, conf.level = level), parm, level)
}

#' @export
confint.paralingam_groups <- confint.paralingam

#' @export
confint.paralingam_consensus <- confint.paralingam

#' @rdname confint.paralingam
#' @export
confint.paralingam_bootstrap <- function(object, parm = NULL, level = 0.95, ...) {
  check_no_dots()
  interval_matrix(tidy(object, level), parm, level)
}

interval_matrix <- function(table, parm, level) {
  edges <- edge_texts(table, table$from, table$to)[seq_len(nrow(table))]
  percents <- format(100 * interval_probs(level)[-1], trim = TRUE, scientific = FALSE, digits = 3)
  limits <- matrix(c(table$conf.low, table$conf.high), ncol = 2,
                   dimnames = list(edges, paste(percents, "%")))
  rows <- if (is.numeric(parm)) {
    vapply(parm, check_count, integer(1), "parm", most = nrow(table))
  } else {
    locate(parm, edges, "parm", "edge")
  }
  limits[rows, , drop = FALSE]
}
