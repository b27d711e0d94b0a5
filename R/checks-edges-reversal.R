# The direction of an edge between equations of any kinds, by their likelihoods.

# As `reversal_tests()`, on a `view`. Both ways round, both ends get the other parents of both.
refitted_reversal <- function(view, cause, node) {
  nodes <- view$model$nodes
  if (node %in% view$model$outcome || nodes$determined[cause]) {
    return(rep(NA_real_, 3))
  }
  others <- setdiff(c(parents_in(view, node), parents_in(view, cause)), cause)
  curved <- unlist(nodes$curved[c(cause, node)])
  rows_of <- function(target, added = NULL, is_curved = FALSE) {
    equation <- new_equation(nodes, target, c(others, added))
    equation$curved <- c(setdiff(curved, added), added[is_curved])
    priced_likelihoods(equation, view$unadjusted)
  }
  reverses <- lapply(unique(c(FALSE, nodes$coding[[node]]$may_curve)), rows_of, target = cause,
                     added = node)
  best <- which.max(vapply(reverses, function(logs) sum(logs[, "priced"]), numeric(1)))
  ratios <- rows_of(cause) + rows_of(node, cause, cause %in% nodes$curved[[node]]) -
    rows_of(node) - reverses[[best]]
  log_ratio <- sum(ratios[, "priced"])
  # To win only by having fewer coefficients, or only by having more, settles nothing.
  margin <- max(0, min(sign(log_ratio) * colSums(ratios)))
  # Two equations that are all but the same differ by little, and with hardly any spread.
  p_value <- max(2 * stats::pnorm(-margin / (sqrt(nrow(ratios)) * stats::sd(ratios[, "priced"]))),
                 exp(-margin), na.rm = TRUE)
  c(log_ratio, p_value, if (any(view$is_coarse[c(cause, node)])) NA else 0)
}

# Each row's log likelihood: as it is, and less its share of the price of the coefficients.
priced_likelihoods <- function(equation, sample) {
  fit <- fit_equation(equation, sample)
  kind <- kind_of(equation)
  logs <- kind$log_likelihood(with_estimates(equation, list(fit), sample),
                              sample_signal(equation, fit, sample), response_of(equation, sample),
                              function(residuals) noise_density(residuals)(residuals))
  coefficients <- sum(term_widths(equation)) +
    kind$extra_parameters(c(equation, sample["aliasing"]))
  cbind(plain = logs, priced = logs - coefficients * log(length(logs)) / (2 * length(logs)))
}
