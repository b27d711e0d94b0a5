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
aliasing_of <- function(covariates, adjustment = NULL) {
  adjustment <- adjustment %||% adjust(covariates[, 0, drop = FALSE], covariates)
  is_aliased <- adjustment$is_aliased
  aliasing <- list(is_aliased = is_aliased, center = adjustment$covariate_center,
                   scale = adjustment$covariate_scale)
  if (any(is_aliased)) {
    aliases <- adjust(covariates[, is_aliased, drop = FALSE], covariates)
    intercepts <- aliases$center - drop(aliasing$center %*% aliases$slopes)
    aliasing$relations <- rbind(intercepts, aliases$slopes, deparse.level = 0)
  }
  aliasing
}

# In part of the table, as in a group or a resample, a slope can lose its meaning. Without the
# reference level, for one, the others would be compared with whichever comes last.
is_estimable <- function(aliasing, recipe) {
  is_new <- !recipe$is_aliased[aliasing$is_aliased]
  if (!any(is_new)) {
    return(!aliasing$is_aliased)
  }
  shares <- abs(aliasing$relations[-1, is_new, drop = FALSE]) * aliasing$scale
  is_involved <- t(t(shares) > 1e-6 * aliasing$scale[aliasing$is_aliased][is_new])
  !aliasing$is_aliased & rowSums(is_involved) == 0
}

# The rows that break those relations, and so cannot be predicted.
breaks_aliasing <- function(covariates, aliasing) {
  if (is.null(aliasing$relations)) {
    return(logical(nrow(covariates)))
  }
  aliased <- covariates[, aliasing$is_aliased, drop = FALSE]
  kept <- cbind(1, covariates[, !aliasing$is_aliased, drop = FALSE])
  relations <- aliasing$relations[c(TRUE, !aliasing$is_aliased), , drop = FALSE]
  size <- abs(kept) %*% abs(relations) + rep(aliasing$scale[aliasing$is_aliased], each = nrow(kept))
  rowSums(abs(aliased - kept %*% relations) > 1e-5 * size, na.rm = TRUE) > 0
}

# A column for each period. Subject effects stand in for what they absorbed.
is_unpredictable <- function(model, covariates) {
  aliasing <- model$covariates$aliasing
  is_beyond <- vapply(seq_along(aliasing), function(k) {
    columns <- columns_at(k, length(aliasing[[k]]$is_aliased))
    breaks_aliasing(covariates[, columns, drop = FALSE], aliasing[[k]]) & is.null(model$subjects)
  }, logical(nrow(covariates)))
  matrix(is_beyond, nrow(covariates))
}

# The data set that an estimator fits.
adjusted_dataset <- function(data, settings) {
  data$worth <- priced_worth(settings)
  if (is.null(data$covariates)) {
    return(data)
  }
  data$adjustment <- adjust(data$values, data$covariates, threads_for(list(data$values), settings))
  data$unadjusted <- data$values
  data$values <- data$adjustment$residuals
  data
}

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
    through <- rowsum(t(slopes)[edges$from, , drop = FALSE] * edges$estimate, edges$to,
                      reorder = FALSE)
    caused <- unique(edges$to)
    net[, caused] <- net[, caused, drop = FALSE] - t(through)
  }
  net
}

# `model` was fitted to the residuals of `adjustment`, which has a column for each of its nodes.
# `unadjusted` are those columns as they were, which only equations that are not linear need.
with_adjustment <- function(model, adjustment, covariates, unadjusted = NULL) {
  nodes <- model$nodes
  variables <- variable_nodes(nodes)
  aliasing <- aliasing_of(covariates, adjustment)
  model$covariates <- list(aliasing = list(aliasing), shares = adjustment$share[variables])
  model$nodes$center[variables] <- adjustment$center[variables]
  model$nodes$scale <- adjustment$scale[nodes$column]
  if (is.null(model$edges)) {
    return(model)
  }
  edges <- edges_of(model)
  slopes <- net_slopes(adjustment$slopes, edges, length(variables))
  intercepts <- net_slopes(t(adjustment$center), edges, length(variables)) -
    aliasing$center %*% slopes
  for (equation in weighted_equations(nodes, edges, which(!is_linear(nodes)))) {
    rows <- list(given = covariates[, !aliasing$is_aliased, drop = FALSE],
                 response = unadjusted[, equation$node], offset = terms_of(equation, unadjusted))
    refit <- kind_of(equation)$fit(replace(equation, "parents", list(integer())), rows)
    slopes[!aliasing$is_aliased, equation$node] <- refit$estimate
    intercepts[equation$node] <- refit$intercept
  }
  freedom <- model$n - tabulate(edges$to, length(variables)) - 1
  model$nodes$sigma[variables] <-
    nodes$sigma[variables] * sqrt(freedom / (freedom - adjustment$lost))
  model$nodes$intercept[variables] <- drop(intercepts)
  model$covariates$slopes <- slopes
  with_standardized(model)
}

covariate_caveats <- function(model) {
  near <- unique(base_names(model$nodes)[which(model$covariates$shares < near_share)])
  if (length(near) > 0) {
    problem <- paste(columns_that(near), "nearly determined by the covariates.")
    list(new_caveat("near_collinear", problem, columns = near, c(
      problem, "What is left may be rounding. Drop the variable, or the covariate behind it."
    )))
  }
}
