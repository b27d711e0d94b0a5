# The claims about experiments. It needs experiment-tables.R.

fit_experiment <- function(known, estimator = paralingam::sparse_lingam, ...) {
  suppressWarnings(estimator(known$data, targets = "target", ...))
}

covers <- function(table, truth) table$conf.low <= truth & truth <= table$conf.high

# Of the true edges that were found: the bias of their weights over their size, for all and for
# those into a target, and the coverage of their intervals. Then that of the total effects.
experiment_weight_claims <- function(tables, estimator, ...) {
  arguments <- list(...)
  runs <- lapply(seq_len(tables), function(table) {
    known <- do.call(draw_experiment, c(list(12, 300, 100), arguments))
    fit <- fit_experiment(known, estimator)
    edges <- paralingam::tidy(fit, conf.int = TRUE)
    edges$truth <- known$weights[cbind(match(edges$from, names(known$data)),
                                       match(edges$to, names(known$data)))]
    edges$is_target <- edges$to %in% known$data$target
    totals <- paralingam::total_effects(fit)
    totals$truth <- solve(diag(12) - known$weights)[cbind(match(totals$from, names(known$data)),
                                                          match(totals$to, names(known$data)))]
    list(edges[edges$truth != 0, ], as.data.frame(totals)[!is.na(totals$std.error), ])
  })
  edges <- do.call(rbind, lapply(runs, `[[`, 1))
  totals <- do.call(rbind, lapply(runs, `[[`, 2))
  errors <- edges$estimate / edges$truth - 1
  c(bias = mean(errors), bias_into_targets = mean(errors[edges$is_target]),
    coverage = mean(covers(edges, edges$truth)),
    total_coverage = mean(covers(totals, totals$truth)))
}

# Where the model holds: the share of tables with a false alarm from each check, the share of edges
# that an experiment orients, and of those the share that are the wrong way round.
experiment_check_claims <- function(tables, ...) {
  arguments <- list(...)
  runs <- vapply(seq_len(tables), function(table) {
    known <- do.call(draw_experiment, c(list(10, 300, 80, targeted = 0.5), arguments))
    fit <- fit_experiment(known)
    checks <- paralingam::check_edges(fit)
    is_tried <- checks$oriented_by == "experiment"
    c(!paralingam::check_assumptions(fit)$independent, any(checks$problem != "none"),
      any(checks$refuted), nrow(checks), sum(is_tried),
      sum(known$adjacency[cbind(checks$to, checks$from)][is_tried]))
  }, numeric(6))
  sums <- rowSums(runs)
  c(dependence_alarms = sums[1] / tables, edge_alarms = sums[2] / tables,
    refuted_alarms = sums[3] / tables, by_experiment = sums[5] / sums[4],
    turned_round = sums[6] / sums[5])
}

# With a third of the targets held out: how often the observed change is within 1.96 standard errors
# of the true one, and of the predicted one where there is any change.
perturbation_claims <- function(tables, ...) {
  arguments <- list(...)
  runs <- lapply(seq_len(tables), function(table) {
    known <- do.call(draw_experiment, c(list(12, 300, 50, targeted = 1), arguments))
    X <- known$data
    is_held <- X$target %in% names(X)[1:4]
    effects <- paralingam::perturbation_effects(fit_experiment(list(data = X[!is_held, ])),
                                                newdata = X[is_held | X$target == "", ])
    moves <- vapply(effects$target, function(name) {
      mean(X[X$target == name, name]) - mean(X[X$target == "", name])
    }, numeric(1))
    totals <- solve(diag(12) - known$weights)
    truth <- moves * totals[cbind(match(effects$target, names(X)), match(effects$to, names(X)))]
    is_near <- function(values) abs(effects$observed - values) < 1.96 * effects$std.error
    cbind(is_near(truth), is_near(effects$predicted), abs(truth) > 1e-9)
  })
  runs <- do.call(rbind, runs)
  c(coverage = mean(runs[, 1]), predicted = mean(runs[runs[, 3], 2]))
}

# The coverage of a bootstrap's intervals for the true edges.
experiment_bootstrap_claims <- function(tables, replicates, ...) {
  arguments <- list(...)
  c(coverage = mean(unlist(lapply(seq_len(tables), function(table) {
    known <- do.call(draw_experiment, c(list(8, 200, 60), arguments))
    boot <- suppressWarnings(paralingam::bootstrap_lingam(fit_experiment(known), replicates))
    edges <- paralingam::tidy(boot)
    truth <- known$weights[cbind(match(edges$from, names(known$data)),
                                 match(edges$to, names(known$data)))]
    covers(edges, truth)[truth != 0]
  }))))
}

# The AUPR and AUROC of `rank_edges()`, and the AUPR of each effect's plain z-score.
ranking_claims <- function(known) {
  truth <- if (is.null(known$arcs)) known$adjacency else known$arcs
  X <- known$data
  if (is.null(X$target)) {
    boot <- paralingam::bootstrap_lingam(suppressWarnings(paralingam::sparse_lingam(X)), 100)
    plain <- stats::setNames(paralingam::tidy(boot)[1:3], c("from", "to", "score"))
    ranked <- paralingam::rank_edges(boot)
  } else {
    values <- scale(X[names(X) != "target"])
    z <- abs(rowsum(values, X$target) / sqrt(c(table(X$target))))
    plain <- stats::setNames(as.data.frame.table(z), c("from", "to", "score"))
    plain <- plain[plain$from %in% colnames(values), ]
    ranked <- paralingam::rank_edges(fit_experiment(known))
  }
  c(unlist(paralingam::compare_graphs(ranked, truth)[c("aupr", "auroc")]),
    plain_aupr = paralingam::compare_graphs(plain, truth)$aupr)
}
