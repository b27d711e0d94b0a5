# The definition of the order, written plainly. It shares nothing with the package.

reference_entropy <- function(u) {
  log_cosh <- abs(u) + log1p(exp(-2 * abs(u))) - log(2)
  (1 + log(2 * pi)) / 2 - 79.047 * (mean(log_cosh) - 0.37457)^2 -
    7.4129 * mean(u * exp(-u^2 / 2))^2
}

deviation <- function(x) sqrt(mean((x - mean(x))^2))

unit <- function(x) (x - mean(x)) / deviation(x)

# `left` is what remains of each column's deviation, over that under which it is determined.
reference_scores <- function(X, left) {
  entropy <- apply(X, 2, reference_entropy)
  gains <- matrix(0, ncol(X), ncol(X))
  for (i in seq_len(ncol(X))) {
    for (j in seq_len(i - 1)) {
      correlation <- mean(X[, i] * X[, j])
      r_ij <- X[, i] - correlation * X[, j]
      r_ji <- X[, j] - correlation * X[, i]
      if (min(left[i] * deviation(r_ij), left[j] * deviation(r_ji)) < 1) next
      gains[i, j] <- entropy[j] + reference_entropy(unit(r_ij)) - entropy[i] -
        reference_entropy(unit(r_ji))
    }
  }
  rowSums(pmin(gains - t(gains), 0)^2)
}

reference_order <- function(..., tolerance = 0) {
  groups <- lapply(list(...), function(X) apply(as.matrix(X), 2, unit))
  shares <- vapply(groups, nrow, integer(1)) / sum(vapply(groups, nrow, integer(1)))
  left <- lapply(list(...), function(X) pmin(apply(X, 2, deviation) / tolerance, 1e9))
  remaining <- colnames(groups[[1]])
  order <- character()
  while (length(remaining) > 0) {
    scores <- Reduce(`+`, Map(function(X, left, share) {
      share * reference_scores(X[, remaining, drop = FALSE], left[remaining])
    }, groups, left, shares))
    scores[scores < 1e-24] <- 0
    root <- remaining[scores <= min(scores) * (1 + 1e-6)][1]
    remaining <- setdiff(remaining, root)
    for (g in seq_along(groups)) {
      for (name in remaining) {
        X <- groups[[g]]
        residual <- X[, name] - mean(X[, name] * X[, root]) * X[, root]
        left[[g]][name] <- left[[g]][name] * deviation(residual)
        groups[[g]][, name] <- unit(residual)
      }
    }
    determined <- remaining[left[[1]][remaining] < 1]
    order <- c(order, root, determined)
    remaining <- setdiff(remaining, determined)
  }
  order
}
