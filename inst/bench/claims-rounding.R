# Simulations of the warning of rounding. They use claims.R.

# Like a solver's samples of a metabolic network. Each of `free` pathways has three reactions in a
# row, and feeds two junctions, of which some carry very little. Further reactions are blocked, or
# fixed. All but the exactly `closed` ones are off by about `rounding`.
draw_fluxes <- function(noise, n, free, rounding = 1e-13) {
  pathways <- matrix(noise(n * free), n)
  for (k in seq_len(free)[-1]) pathways[, k] <- pathways[, k] + 0.6 * pathways[, sample(k - 1, 1)]
  times <- function(columns, factors) pathways[, columns] * rep(factors, each = n)
  ratios <- function(count) sample(c(-2, -1, 0.5, 1, 3), count, TRUE)
  junctions <- (times(c(1:free, 1:free), ratios(2 * free)) +
                  times(c(2:free, 1, 3:free, 1:2), ratios(2 * free))) *
    rep(sample(c(1, 1, 1e-3), 2 * free, TRUE), each = n)
  parts <- list(step = times(rep(1:free, 3), ratios(3 * free)), junction = junctions,
                blocked = matrix(0, n, free), fixed = matrix(3.15, n, 2))
  parts <- lapply(parts, function(part) part + rounding * stats::rnorm(length(part)))
  parts$closed <- matrix(0, n, free)
  X <- do.call(cbind, parts)
  colnames(X) <- paste0(rep(names(parts), vapply(parts, ncol, 1L)), sequence(sapply(parts, ncol)))
  X[, sample(ncol(X))]
}

warns_of_rounding <- function(X) {
  causes <- suppressMessages(warning_causes(paralingam::paralingam(X, constant = "drop")))
  "rounding" %in% causes
}

fluxes_called_rounding <- function(tables, noise) {
  mean(replicate(tables, {
    warns_of_rounding(draw_fluxes(noise, 300, 4, 10^stats::runif(1, -15, -11)))
  }))
}

# A valid chain of positive amounts, each in units of its own between 1e-12 and 1e3.
units_called_rounding <- function(tables, noise, is_centred = FALSE) {
  mean(replicate(tables, {
    X <- chain_of_four(noise, 300)
    X <- scale(X, if (is_centred) TRUE else apply(X, 2, min), 10^stats::runif(4, -3, 12))
    warns_of_rounding(X)
  }))
}
