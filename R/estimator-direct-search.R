# DirectLiNGAM on one data set or several, for the estimators that are made of it.

searched_models <- function(parts, settings, prior) {
  variables <- parts[[1]]$variables
  flags <- prior_flags(prior, variables)
  result <- search_order(lapply(parts, `[[`, "values"), variables, settings, flags)
  nodes <- new_nodes(variables)
  lapply(seq_along(parts), function(k) {
    linear_model(nodes, result$groups[[k]], nrow(parts[[k]]$values), settings, flags,
                 stats = result$stats, fallback = result$fallback,
                 diagnose = function() {
                   list(residual_tolerance = residual_tolerance(result$groups[[k]]))
                 })
  })
}

# The core draws the rows and shares the replicates among its threads.
searched_replicates <- function(parts, seeds, settings, prior) {
  matrices <- lapply(parts, `[[`, "values")
  flags <- prior_flags(prior, parts[[1]]$variables)
  result <- core_replicates(matrices, seeds, core_options(matrices, settings, flags),
                            settings$report)
  stop_on_failure(result)
  if (!is.null(flags)) {
    result$replicates <- lapply(result$replicates, function(replicate) {
      conflicts <- lapply(replicate$edges, prior_conflicts, replicate$determined, flags)
      if (length(unlist(conflicts)) > 0) list(failure = "prior_determined") else replicate
    })
  }
  result
}
