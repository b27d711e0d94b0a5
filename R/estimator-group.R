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
#'   within groups, and [edge_differences()] then compares two of them. `fit[c("a", "b")]` keeps
#'   some of the groups.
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
multigroup_lingam <- with_fit_options(function(X, group = NULL, ..., tolerance = 0) {
  settings <- checked_options()
  settings$tolerance <- check_not_negative(tolerance, "tolerance")
  estimate("group", X, settings, list(group = group))
})

estimator_group <- function() {
  new_estimator(label = "Multi-group DirectLiNGAM", entry = multigroup_lingam,
                fit = searched_models, roles = c("group", "outcome", "imputation"),
                quick_replicates = searched_replicates)
}
