# The claims of additive_lingam(). It needs claims.R, accuracy.R and measured-tables.R.

quiet_additive <- function(...) suppressWarnings(paralingam::additive_lingam(...))

# Two correlated causes, `first` and `second`, of `y`. Its signal has the slope 0.8 in the first.
responses <- list(
  line = function(signal, noise) signal + noise,
  log = function(signal, noise) exp(signal + noise),
  floor = function(signal, noise) pmax(signal + noise, stats::quantile(signal + noise, 0.25)),
  `both limits` = function(signal, noise) pmin(pmax(signal + noise, -0.7), 1),
  score = function(signal, noise) {
    ordered(findInterval(signal + stats::rlogis(length(signal)), c(-1, 0.5, 2)))
  }
)

two_causes <- function(n, noise, respond, bend = identity) {
  first <- unit_variance(stats::runif(n))
  second <- 0.6 * first + 0.8 * unit_variance(stats::rexp(n))
  signal <- 0.8 * first - 0.6 * bend(second)
  data.frame(first, second, y = respond(signal, unit_variance(noise(n))))
}

causes_first <- paralingam::prior_knowledge(tiers = list("first", "second", "y"))

# With the order given: how often y gets the right scale, and then the weight's bias and coverage.
weight_claims <- function(tables, noise, response, n = 500) {
  runs <- replicate(tables, {
    fit <- quiet_additive(two_causes(n, noise, responses[[response]]), prior = causes_first)
    edges <- paralingam::tidy(fit, conf.int = TRUE)
    edge <- edges[edges$from == "first" & edges$to == "y", ][1, ]
    is_right <- edge$scale %in% switch(response, log = "log", score = "log odds", "linear")
    c(right_scale = is_right, called_curve = mean(edges$shape == "curve"),
      bias = if (is_right) edge$estimate / 0.8 - 1 else NA,
      coverage = if (is_right) edge$conf.low < 0.8 && edge$conf.high > 0.8 else NA)
  })
  rowMeans(runs, na.rm = TRUE)
}

bends <- list(none = identity, slight = function(x) 2 * tanh(x / 1.5),
              strong = function(x) 3 * sin(1.5 * pmin(x, 2)))

# The share of a term that its bands cover, within the middle 90% of the parent.
band_claims <- function(tables, noise, bend, replicates = 100, n = 500) {
  rowMeans(replicate(tables, {
    X <- two_causes(n, noise, responses$line, bend)
    fit <- quiet_additive(X, prior = causes_first)
    term <- function(x) -0.6 * bend(x)
    covered <- function(x) {
      curve <- paralingam::edge_curves(x, "second", "y")
      curve <- curve[findInterval(curve$value, stats::quantile(X$second, c(0.05, 0.95))) == 1, ]
      truth <- term(curve$value) - mean(term(X$second))
      mean(curve$conf.low < truth & truth < curve$conf.high)
    }
    c(fit = covered(fit), bootstrap = covered(paralingam::bootstrap_lingam(fit, replicates)))
  }))
}

# The mean number of edges among 20 unrelated columns of every kind.
edges_by_chance <- function(tables, noise, n = 300) {
  mean(replicate(tables, {
    columns <- lapply(rep(responses, 3), function(respond) {
      respond(numeric(n), unit_variance(noise(n)))
    })
    groups <- replicate(5, factor(sample(4, n, TRUE, c(50, 30, 18, 2))), simplify = FALSE)
    nrow(paralingam::tidy(quiet_additive(list2DF(stats::setNames(c(columns, groups), 1:20)))))
  }))
}

flawed_noises <- list(
  none = function(signal, noise) noise,
  product = function(signal, noise) noise + 0.3 * signal^2,
  spread = function(signal, noise) noise * exp(0.5 * tanh(signal)),
  hidden = local({
    hidden <- NULL
    function(signal, noise) {
      if (length(hidden) != length(noise) || stats::runif(1) < 0.25) {
        hidden <<- unit_variance(stats::rexp(length(noise)))
      }
      noise + hidden
    }
  })
)

# On graphs of 8 variables: the F1, how often each check objects, and among the edges that
# `check_edges()` calls settled by the noise, the share that are reversed.
check_claims <- function(tables, ..., n = 500) {
  draw <- function() measured_graph(n, 8, degree = 3, ...)
  runs <- replicate(tables, {
    truth <- draw()
    fit <- quiet_additive(truth$data)
    checks <- paralingam::check_edges(fit)
    found <- tidy_edges(fit)
    is_settled <- checks$oriented_by == "noise"
    c(f1 = 2 * sum(found %in% truth$edges) / max(1, length(c(found, truth$edges))),
      edges_object = any(!checks$problem %in% c("none", NA)),
      assumptions_object = !paralingam::check_assumptions(fit)$independent,
      settled = sum(is_settled), edges = length(found),
      reversed = sum(is_settled & paste(checks$to, checks$from) %in% truth$edges))
  })
  means <- rowMeans(runs)
  c(means[1:3], settled = means[["settled"]] / means[["edges"]],
    settled_wrongly = means[["reversed"]] / means[["edges"]])
}

# How much more likely each new row is than under `sparse_lingam()`.
held_out_gain <- function(tables, ..., n = 500) {
  draw <- function() measured_graph(2 * n, 8, degree = 3, ...)
  mean(replicate(tables, {
    X <- draw()$data
    fits <- list(quiet_additive(X[1:n, ]), suppressWarnings(paralingam::sparse_lingam(X[1:n, ])))
    -diff(vapply(fits, function(fit) c(stats::logLik(fit, X[-(1:n), ])), numeric(1))) / n
  }))
}
