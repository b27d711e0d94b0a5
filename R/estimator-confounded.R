#' Learn a causal graph that may have hidden common causes
#'
#' Gives directed edges, and apart from them the *pairs* of variables whose dependence no edge
#' explains. A hidden common cause makes such a pair. So do a curved relation and a spread that
#' changes with a cause, so try transforms before you conclude that a cause is missing.
#'
#' # Flag and refit
#' The default **is a heuristic**, with no proof that it finds the right graph as the rows grow. It
#' fits as [paralingam()] does, and tests the residuals at the ends of each edge as
#' [check_assumptions()] does. An edge that fails becomes a pair. Each variable is then fitted again
#' with the noise of its earlier partners held fixed, and loses the parents that the BIC no longer
#' pays for, which are those that the false edge had brought in. The edges that this touched are
#' tested again, until none fails.
#'
#' # RCD
#' Repetitive causal discovery finds each variable's ancestors, from sets of two or three variables
#' in which exactly one has a residual that is independent of the others. Parents are chosen among
#' the ancestors by the adaptive lasso. Variables that are left unjoined, and whose residuals are
#' correlated, alone and given the rest, form a pair. Unlike the published method, this one has no
#' test of normality, takes the clearest cases first, never closes a cycle, and does not depend on
#' the order of the columns. It takes at most 60 variables, and refuses collinear ones.
#'
#' # What neither can do
#' A pair may have an edge as well as a hidden cause, and that edge is not found. So a
#' [total effect][total_effects] that could run through a pair is `NA`. A hidden cause can pass for
#' an edge if it is Gaussian or has the shape of the noise, or with a few hundred rows. An edge from
#' a variable with two values cannot be tested. An edge that the prior requires stays, even if its
#' ends are a pair. Neither takes an `outcome`, whose hidden causes it could not look for, or
#' imputations.
#'
#' @inheritParams paralingam
#' @param method `"refit"` is faster, and was more accurate in the simulations of
#'   `vignette("edges")`.
#' @param alpha The level of each test of independence. It is not adjusted for their number, so
#'   about this share of the true edges become pairs.
#' @param fit The result of `confounded_lingam()`.
#' @return A fit as from [paralingam()], whose igraph holds the directed edges alone. Its
#'   [bootstrap][bootstrap_lingam] draws halves, since repeated rows look like dependence.
#'
#'   `confounded_pairs()` gives a row for each pair: `first`, `second`, `verdict` and `p.value`.
#'   Each of the two is regressed on the other, and `p.value` is the greater from the two tests of
#'   independence. The verdict is `"dependent"` if that is at most `alpha`. Otherwise it is
#'   `"undecided"`: the two are related, and a plain edge may be all that joins them.
#' @references Maeda TN, Shimizu S (2020). RCD: repetitive causal discovery of linear non-Gaussian
#'   acyclic models with latent confounders.
#' @seealso [check_edges()] gives the kind of dependence along each edge of any fit.
#' @examples
#' set.seed(1)
#' frailty <- rexp(2000)
#' dose <- runif(2000, 0, 3)
#' X <- data.frame(dose, marker = dose + frailty + runif(2000, 0, 3),
#'                 falls = frailty + runif(2000, 0, 3))
#'
#' fit <- confounded_lingam(X)
#' fit
#' confounded_pairs(fit)
#' plot(fit)
#' @export
confounded_lingam <- with_fit_options(
  without = c("edges", "backend", "search"),
  function(X, ..., method = c("refit", "rcd"), alpha = 0.01) {
    settings <- checked_options()
    settings$method <- match_option(method, "method", c("refit", "rcd"))
    settings$alpha <- check_proportion(alpha, "alpha")
    estimate("confounded", X, settings)
  }
)

estimator_confounded <- function() {
  new_estimator(
    label = "Confounded LiNGAM", entry = confounded_lingam, fit = fit_confounded,
    resampling = half_resampling, caveats = pair_caveats
  )
}

fit_confounded <- function(data, settings, prior) {
  is_rcd <- settings$method == "rcd"
  if (is_rcd) check_rcd_size(length(data$variables))
  flags <- prior_flags(prior, data$variables)
  settings$edges <- "adaptive_lasso"
  settings$rows <- effective_rows(data)
  settings$regressed_out <- data$covariates
  settings$threads <- threads_for(list(data$values), settings)
  graph <- if (is_rcd) {
    rcd_graph(data, settings, flags, data$variables %in% prior$exogenous)
  } else {
    result <- search_order(list(data$values), data$variables, settings, flags)
    regressions <- result$groups[[1]]
    c(flag_and_refit(unit_scaled(data$values, regressions), regressions, flags, settings),
      result["stats"])
  }
  model <- linear_model(new_nodes(data$variables), graph$regressions, nrow(data$values), settings,
                        flags, stats = graph$stats)
  with_pair_edges(model, judged_pairs(graph$noise, graph$pairs, settings))
}
