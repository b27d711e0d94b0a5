#' @section Where to start:
#' [paralingam()] fits a linear graph, [additive_lingam()] one with curves, scales and categories,
#' [sparse_lingam()] one from few rows, and [confounded_lingam()] one that may lack a cause.
#' [check_assumptions()] and [check_edges()] say whether to believe it, and [bootstrap_lingam()] how
#' stable it is. [total_effects()] and [intervention_effects()] estimate effects from it.
#' For knockouts and other experiments, give `targets`, and see `vignette("experiments")`.
#' `vignette("paralingam")` walks through a first fit, and `vignette("accuracy")` says how far to
#' trust one.
#'
#' @section Conditions:
#' Errors inherit from `paralingam_error` and warnings from `paralingam_warning`. Each also has a
#' class for its cause, such as `paralingam_error_missing_values` or
#' `paralingam_warning_collinear`, so a program can handle one cause and leave the rest. Errors
#' carry your `call`. Where particular columns are at fault, the field `columns` names them.
#'
#' @section Saved objects:
#' Fits, priors, bootstraps, checks and consensus graphs are plain R data. What `saveRDS()` wrote
#' opens in every later version of the package.
#'
#' This package's functions do not need a fit's igraph part, so they work whichever igraph
#' saved it. For igraph's own functions, `as.igraph(fit)` makes the graph anew. igraph suggests
#' `upgrade_graph()`, which drops the fit's class. To renew the fit itself, put the class back:
#' `fit <- structure(igraph::upgrade_graph(fit), class = class(fit))`.
#'
#' @aliases paralingam-package NULL
#' @keywords internal
#' @useDynLib paralingam, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||%
#' @importFrom stats coef confint fitted logLik nobs predict residuals simulate update
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph
