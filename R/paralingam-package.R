#' @section Where to start:
#' [paralingam()] fits a graph, [check_assumptions()] says whether to believe it,
#' [bootstrap_lingam()] says how stable it is, and [total_effects()] estimates effects from it.
#' `vignette("paralingam")` walks through a first fit.
#'
#' @section Conditions:
#' Errors inherit from `paralingam_error` and warnings from `paralingam_warning`. Each also has a
#' class for its cause, such as `paralingam_error_missing_values` or
#' `paralingam_warning_collinear`, so a program can handle one cause and leave the rest.
#'
#' @section Saved objects:
#' Fits, priors, bootstraps and checks are plain R data. What `saveRDS()` wrote opens in every
#' later version of the package.
#'
#' @aliases paralingam-package NULL
#' @keywords internal
#' @useDynLib paralingam, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||%
#' @importFrom stats coef fitted nobs predict residuals simulate
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom igraph as.igraph
#' @export
igraph::as.igraph
