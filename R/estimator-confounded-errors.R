# Standard errors beside pairs.

# For each variable, the standard errors of its `weights` and of its covariates' `slopes`, with its
# partners' noise held fixed. That noise is itself estimated, so it is not credited with making the
# residual any smaller.
paired_errors <- function(model) {
  edges <- edges_of(model)
  pairs <- pairs_of(model)
  sample <- samples_of(model$nodes, model$data)[[1]]
  noise <- sample_residuals(adjusted_samples(model)[[1]], edges, sample$nodes)
  noise <- standardized(noise, colMeans(noise), model$nodes$scale)
  lapply(sample$nodes, function(node) {
    parents <- edges$from[edges$to == node]
    shared <- shared_noise(noise, setdiff(pairs$first[pairs$second == node], parents), pairs,
                           which(model$nodes$place < model$nodes$place[node]))
    fit <- regress_linear(cbind(sample$covariates, shared, sample$design[, parents, drop = FALSE]),
                          sample$design[, node])
    errors <- fit$std.error * if (ncol(shared) > 0) model$nodes$sigma[node] / fit$sigma else 1
    is_used <- !as.logical(sample$aliasing$is_aliased)
    list(weights = utils::tail(errors, length(parents)), parents = parents, freedom = fit$freedom,
         slopes = errors[replace(cumsum(is_used), !is_used, NA)])
  })
}

paired_edge_errors <- function(model, edges) {
  errors <- paired_errors(model)[edges$to]
  own <- Map(function(node, from) node$weights[node$parents == from], errors, edges$from)
  list(std.error = as.double(own), freedom = vapply(errors, `[[`, numeric(1), "freedom"))
}

paired_slopes <- function(model, targets) {
  effects <- stored_slopes(model, targets)
  errors <- paired_errors(model)[targets]
  effects$std.error[] <- unlist(lapply(errors, `[[`, "slopes")) + 0 * effects$estimate
  effects$freedom <- rep(vapply(errors, `[[`, numeric(1), "freedom"), each = nrow(effects$estimate))
  effects
}
