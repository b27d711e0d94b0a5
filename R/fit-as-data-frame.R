#' A result as a plain data frame
#'
#' The table of `tidy()`, without a class or a note, for [merge()], [write.csv()] and the like.
#'
#' @param x A fit, groups of fits, a bootstrap, a consensus graph, or the result of
#'   [check_assumptions()] or [check_edges()].
#' @param row.names,stringsAsFactors As in [data.frame()].
#' @param optional Has no effect.
#' @param ... Passed to `tidy()`.
#' @return A data frame with a row for each edge, or for [check_assumptions()] each pair of
#'   residuals.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(500, 4)$data)
#' as.data.frame(fit, conf.int = TRUE)
#' @export
# nolint start: object_name_linter.
as.data.frame.paralingam <- function(x, row.names = NULL, optional = FALSE, ...,
                                     stringsAsFactors = FALSE) {
  data.frame(c(tidy(x, ...)), row.names = row.names, check.names = FALSE,
             stringsAsFactors = stringsAsFactors)
}
# nolint end

#' @export
as.data.frame.paralingam_groups <- as.data.frame.paralingam

#' @export
as.data.frame.paralingam_bootstrap <- as.data.frame.paralingam

#' @export
as.data.frame.paralingam_consensus <- as.data.frame.paralingam

#' @export
as.data.frame.paralingam_checks <- as.data.frame.paralingam

#' @export
as.data.frame.paralingam_edge_checks <- as.data.frame.paralingam
