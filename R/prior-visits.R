# A prior's arcs that hold at one visit only, `at_visits`: `from`, `to`, `lag`, `visit`, `required`.

visit_arcs <- function(banned, required) {
  arcs <- rbind(cbind(banned, required = logical(nrow(banned))),
                cbind(required, required = !logical(nrow(required))), make.row.names = FALSE)
  if (!all(is.na(arcs$visit))) arcs[!is.na(arcs$visit), ]
}

check_no_visits <- function(prior) {
  if (!is.null(prior$at_visits)) {
    fail("prior_visit", "The prior has arcs with a `visit`.",
         "Only `longitudinal_lingam()` has visits. Otherwise drop that column.")
  }
}

check_prior_visits <- function(prior, data) {
  arcs <- prior$at_visits
  locate(as.character(arcs$visit), as.character(data$visits), "prior", "visit")
  reach <- pmin(match(arcs$visit, as.character(data$visits)) - 1, data$lags)
  beyond <- rbind(arcs[arcs$required & arcs$lag > reach, c("from", "to", "lag")],
                  prior$lagged[prior$lagged$required & prior$lagged$lag > data$lags, 1:3])
  if (NROW(beyond) > 0) {
    fail("prior_lag", paste0("The prior requires ", listed(lagged_arc_text(beyond)),
                             ", which is further back than the fit reaches."),
         "Set `lags` to at least that. An early visit has fewer lags than the others.")
  }
}

# The prior of the visit with this `label`, which has so many `lags`.
prior_at <- function(prior, label, lags) {
  if (is.null(prior)) {
    return(NULL)
  }
  own <- prior$at_visits[prior$at_visits$visit == as.character(label), ]
  arcs <- function(same_time, required) {
    lagged <- rbind(prior$lagged, own[names(prior$lagged)])
    lagged <- lagged[lagged$required == required & lagged$lag <= lags, c("from", "to", "lag")]
    rbind(cbind(same_time, lag = integer(nrow(same_time))), lagged)
  }
  prior_knowledge(prior$tiers, prior$exogenous, prior$sinks, arcs(prior$blacklist, FALSE),
                  arcs(prior$whitelist, TRUE))
}

# Those of the arcs between nodes that the model could have, as a prior takes them.
arcs_within_lags <- function(model, from, to) {
  arcs <- plain_frame(named_arcs(model$nodes, from, to))
  arcs[arcs$lag %in% 0:model$settings$lags, ]
}
