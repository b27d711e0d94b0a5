#' Learn a causal graph with DirectLiNGAM
#'
#' Finds the causal order of a table's columns, then the weighted edges between them. The model
#' is that each variable is a linear function of earlier ones plus its own independent,
#' non-Gaussian noise, with no hidden common causes. [check_assumptions()] tests that. For a table
#' that may not be linear, start with [additive_lingam()].
#'
#' # The order
#' The order is exactly that of DirectLiNGAM with the pairwise likelihood-ratio measure. It does
#' not depend on `search`, `backend` or `threads`, nor on the units of the columns or the order of
#' the rows. Scores within a factor of 1 + 1e-6 tie, and the first column among them wins.
#' With `covariates`, it is the order of the variables' residuals on them.
#'
#' With under two rows a variable the graph is mostly noise, and a warning says so. With under ten,
#' `print()` says that the order is unreliable.
#'
#' # The edges
#' Each variable is regressed on those before it. `"adaptive_lasso"` follows the lasso path of the
#' standardised predictors, each scaled by its least-squares coefficient, takes the set with the
#' least BIC, and refits that set by least squares. Weights are in the data's own units.
#'
#' # Experiments
#' With `targets`, the order comes from the rows that perturbed no variable, so there must be enough
#' of those. Each variable's edges come from all the rows that did not target it, and the indicators
#' of the conditions are candidates beside its predecessors. [sparse_lingam()] describes the model,
#' and also learns directions from the experiments.
#'
#' # Collinear data and rounding
#' A variable of which earlier ones leave under 1e-9 of the standard deviation is *determined*.
#' Its edges are its exact combination of earlier variables, and it is never a parent. Which member
#' of a dependent set ends up determined can rest on the order of the columns, so the graph around
#' such a set is not to be trusted, and a warning names it. Under 1e-4, as with a rounded total,
#' the warning is of near-collinearity. [determined_variables()] lists both kinds, and the columns
#' that are multiples of each other. Where multiples differ by barely more than 1e-9, the last bit
#' of the data decides which comes first, so there two processors can disagree.
#'
#' That rule is relative, but the rounding of a solver or of a saved file is absolute, and would be
#' scaled up and fitted like any noise. With a `tolerance`, a column whose standard deviation is no
#' more than that is constant, and a variable whose residual's is no more is determined. No edge is
#' kept whose term, the weight times its parent, varies by no more, unless the prior requires it.
#' These deviations have divisor n. The result then depends on the units, so give all columns the
#' same ones. If columns or residuals look like rounding, a warning suggests a value.
#'
#' @param X A data frame or matrix with one numeric column for each variable, and more rows than
#'   columns. At most 30,000 columns. Those without names become `V1`, `V2`, and so on. Logical
#'   and two-valued columns are used as numbers, with a warning. It may also be multiple
#'   imputations, a SummarizedExperiment, an ExpressionSet, or the result of `limma::voom()`, whose
#'   weights are not used.
#' @param ... Must be empty: give options by name.
#' @param targets What was perturbed in each row: the name of a column, or of a note on the samples
#'   such as one in `colData`, or a vector or a list with an entry for each row. An entry names
#'   variables, with `";"` between several. `""` and `NA` are controls. Any other name, such as
#'   "non-targeting", is a condition that perturbs no variable, and gets a warning.
#' @param covariates What to adjust for: names of columns, or a one-sided formula as [lm()] reads
#'   it, such as `~ sex + splines::ns(age, 3)`. The columns that it uses are not variables. For a
#'   Bioconductor object they come from its notes on the samples, such as `colData`. It may make at
#'   most 5,000 columns. Summaries in it, such as `mean(age)`, keep their values for new data.
#'   See [paralingam-tables], also for outcomes and imputations.
#' @param outcome The name of a two-valued column, or a one-sided formula such as `~ status == 2` or
#'   `~ survival::Surv(time, status)`. The columns that it uses are not variables.
#' @param prior What is known already, from [prior_knowledge()] or [as_prior_knowledge()].
#' @param edges `"adaptive_lasso"` keeps the edges that the data support, `"ols"` keeps every
#'   allowed edge from an earlier variable, and `"none"` finds the order alone.
#' @param penalty Multiplies the BIC's price for an edge. Larger values give fewer edges.
#' @param na_action `"fail"` refuses missing values. `"omit"` drops their rows and says how many.
#' @param constant `"fail"` refuses constant columns. `"drop"` fits without them, and says which.
#'   That includes a column that is constant only in the complete rows, in one group or at one
#'   visit. New data and the prior may still name them. Limits on size count them too.
#' @param tolerance Values are trusted only to within this, in the table's units. See the section on
#'   rounding.
#' @param keep_data Keep the rows in the fit? Residuals, effects, checks and the bootstrap need
#'   them. **A saved fit then holds the data**, so use `FALSE` for a fit that will be shared with
#'   people who may not see them.
#' @param backend `"auto"` uses a GPU if there is one and the problem is large enough to gain, and
#'   finishes on the CPU, with a warning, if the GPU fails. `"cuda"` never falls back. See
#'   [backend_info()], also for forked processes.
#' @param threads The most CPU threads to use. `NULL` means the option `paralingam.threads`, or
#'   else [parallelly::availableCores()], or one in a forked child, as of [parallel::mclapply()].
#'   Small problems use one. The environment variable `PARALINGAM_SIMD` forces one of
#'   `backend_info()$simd_levels`.
#' @param search `"best_first"` is the fastest. `"threshold"` is the search of the ParaLiNGAM
#'   paper, and `"exhaustive"` tests every pair at every step.
#' @param progress Show a progress bar on long fits?
#' @param assay For a SummarizedExperiment, the name of the assay to use, such as `"logcounts"`. By
#'   default the first, with a warning if there are others. New data use the same one.
#'
#' @return An [igraph][igraph::igraph-package] of class `paralingam`. Vertices have `name`,
#'   `order` (their place in the causal order), `intercept`, `sigma` (the residual standard
#'   deviation) and `determined`. Edges have `weight`, the signed coefficient, and `standardized`.
#'
#'   This package's functions report the model as it was fitted, whatever is done to those
#'   attributes. Adding or deleting vertices or edges gives a plain igraph.
#' @references
#' Shimizu S and others (2011). DirectLiNGAM: a direct method for learning a linear non-Gaussian
#' structural equation model. *Journal of Machine Learning Research* 12, 1225-1248.
#'
#' Shahbazinia A, Salehkaleybar S, Hashemi M (2023). ParaLiNGAM: parallel causal structure
#' learning for linear non-Gaussian acyclic models. *Journal of Parallel and Distributed Computing*
#' 176, 114-127. \doi{10.1016/j.jpdc.2023.01.007}
#' @seealso [The overview][paralingam-package], for the other estimators and what to ask of a fit.
#' @examples
#' set.seed(1)
#' dose <- runif(1000)
#' level <- 2 * dose + runif(1000)
#' response <- -3 * level + runif(1000)
#'
#' fit <- paralingam(data.frame(response, dose, level))
#' fit
#' plot(fit)
#'
#' sex <- sample(c("f", "m"), 1000, TRUE)
#' dead <- rbinom(1000, 1, plogis(level - 2 + (sex == "m")))
#' paralingam(data.frame(dose, level, sex, dead), covariates = ~ sex, outcome = "dead")
#' @export
paralingam <- with_fit_options(function(X, ..., targets = NULL, tolerance = 0) {
  settings <- checked_options()
  settings$tolerance <- check_not_negative(tolerance, "tolerance")
  estimate("direct", X, settings, target_labels(targets))
})

estimator_direct <- function() {
  new_estimator(
    label = "DirectLiNGAM", entry = paralingam, fit = fit_direct,
    roles = c("outcome", "imputation", "targets"), quick_replicates = searched_replicates
  )
}
