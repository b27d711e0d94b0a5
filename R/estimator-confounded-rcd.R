# Repetitive causal discovery. The core finds the ancestors: see src/core/rcd/.

# Its time grows with the cube of their number.
most_rcd_variables <- 60

check_rcd_size <- function(count) {
  if (count > most_rcd_variables) {
    fail("too_many_variables",
         paste("RCD takes at most", most_rcd_variables, "variables, and there are",
               paste0(count_text(count), ".")),
         "Use fewer, or `method = \"refit\"`.")
  }
}

# As `flag_and_refit()` gives, with the `stats`.
rcd_graph <- function(data, settings, flags, is_exogenous) {
  started <- proc.time()[["elapsed"]]
  scaled <- unit_scaled(data$values)
  check_full_rank(scaled, data$variables, "RCD cannot allow for")
  count <- ncol(scaled)
  flags <- flags %||% matrix(as.raw(0), count, count)
  freedom <- pmax(settings$rows - seq_len(count) - 1, 1)
  adjusted <- critical_square(settings$alpha / max(1, choose(count, 2)), freedom[count])
  found <- core_rcd_ancestors(scaled, data$covariates %||% scaled[, 0], flags, list(
    alpha = settings$alpha, critical = critical_square(settings$alpha, freedom),
    last_critical = adjusted, simd = simd_level(), threads = settings$threads
  ), settings$report)
  if (!is.null(found$failure)) fail_test_memory()
  seconds <- proc.time()[["elapsed"]] - started
  result <- regress_on_ancestors(data, found, flags, settings)
  regressions <- result$groups[[1]]
  noise <- noise_of(scaled, regressions$edges)
  pairs <- correlated_pairs(noise, regressions, is_exogenous, adjusted, settings)
  # Weights that one pair had biased can make another, which goes when they are fitted again.
  refitted <- refit_around_pairs(scaled, regressions, noise, pairs, flags, settings)$noise
  pairs <- lapply(pairs, `[`, pair_squares(refitted)[cbind(pairs$first, pairs$second)] > adjusted)
  # These did not have to pass a test to become edges.
  is_required <- has_flag(flags[cbind(regressions$edges$from, regressions$edges$to)], "required")
  pairs <- with_flagged(pairs, list(regressions = regressions, noise = noise), is_required,
                        settings)
  c(refit_around_pairs(scaled, regressions, noise, pairs, flags, settings),
    list(pairs = pairs, stats = replace(result$stats, "order_seconds", seconds)))
}

# The squared correlation that is just significant.
critical_square <- function(alpha, freedom) {
  stats::qbeta(alpha, 0.5, freedom / 2, lower.tail = FALSE)
}

regress_on_ancestors <- function(data, found, flags, settings) {
  # Names settle ties, so that the order of the columns does not.
  order <- order(colSums(found$is_earlier), data$variables, method = "radix")
  flags <- as_flags(has_flag(flags, "precedes"), has_flag(flags, "forbidden") | !found$is_ancestor,
                    has_flag(flags, "required"))
  result <- regress_in_order(data$values, order, settings, flags)
  banned <- result$groups[[1]]$banned
  result$groups[[1]]$banned <- lapply(banned, `[`, found$is_ancestor[cbind(banned$from, banned$to)])
  result
}

# The lesser of two squared correlations: alone, and given the rest. One of them is 0 for two
# variables that only share a partner.
pair_squares <- function(noise) {
  products <- cross_product(noise)
  pmin(stats::cov2cor(products)^2, stats::cov2cor(solve(products, tol = 0))^2)
}

# Exogenous variables are allowed to be correlated.
correlated_pairs <- function(noise, regressions, is_exogenous, critical, settings) {
  edges <- regressions$edges
  places <- seq_along(regressions$order) - 1
  first <- regressions$order[sequence(places)]
  second <- rep(regressions$order, places)
  chosen <- which(pair_squares(noise)[cbind(first, second)] > critical &
                    !is_among(first, second, list(first = edges$from, second = edges$to)) &
                    !(is_exogenous[first] & is_exogenous[second]))
  list(first = first[chosen], second = second[chosen],
       p.value = regression_p_values(noise, first[chosen], second[chosen], settings))
}
