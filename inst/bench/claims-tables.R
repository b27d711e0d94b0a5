# Simulations of the warnings about tables as they are really measured: how often each fires on
# valid tables and on faulty ones, and whether its advice helps. They build on claims.R and
# claims-cohort.R. run-claims-tables.R runs them at length, and the tests briefly.

row_causes <- c("repeated_rows", "identifier", "fragile_edges", "shared_spread")

is_warned <- function(code, causes) any(warning_causes(code) %in% causes)

edge_total <- function(fit) nrow(paralingam::tidy(fit))

quiet_sparse <- function(X, ...) suppressWarnings(paralingam::sparse_lingam(X, ...))

# Each variable has up to two parents. With `whole` weights, ratings and counts stay whole numbers.
draw_graph_table <- function(noise, n, p, whole = FALSE) {
  X <- matrix(noise(n * p), n)
  for (k in 2:p) {
    parents <- sample.int(k - 1, min(k - 1, sample(0:2, 1)))
    weights <- sample(c(-1, 1), length(parents), TRUE) *
      if (whole) 1 else stats::runif(length(parents), 0.4, 0.9)
    X[, k] <- X[, k] + X[, parents, drop = FALSE] %*% weights
  }
  X
}

valid_tables_warned <- function(tables, noise) {
  mean_over(tables, function(table) {
    warned <- function(fit, ...) is_warned(fit(draw_graph_table(noise, ...)), row_causes)
    c(small = warned(paralingam::paralingam, 50, 3, whole = TRUE),
      whole = warned(paralingam::paralingam, 300, 6, whole = TRUE),
      long = warned(paralingam::paralingam, 200, 15),
      wide = warned(paralingam::sparse_lingam, 60, 40),
      unrelated = is_warned(paralingam::paralingam(matrix(noise(100 * 30), 100)), row_causes))
  })
}

# Each table has no true edge. `mend()` follows the warning's advice.
row_fault_claims <- function(tables, draw, mend = identity, ...) {
  mean_over(tables, function(table) {
    X <- draw()
    warned <- is_warned(fit <- paralingam::sparse_lingam(X, ...), c(row_causes, "dominant_row"))
    c(warned = warned, edges = edge_total(fit),
      edges_after_advice = edge_total(quiet_sparse(mend(X), ...)))
  })
}

draw_rare_genes <- function(cells = 2) {
  rare <- replicate(80, replace(numeric(80), sample(80, cells), 1 + stats::rpois(cells, 2)))
  log1p(cbind(rare, matrix(stats::rpois(80 * 20, 2), 80)))
}

draw_bad_samples <- function(bad = 1) {
  X <- matrix(stats::rexp(100 * 50), 100)
  X[seq_len(bad), ] <- 15 * sample(c(-1, 1), 50 * bad, TRUE)
  X
}

draw_noisy_batch <- function(spread = 5, noise = stats::rexp) {
  data.frame(matrix(standard(noise)(100 * 60), 100) * rep(c(spread, 1), c(10, 90)),
             batch = gl(10, 10))
}

scaled_within_batches <- function(X) {
  X[-ncol(X)] <- lapply(X[-ncol(X)], function(x) x / stats::ave(x, X$batch, FUN = stats::sd))
  X
}

# x causes y, and `record` is done to those that are `recorded`. The shares of tables in which the
# noise is said to settle the right direction, and the wrong one.
recording_claims <- function(tables, noise, record, recorded = "y") {
  mean_over(tables, function(table) {
    X <- data.frame(x = standard(noise)(500))
    X$y <- 0.5 * X$x + standard(noise)(500)
    X[recorded] <- lapply(X[recorded], record)
    checks <- paralingam::check_edges(suppressWarnings(paralingam::paralingam(X)))
    is_settled <- checks$oriented_by == "noise" & checks$problem %in% "none"
    c(right = any(is_settled & checks$from == "x"), wrong = any(is_settled & checks$from == "y"))
  })
}

with_floor <- function(x) pmax(x, stats::quantile(x, 0.25))
as_rating <- function(x) findInterval(x, stats::quantile(x, c(0.5, 0.8, 0.95)))

# How often the checks find a misfit, when the log hazard or log odds is `signal(m)`. From time 0.7
# on, the log hazard is `later(m)`. Times are rounded up to a `grid`.
misfits_found <- function(tables, noise, signal, later = signal, grid = 1e-6, n = 500) {
  noise <- standard(noise)
  mean_over(tables, function(table) {
    X <- data.frame(x = noise(n), age = stats::runif(n), other = noise(n))
    X$m <- 0.7 * X$x + 0.7 * noise(n)
    time <- stats::rexp(n, 0.5 * exp(signal(X$m)))
    time <- ifelse(time < 0.7, time, 0.7 + stats::rexp(n, 0.5 * exp(later(X$m))))
    time <- ceiling(time / grid) * grid
    found <- function(outcome) {
      X$outcome <- outcome
      fit <- suppressWarnings(paralingam::paralingam(X, covariates = "age", outcome = "outcome"))
      any(paralingam::check_assumptions(fit)$equations$found)
    }
    c(cox = found(survival::Surv(pmin(time, 3), time < 3)),
      logistic = found(stats::rlogis(n) < signal(X$m) - 0.5))
  })
}

# Subjects have levels, and x has the weight 0.5 on its own past. `leaves(x, level)` is the chance
# of dropping out after a visit.
draw_leaving_panel <- function(noise, subjects, spread = function(time) 1,
                               leaves = function(x, level) 0, visits = 6) {
  level <- stats::rnorm(subjects)
  x <- y <- numeric(subjects)
  stays <- rep(TRUE, subjects)
  rows <- list()
  for (time in -20:visits) {
    x <- level + 0.5 * x + spread(time) * noise(subjects)
    y <- 0.6 * x + 0.3 * y + spread(time) * noise(subjects)
    if (time < 1) next
    rows[[time]] <- data.frame(id = seq_len(subjects), time, x, y)[stays, ]
    stays <- stays & stats::runif(subjects) > leaves(x, level)
  }
  do.call(rbind, rows)
}

# `kept(rows)` follows a warning's advice.
panel_shock_claims <- function(tables, noise, subjects, ..., kept = identity) {
  noise <- standard(noise)
  mean_over(tables, function(table) {
    rows <- kept(draw_leaving_panel(noise, subjects, ...))
    warned <- is_warned(
      fit <- paralingam::var_lingam(rows, id = "id", time = "time", subject_effects = TRUE),
      c("drop_out", "changing_spread")
    )
    c(warned = warned, lagged_bias = paralingam::adjacency_matrix(fit, lag = 1)["x", "x"] - 0.5,
      same_time_bias = paralingam::adjacency_matrix(fit)["x", "y"] - 0.6)
  })
}

# Of six independent variables and an outcome, `column` is missing in 60% of 300 rows. The share of
# tables with a false edge at it.
imputed_false_edges <- function(tables, column) {
  mean_over(tables, function(table) {
    X <- data.frame(matrix(stats::runif(1800), 300), dead = factor(stats::rbinom(300, 1, 0.5)))
    X[1:180, column] <- NA
    imputed <- mice::mice(X, 3, maxit = 1, printFlag = FALSE)
    edges <- paralingam::tidy(suppressWarnings(paralingam::paralingam(imputed, outcome = "dead")))
    c(false_edge = column %in% c(edges$from, edges$to))
  })
}
