# Simulated experiments with a known graph. Each gives its `data`, whose column `target` says what
# each row perturbed, and its `adjacency` [from, to].

# With `hubs`, a parent is drawn in proportion to the children that it has already. A share `back`
# of the edges are then turned against the order, which makes cycles.
draw_wiring <- function(p, degree, hubs = FALSE, back = 0) {
  graph <- matrix(FALSE, p, p)
  pull <- rep(1, p)
  for (k in seq_len(p)[-1]) {
    count <- if (hubs) min(k - 1, 1 + rpois(1, max(0, degree / 2 - 1))) else
      rbinom(1, k - 1, min(1, degree / p))
    parents <- sample.int(k - 1, count, prob = pull[seq_len(k - 1)])
    pull[parents] <- pull[parents] + hubs
    graph[parents, k] <- TRUE
  }
  turned <- which(graph & runif(p^2) < back, arr.ind = TRUE)
  graph[turned[, 2:1, drop = FALSE]] <- TRUE
  graph[turned[runif(nrow(turned)) < 0.7, , drop = FALSE]] <- FALSE
  graph
}

as_experiment <- function(X, graph, target, weights = NULL) {
  shuffle <- sample.int(ncol(X))
  names <- paste0("v", order(shuffle))
  dimnames(graph) <- list(names, names)
  colnames(X) <- names
  labels <- vapply(target, function(own) paste(names[own], collapse = ";"), character(1))
  list(data = data.frame(X[, shuffle], target = labels), adjacency = graph[shuffle, shuffle],
       weights = weights[shuffle, shuffle])
}

experiment_noises <- list(
  gaussian = rnorm, skewed = function(n) rexp(n) - 1,
  discrete = function(n) (rbinom(n, 3, 0.3) - 0.9) / sqrt(0.63),
  zeros = function(n) (rexp(n) * rbinom(n, 1, 0.5) - 0.5) / sqrt(0.75)
)

# A share `targeted` of the variables get `each` rows, with `together` targets in a row. A target is
# set to `level` deviations, or keeps the share `kept` of its own value, as in a weak knockdown.
# Each condition also shifts a share `off_target` of the others, and a hidden cause acts on a share
# `hidden`. Each variable's usual variance is near 1, so that variances say nothing of the order.
draw_experiment <- function(p, controls, each, targeted = 1 / 3, degree = 3, noise = "gaussian",
                            level = -2, kept = 0, off_target = 0, curved = 0, together = 1,
                            hubs = FALSE, hidden = 0) {
  graph <- draw_wiring(p, degree, hubs)
  targets <- sample.int(p, round(targeted * p))
  first <- c(integer(controls), rep(targets, each = each))
  target <- lapply(first, function(own) {
    if (own > 0) unique(c(own, targets[sample.int(length(targets), together - 1)]))
  })
  rows <- split(rep(seq_along(target), lengths(target)), factor(unlist(target), seq_len(p)))
  n <- length(target)
  X <- matrix(0, n, p)
  weights <- graph * runif(p^2, 0.3, 0.9) * sample(c(-1, 1), p^2, TRUE)
  usual <- matrix(0, 500, p)
  factor <- rnorm(n + 500)
  for (k in seq_len(p)) {
    parents <- which(graph[, k])
    is_bent <- runif(length(parents)) < curved
    signal <- function(values) {
      values <- values[, parents, drop = FALSE]
      values[, is_bent] <- 1.5 * tanh(values[, is_bent]) + 0.5 * (pmin(values[, is_bent]^2, 6) - 1)
      drop(values %*% weights[parents, k])
    }
    loading <- (runif(1) < hidden) * runif(1, 0.5, 1)
    usual[, k] <- signal(usual) + rnorm(500) + loading * factor[n + 1:500]
    unit <- sd(usual[, k])
    X[, k] <- (signal(X) + experiment_noises[[noise]](n) + loading * factor[seq_len(n)]) / unit
    usual[, k] <- usual[, k] / unit
    weights[, k] <- weights[, k] / unit
    for (other in targets[runif(length(targets)) < off_target]) {
      X[rows[[other]], k] <- X[rows[[other]], k] + sample(c(-1, 1), 1) * runif(1, 0.5, 1.5)
    }
    X[rows[[k]], k] <- level + if (kept > 0) kept * X[rows[[k]], k] else
      0.5 * rnorm(length(rows[[k]]))
  }
  as_experiment(X, graph, target, weights)
}

# Genes at their steady state, with saturating regulation, feedback, and noise in both transcription
# and measurement. Each is knocked down to the share `kept` in `each` rows. `wander` varies the
# basal rates from row to row.
draw_knockouts <- function(p, controls = 10, each = 1, targeted = 1, degree = 4, hubs = TRUE,
                           back = 0.08, kept = 0, intrinsic = 0.06, measured = 0.03, wander = 0) {
  graph <- draw_wiring(p, degree, hubs, back)
  target <- c(vector("list", controls), rep(sample.int(p, round(targeted * p)), each = each))
  n <- length(target)
  edges <- which(graph, arr.ind = TRUE)
  half <- runif(nrow(edges), 0.05, 0.9)
  steepness <- pmax(1, rnorm(nrow(edges), 2, 1.5))
  strength <- runif(nrow(edges), 1, 5) * sample(c(-1, 1), nrow(edges), TRUE)
  into <- outer(edges[, 2], seq_len(p), `==`) * strength
  basal <- rep(runif(p, -0.5, 2) - colSums(into) / 2, each = n) + wander * rnorm(n * p)
  rates <- matrix(1, n, p)
  rates[cbind(rep(seq_len(n), lengths(target)), unlist(target))] <- kept
  jitter <- matrix(rnorm(n * p), n)
  X <- rates / 2
  for (step in 1:60) {
    bound <- 1 / (1 + (half / t(X)[edges[, 1], , drop = FALSE])^steepness)
    level <- rates * plogis(basal + crossprod(bound, into))
    X <- (X + pmax(level + intrinsic * sqrt(level) * jitter, 0)) / 2
  }
  X <- pmax(X * exp(2 * measured * rnorm(n * p)) + measured / 2 * rnorm(n * p), 0)
  as_experiment(X, graph, target)
}
