# Random graphs, recorded as tables really are. It needs accuracy.R.

effect_shapes <- list(
  saturating = function(x) tanh(1.5 * x), valley = function(x) pmin(x^2, 9),
  threshold = function(x) pmax(x, 0), wave = function(x) sin(1.5 * x),
  convex = function(x) exp(0.7 * pmin(x, 3))
)

# For each way to record a variable: what its children see, and what the table holds.
recorders <- local({
  measurement <- function(record) {
    function(signal, noise) {
      x <- unit_variance(signal() + 0.7 * noise)
      list(cause = x, column = record(x))
    }
  }
  positive <- function(x) x - min(x) + 0.5
  list(
    plain = measurement(positive), logged = measurement(function(x) exp(0.7 * x)),
    floored = measurement(function(x) positive(pmax(x, stats::quantile(x, 0.2)))),
    ordinal = function(signal, noise) {
      latent <- 1.5 * signal() + stats::rlogis(length(noise))
      score <- findInterval(latent, stats::quantile(latent, c(0.4, 0.7, 0.9)))
      list(cause = unit_variance(score), column = ordered(score))
    },
    nominal = function(signal, noise) {
      odds <- exp(1.5 * cbind(0, signal(), signal()))
      level <- factor(LETTERS[max.col(odds / stats::rexp(length(odds)), "first")])
      list(cause = level, column = level)
    }
  )
})

# `curved` is the share of edges that bend, and `...` the shares of the variables for each recorder.
# `flaw(signal, noise)` may change the noise of a variable, given its parents' summed effects.
measured_graph <- function(n, p, ..., degree = 4, noises = names(accuracy_noises), curved = 0,
                           flaw = function(signal, noise) noise) {
  shares <- c(..., plain = 1 - sum(...))
  names <- paste0("V", sample.int(p))
  variables <- list()
  edges <- character()
  effect_of <- function(variable) {
    x <- variable$cause
    shape <- if (is.factor(x)) function(x) sample.int(nlevels(x))[x] else
      if (stats::runif(1) < curved) effect_shapes[[sample.int(5, 1)]] else identity
    sample(c(-1, 1), 1) * stats::runif(1, 0.5, 1) * unit_variance(shape(x))
  }
  for (name in names) {
    parents <- variables[stats::runif(length(variables)) < degree / p]
    edges <- c(edges, paste(names(parents), name, recycle0 = TRUE))
    noise <- unit_variance(accuracy_noises[[sample(noises, 1)]](n))
    signal <- function() {
      sum <- Reduce(`+`, lapply(parents, effect_of), numeric(n))
      sum + 0.7 * (flaw(sum, noise) - noise)
    }
    variables[[name]] <- recorders[[sample(names(shares), 1, prob = shares)]](signal, noise)
  }
  list(data = list2DF(lapply(variables[paste0("V", seq_len(p))], `[[`, "column")), edges = edges)
}

everything_graph <- function(n, p) {
  measured_graph(n, p, curved = 0.3, logged = 0.3, ordinal = 0.15, nominal = 0.1, floored = 0.15)
}

measured_case <- function(tables, ...) {
  arguments <- list(...)
  accuracy_case(tables, function() do.call(measured_graph, arguments))
}

# The smaller come first, since a peer is not tried on a case larger than one that took too long.
measured_cases <- list(
  small = measured_case(10, 150, 10, degree = 3, curved = 0.3, logged = 0.5),
  linear = measured_case(4, 500, 30),
  curved = measured_case(4, 500, 30, noises = "gaussian", curved = 1),
  `half curved` = measured_case(4, 500, 30, curved = 0.5),
  logged = measured_case(4, 500, 30, logged = 1),
  panel = measured_case(4, 500, 30, curved = 0.3, logged = 0.5),
  categories = measured_case(4, 1000, 20, ordinal = 0.25, nominal = 0.15),
  limits = measured_case(4, 1000, 20, floored = 0.3),
  everything = accuracy_case(4, function() everything_graph(1000, 20)),
  `wide panel` = measured_case(1, 500, 200, curved = 0.3, logged = 0.5),
  `square panel` = measured_case(1, 1000, 1000, curved = 0.3, logged = 0.5)
)

# Methods that cannot take factors get their codes.
on_codes <- function(method) {
  replace(method, "learn", list(function(X) method$learn(data.matrix(X))))
}

measured_methods <- c(
  accuracy_methods["additive_lingam"],
  lapply(accuracy_methods[c("sparse_lingam", "paralingam", "ges")], on_codes),
  list(
    tabu = list(package = "bnlearn", learn = function(X) {
      X <- list2DF(lapply(as.data.frame(X), function(x) if (is.factor(x)) x else as.double(x)))
      score <- if (any(vapply(X, is.factor, logical(1)))) "bic-cg" else "bic-g"
      arcs <- bnlearn::arcs(bnlearn::tabu(X, score = score, k = log(nrow(X))))
      paste(arcs[, 1], arcs[, 2])
    }),
    lingam_lim = on_codes(list(package = "lingamr", learn = function(X) {
      fit <- lingamr::lingam_lim(scale(X), rep(TRUE, ncol(X)))
      edges_in(t(fit$adjacency_matrix), colnames(X))
    }))
  )
)
