# bnlearn and igraph each have a generic `as.igraph()`, and the package that is attached last hides
# the other's. So each gets the other's objects. A method named for its class would call itself.

#' @rawNamespace S3method(as.igraph, bn, igraph_of_bn)
#' @rawNamespace S3method(as.igraph, bn.fit, igraph_of_bn)
igraph_of_bn <- function(x, ...) {
  need_package("bnlearn", "`as.igraph()` of a network")
  bnlearn::as.igraph(x, ...)
}

#' @rawNamespace S3method(bnlearn::as.igraph, paralingam, igraph_for_bnlearn)
#' @rawNamespace S3method(bnlearn::as.igraph, paralingam_consensus, igraph_for_bnlearn)
#' @rawNamespace S3method(bnlearn::as.igraph, paralingam_groups, igraph_for_bnlearn)
igraph_for_bnlearn <- function(x, ...) as.igraph(x, ...)
