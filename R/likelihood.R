#' @rdname sparse_lingam
#' @export
logLik.paralingam <- function(object, ...) {
  check_no_dots()
  model <- model_of(object)
  value <- model$diagnostics$log_likelihood %||%
    fail("no_likelihood", paste(label_of(model), "does not estimate a likelihood."),
         "`sparse_lingam()` does.")
  free <- free_nodes(model)
  parameters <- sum(edges_of(model)$to %in% free) + length(free) + length(additive_nodes(model))
  structure(value, df = parameters, nobs = model$n, class = "logLik")
}

#' @export
logLik.paralingam_groups <- logLik.paralingam
