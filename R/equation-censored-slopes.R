# Slopes of a censored variable that hold for noise of any shape, from pairwise differences. Clamp
# two rows' residuals to the range that both could have shown, and their difference is symmetric
# about 0. Least squares on those differences is ordinary least squares if no limit is in reach.

# `fit` is the Gaussian one, from `regress_link()`. It stands where the pairs do not fix a slope.
with_pairwise_slopes <- function(fit, predictors, values, limits) {
  kept <- which(!is.na(fit$estimates))
  if (length(kept) == 0 || any(fit$is_unbounded)) {
    return(fit)
  }
  scaled <- scaled_predictors(predictors[, kept, drop = FALSE])
  best <- least_pair_loss(fit$estimates[kept] * scaled$scale,
                          function(slopes) pair_loss(slopes, scaled$values, values, limits))
  if (is.null(best)) {
    return(fit)
  }
  covariance <- crossprod(best$scores %*% solve(best$curvature)) *
    length(values) / max(1, length(values) - length(kept) - 1)
  fit$estimates[kept] <- best$slopes / scaled$scale
  fit$errors[kept] <- sqrt(diag(covariance)) / scaled$scale
  is_kept <- !is.na(c(fit$estimates))
  fit$correlation <- function() correlation_of(covariance, is_kept)
  fit
}

# By Newton's method. NULL if the loss is flat in some direction.
least_pair_loss <- function(slopes, loss_at) {
  at <- loss_at(slopes)
  for (turn in seq_len(30)) {
    if (rcond(at$curvature) < 1e-8) {
      return(NULL)
    }
    step <- solve(at$curvature, colSums(at$scores) / 2)
    if (max(abs(step)) < 1e-7) break
    for (share in 2^-(0:10)) {
      tried <- loss_at(at$slopes + share * step)
      if (tried$loss < at$loss) break
    }
    if (tried$loss >= at$loss || turn == 30) break
    at <- tried
  }
  at
}

# The `loss` over all pairs, its `curvature`, and for each row the `scores` of its pairs. A clamped
# difference is a sum of hinges, each between two of the residuals, the floors and the ceilings.
pair_loss <- function(slopes, x, values, limits) {
  signal <- drop(x %*% slopes)
  highs <- list(values, limits[1])[c(TRUE, is.finite(limits[1]))]
  lows <- list(values, limits[2])[c(TRUE, is.finite(limits[2]))]
  sums <- list(loss = 0, curvature = 0, scores = 0)
  for (high in seq_along(highs)) {
    for (low in seq_along(lows)) {
      up <- hinge_sums(highs[[high]] - signal, lows[[low]] - signal, x)
      down <- hinge_sums(signal - lows[[low]], signal - highs[[high]], x)
      sign <- (-1)^(high + low)
      sums$loss <- sums$loss + sign * up$loss
      sums$curvature <- sums$curvature + sign * (up$curvature + down$curvature)
      sums$scores <- sums$scores + sign * (up$scores - down$scores)
    }
  }
  c(sums, list(slopes = slopes))
}

# Over the pairs in which `a[i]` exceeds `b[j]`, by sorting.
hinge_sums <- function(a, b, x) {
  sorted <- order(b)
  counts <- findInterval(a, b[sorted], left.open = TRUE)
  below <- function(column) {
    allow_interrupt()
    c(0, cumsum(column[sorted]))[counts + 1]
  }
  gaps <- a * counts - below(b)
  others <- apply(x, 2, below)
  list(loss = sum(a * (2 * gaps - a * counts) + below(b^2)) / 2,
       curvature = crossprod(x, counts * x - others),
       scores = x * gaps - a * others + apply(x * b, 2, below))
}
