# Regresses covariates out before a fit, and puts their slopes into the model after it.

# `residuals` of the columns of `values`, each one's former `center` and `scale`, the `share` of
# that which is left, its `slopes`, and the degrees of freedom `lost`.
adjust <- function(values, covariates, threads = 1L) {
  result <- core_adjust(values, covariates, threads)
  stop_on_failure(result)
  result$lost <- sum(!result$is_aliased)
  result
}

# Which covariates are aliased in these rows, and the `relations` that make them so: a column of
# slopes for each, under its intercept.
span_of <- function(covariates, adjustment = adjust(covariates[, 0, drop = FALSE], covariates)) {
  is_aliased <- adjustment$is_aliased
  span <- list(is_aliased = is_aliased, center = adjustment$covariate_center,
               scale = adjustment$covariate_scale)
  if (any(is_aliased)) {
    aliases <- adjust(covariates[, is_aliased, drop = FALSE], covariates)
    span$relations <- rbind(aliases$center - drop(span$center %*% aliases$slopes), aliases$slopes)
  }
  span
}

# In part of the table, as in a group or a resample, a slope can lose its meaning. Without the
# reference level, for one, the others would be compared with whichever comes last.
is_estimable <- function(span, recipe) {
  is_new <- !recipe$is_aliased[span$is_aliased]
  if (!any(is_new)) {
    return(!span$is_aliased)
  }
  shares <- abs(span$relations[-1, is_new, drop = FALSE]) * span$scale
  is_involved <- t(t(shares) > 1e-6 * span$scale[span$is_aliased][is_new])
  !span$is_aliased & rowSums(is_involved) == 0
}

# The rows that break those relations, and so cannot be predicted.
is_beyond_span <- function(covariates, span) {
  if (is.null(span$relations)) {
    return(logical(nrow(covariates)))
  }
  aliased <- covariates[, span$is_aliased, drop = FALSE]
  kept <- cbind(1, covariates[, !span$is_aliased, drop = FALSE])
  relations <- span$relations[c(TRUE, !span$is_aliased), , drop = FALSE]
  size <- abs(kept) %*% abs(relations) + rep(span$scale[span$is_aliased], each = nrow(kept))
  rowSums(abs(aliased - kept %*% relations) > 1e-5 * size, na.rm = TRUE) > 0
}

# A column for each of the model's spans. Subjects' own levels stand in for what they absorbed.
is_beyond_spans <- function(model, covariates) {
  spans <- model$covariates$spans
  is_beyond <- vapply(seq_along(spans), function(k) {
    columns <- columns_at(k, length(spans[[k]]$is_aliased))
    is_beyond_span(covariates[, columns, drop = FALSE], spans[[k]]) & is.null(model$subjects)
  }, logical(nrow(covariates)))
  matrix(is_beyond, nrow(covariates))
}

# The data set that an estimator fits.
adjusted_dataset <- function(data, settings) {
  if (is.null(data$covariates)) {
    return(data)
  }
  data$adjustment <- adjust(data$values, data$covariates, threads_for(list(data$values), settings))
  data$unadjusted <- data$values
  data$values <- data$adjustment$residuals
  data
}

# The rows that a fit's edges are priced at.
effective_rows <- function(data) table_size(data) - (data$adjustment$lost %||% 0L)

check_left_by_covariates <- function(adjustment, variables, where = "", tolerance = NULL) {
  is_rounding <- adjustment$share * adjustment$scale <= (tolerance %||% -1)
  determined <- unique(variables[adjustment$share < determined_share | is_rounding])
  if (length(determined) > 0) {
    fail("determined_by_covariates",
         paste0(columns_that(determined), " determined by the covariates", where,
                within_tolerance(tolerance), "."),
         "Nothing is left of such a variable to explain. Drop it, or the covariate behind it.",
         columns = determined)
  }
}

# From each node's slopes on the covariates alone, to each of `count` variables' beside its parents.
net_slopes <- function(slopes, edges, count) {
  net <- slopes[, seq_len(count), drop = FALSE]
  if (length(edges$to) > 0) {
    through <- rowsum(t(slopes)[edges$from, , drop = FALSE] * edges$estimate, edges$to)
    net[, sort(unique(edges$to))] <- net[, sort(unique(edges$to)), drop = FALSE] - t(through)
  }
  net
}

# `model` was fitted to the residuals of `adjustment`, which has a column for each of its nodes.
# `unadjusted` are those columns as they were, which only logistic equations need.
with_adjustment <- function(model, adjustment, covariates, unadjusted = NULL) {
  nodes <- model$nodes
  variables <- variable_nodes(nodes)
  span <- span_of(covariates, adjustment)
  model$covariates <- list(spans = list(span), shares = adjustment$share[variables])
  model$nodes$center[variables] <- adjustment$center[variables]
  model$nodes$scale <- adjustment$scale[nodes$column]
  if (is.null(model$edges)) {
    return(model)
  }
  edges <- edges_of(model)
  slopes <- net_slopes(adjustment$slopes, edges, length(variables))
  intercepts <- net_slopes(t(adjustment$center), edges, length(variables)) - span$center %*% slopes
  for (node in which(is_nonlinear(nodes))) {
    offset <- parents_sum(unadjusted, edges, which(edges$to == node))
    refit <- equation_of(nodes, node)$regress(covariates[, !span$is_aliased, drop = FALSE],
                                              unadjusted[, node], offset)
    slopes[!span$is_aliased, node] <- refit$estimate
    intercepts[node] <- refit$intercept
  }
  freedom <- model$n - tabulate(edges$to, length(variables)) - 1
  model$nodes$sigma[variables] <-
    nodes$sigma[variables] * sqrt(freedom / (freedom - adjustment$lost))
  model$nodes$intercept[variables] <- drop(intercepts)
  model$covariates$slopes <- slopes
  with_standardized(model)
}

with_standardized <- function(model) {
  nodes <- model$nodes
  units <- replace(nodes$scale, is_nonlinear(nodes), 1)
  model$edges$standardized <-
    model$edges$estimate * (nodes$scale[model$edges$from] / units[model$edges$to])
  model
}

# The number of the span, and of the set of covariates, that belongs to each node.
span_numbers <- function(nodes) replace(nodes$visit, is.na(nodes$visit), 1L)

# The degrees of freedom that covariates and subjects' levels take from each node's equation.
lost_freedom <- function(model) {
  ranks <- vapply(model$covariates$spans, function(span) sum(!span$is_aliased), integer(1))
  levels <- (model$subjects %||% 1L) - 1L
  levels + if (length(ranks) > 0) ranks[span_numbers(model$nodes)] else integer(nrow(model$nodes))
}

covariate_doubts <- function(model) {
  near <- unique(base_names(model$nodes)[which(model$covariates$shares < near_share)])
  if (length(near) > 0) {
    problem <- paste(columns_that(near), "nearly determined by the covariates.")
    list(new_doubt("near_collinear", problem, columns = near, c(
      problem, "What is left may be rounding. Drop the variable, or the covariate behind it."
    )))
  }
}
