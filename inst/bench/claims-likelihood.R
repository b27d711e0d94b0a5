# Whether logLik() prefers the true graph. It needs claims.R.

# The chain V1 -> V2 -> V3 -> V4, and its rivals. A Gaussian likelihood ties the first three.
chain_rivals <- list(
  true = cbind(1:3, 2:4), reversed = cbind(2:4, 1:3), one_reversed = cbind(c(2, 2, 3), c(1, 3, 4)),
  one_missing = cbind(2:3, 3:4), complete = t(utils::combn(4, 2))
)

fit_with_arcs <- function(arcs, X) {
  pairs <- as.matrix(expand.grid(1:4, 1:4))
  is_barred <- pairs[, 1] != pairs[, 2] & !paste(pairs[, 1], pairs[, 2]) %in%
    paste(arcs[, 1], arcs[, 2])
  named <- function(ends) matrix(paste0("V", ends), ncol = 2)
  prior <- paralingam::prior_knowledge(whitelist = named(arcs),
                                       blacklist = named(pairs[is_barred, ]))
  suppressWarnings(paralingam::paralingam(X, prior = prior))
}

# For each rival, the share of tables in which the true graph does better: on `n` new rows, and by
# the BIC of the `n` fitted ones.
true_chain_preferred <- function(tables, noise, n, rivals = names(chain_rivals)[-1]) {
  rowMeans(replicate(tables, {
    X <- chain_of_four(noise, 2 * n)
    fits <- lapply(chain_rivals[c("true", rivals)], fit_with_arcs, X[seq_len(n), ])
    new <- vapply(fits, function(fit) c(stats::logLik(fit, X[-seq_len(n), ])), numeric(1))
    bic <- suppressWarnings(vapply(fits, stats::BIC, numeric(1)), "paralingam_warning_heavy_tails")
    c(new = new[[1]] > new[-1], BIC = bic[[1]] < bic[-1])
  }))
}
