# D'Agostino and Pearson's omnibus test, which needs only the skewness and the kurtosis.

# A stricter level than usual, since taking Gaussian noise for non-Gaussian is the harmful mistake.
normality_level <- 0.01

normality_table <- function(variables, skewness, kurtosis, n) {
  # The approximations need eight rows.
  statistic <- (n >= 8) * (skewness_score(skewness, pmax(n, 8))^2 +
                             kurtosis_score(kurtosis, pmax(n, 8))^2)
  p_value <- stats::pchisq(statistic, 2, lower.tail = FALSE)
  adjusted <- stats::p.adjust(p_value, "holm")
  list2DF(list(variable = variables, skewness = skewness, kurtosis = kurtosis,
               statistic = statistic, p.value = p_value, p.adjusted = adjusted,
               gaussian = adjusted > normality_level))
}

skewness_score <- function(skewness, n) {
  n <- as.double(n)
  scaled <- skewness * sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
  tails <- 3 * (n^2 + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
  spread <- sqrt(2 * (tails - 1)) - 1
  asinh(scaled * sqrt((spread - 1) / 2)) / sqrt(log(spread) / 2)
}

# Anscombe and Glynn's transformation.
kurtosis_score <- function(kurtosis, n) {
  n <- as.double(n)
  variance <- 24 * n * (n - 2) * (n - 3) / ((n + 1)^2 * (n + 3) * (n + 5))
  scaled <- (kurtosis - 3 * (n - 1) / (n + 1)) / sqrt(variance)
  skew <- 6 * (n^2 - 5 * n + 2) / ((n + 7) * (n + 9)) *
    sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
  freedom <- 6 + 8 / skew * (2 / skew + sqrt(1 + 4 / skew^2))
  # Very flat distributions fall off the end of the transformation.
  stretch <- pmax(1 + scaled * sqrt(2 / (freedom - 4)), 1e-3)
  (1 - 2 / (9 * freedom) - ((1 - 2 / freedom) / stretch)^(1 / 3)) / sqrt(2 / (9 * freedom))
}

# Goes by the residuals that the order was found from, so it needs neither edges nor rows.
normality_of <- function(model) {
  tested <- noisy_nodes(model)
  if (is_coded(model$nodes)) {
    # A curve has a direction whatever the noise.
    edges <- model$edges[!model$edges$is_curved, ]
    is_line <- edges$from %in% tested & edges$to %in% tested
    tested <- intersect(tested, c(edges$from[is_line], edges$to[is_line]))
  }
  nodes <- model$nodes[tested, ]
  rows <- node_rows(model)[tested]
  table <- normality_table(nodes$name, nodes$skewness, nodes$kurtosis, rows)
  table$visit <- nodes$label_of_visit
  table
}

gaussian_looking <- function(model) {
  table <- normality_of(model)
  table$variable[table$gaussian]
}
