# Turns the edges whose ends are dependent into pairs, and fits the weights around those. `scaled`
# is the standardised table, and `regressions` are the core's.

# Gives the new `regressions`, their `noise`, and the `pairs`.
flag_and_refit <- function(scaled, regressions, flags, settings) {
  noise <- noise_of(scaled, regressions$edges)
  graph <- list(regressions = regressions, noise = noise)
  pairs <- with_flagged(NULL, graph, TRUE, settings)
  fitted <- 0
  # A hidden cause of three variables shows more plainly once one of its false edges is gone.
  while (length(pairs$first) > fitted) {
    graph <- refit_around_pairs(scaled, regressions, noise, pairs, flags, settings)
    changed <- pairs$second[seq_along(pairs$second) > fitted]
    fitted <- length(pairs$first)
    edges <- graph$regressions$edges
    pairs <- with_flagged(pairs, graph, edges$from %in% changed | edges$to %in% changed, settings)
  }
  c(graph, list(pairs = pairs))
}

# Tests the edges that `is_due` marks, and adds those that fail to `pairs`.
with_flagged <- function(pairs, graph, is_due, settings) {
  edges <- graph$regressions$edges
  is_tested <- is_due & !edges$to %in% graph$regressions$determined &
    !is_among(edges$from, edges$to, pairs)
  from <- edges$from[is_tested]
  to <- edges$to[is_tested]
  p_values <- regression_p_values(graph$noise, from, to, settings)
  flagged <- which(p_values <= settings$alpha)
  list(first = c(pairs$first, from[flagged]), second = c(pairs$second, to[flagged]),
       p.value = c(pairs$p.value, p_values[flagged]))
}

# Tests the other direction too, and adds the `verdict`. The clearest pairs come first.
judged_pairs <- function(noise, pairs, settings) {
  reverse <- regression_p_values(noise, pairs$second, pairs$first, settings)
  pairs$p.value <- pmax(pairs$p.value, reverse)
  pairs$verdict <- c("undecided", "dependent")[1 + (pairs$p.value <= settings$alpha) %in% TRUE]
  lapply(pairs, `[`, order(pairs$p.value))
}

# What each variable's parents leave of it.
noise_of <- function(scaled, edges) {
  edges$estimate <- edges$standardized
  noise <- scaled
  for (incoming in split(seq_along(edges$to), edges$to)) {
    node <- edges$to[incoming[1]]
    noise[, node] <- scaled[, node] - parents_sum(scaled, edges, incoming)
  }
  noise
}

# Gives the `regressions` without the pairs' edges and those that they had induced, and the `noise`.
refit_around_pairs <- function(scaled, regressions, noise, pairs, flags, settings) {
  edges <- regressions$edges
  is_required <- logical(length(edges$to))
  if (!is.null(flags)) is_required <- has_flag(flags[cbind(edges$from, edges$to)], "required")
  is_kept <- is_required | !is_among(edges$from, edges$to, pairs)
  order <- regressions$order
  for (node in order[order %in% pairs$second]) {
    incoming <- which(edges$to == node & is_kept)
    # The noise of a partner that is also a parent would leave that parent's weight undefined.
    partners <- setdiff(pairs$first[pairs$second == node], edges$from[incoming])
    parents <- scaled[, edges$from[incoming], drop = FALSE]
    weights <- pruned_weights(
      scaled[, node], parents, is_required[incoming], settings,
      fixed = shared_noise(noise, partners, pairs, order[seq_len(match(node, order) - 1)])
    )
    edges$standardized[incoming] <- weights
    edges$estimate[incoming] <-
      weights * regressions$scale[node] / regressions$scale[edges$from[incoming]]
    is_kept[incoming] <- weights != 0
    noise[, node] <- scaled[, node] - parents %*% weights
    regressions$unexplained[node] <- sqrt(mean(noise[, node]^2))
  }
  regressions$edges <- lapply(edges, `[`, is_kept)
  list(regressions = regressions, noise = noise)
}

# All that the `earlier` noises say of a variable's own: its `partners`' noise, each less what it
# shares with the others that pairs join it to.
shared_noise <- function(noise, partners, pairs, earlier) {
  if (length(partners) == 0) {
    return(noise[, 0])
  }
  is_earlier <- pairs$second %in% earlier
  joined <- joined_to(partners, pairs$first[is_earlier], pairs$second[is_earlier])
  others <- setdiff(joined, partners)
  residuals_on(noise[, others, drop = FALSE], noise[, partners, drop = FALSE], 1e-7)
}

# The weights of `parents` with `fixed` held, by backward steps on the BIC. Dropped ones are 0.
pruned_weights <- function(response, parents, is_required, settings, fixed) {
  weights <- numeric(ncol(parents))
  if (ncol(parents) == 0) {
    return(weights)
  }
  price <- settings$penalty * log(settings$rows)
  drop_one <- function(fit) {
    gains <- replace(fit$slopes^2 / diag(fit$inverse), !fit$columns %in% which(!is_required), Inf)
    least <- which.min(gains)
    freedom <- max(1, settings$rows - length(fit$columns) - 1)
    if (length(least) > 0 && gains[least] * freedom < price * fit$squares) {
      share <- fit$inverse[-least, least] / fit$inverse[least, least]
      rest <- fit$inverse[-least, -least, drop = FALSE]
      list(columns = fit$columns[-least], slopes = fit$slopes[-least] - share * fit$slopes[least],
           inverse = rest - outer(share, fit$inverse[least, -least]),
           squares = fit$squares + gains[least])
    }
  }
  whole <- linear_fit(cbind(parents, fixed), response, 1e-10)
  fit <- stepwise(list(columns = whole$kept, slopes = whole$coefficients,
                       inverse = chol2inv(whole$triangle), squares = sum(whole$residuals^2)),
                  drop_one)
  is_parent <- fit$columns <= length(weights)
  replace(weights, fit$columns[is_parent], fit$slopes[is_parent])
}
