# What a prior says of covariates, the outcome and dropped columns, which take no part in the order.

# The `prior` that was given, as it applies to these variables.
prior_for <- function(estimator, data, prior) {
  if (length(prior$last) > 0) prior$sinks <- c(prior$sinks, prior$last)
  prior <- without_dropped(without_covariates(prior, data), data)
  check_outcome_is_last(prior, data)
  if (!takes_times(estimator) && is.null(data$response)) warn_of_closed_prior(prior, data$variables)
  if (!takes_times(estimator)) check_no_lags(prior)
  if (!"visits" %in% estimator$roles) check_no_visits(prior)
  prior
}

warn_of_closed_prior <- function(prior, variables) {
  is_all <- c(sinks = all(variables %in% prior$sinks),
              exogenous = all(variables %in% prior$exogenous))
  if (length(variables) > 1 && any(is_all)) {
    caution("closed_prior",
            paste0("Every variable is in `", names(which(is_all))[1], "`, so no edge is allowed."),
            "Name only those that cannot be causes as `sinks`, or effects as `exogenous`.")
  }
}

# Covariates come first and cause everything. A prior may say so, but nothing against it.
without_covariates <- function(prior, data) {
  names <- intersect(prior_variables(prior), data$recipe$sources)
  if (length(names) == 0) {
    return(prior)
  }
  leaves <- function(arcs) arcs$from[!arcs$to %in% names]
  bans <- rbind(prior$blacklist, prior$lagged[!prior$lagged$required, c("from", "to")])
  is_first <- cumsum(vapply(prior$tiers, function(tier) !all(tier %in% names), logical(1)))
  late <- unlist(prior$tiers[c(FALSE, is_first > 0)[seq_along(is_first)]])
  caused <- prior$whitelist$to[!prior$whitelist$from %in% names]
  wrong <- intersect(names, c(prior$sinks, late, caused, leaves(bans)))
  if (length(wrong) > 0) {
    fail("prior_conflict",
         paste0("The prior conflicts with `covariates` over ", name_list(wrong), "."),
         "A covariate comes before every variable, and has an effect on each.",
         "Leave it out of the prior, or make it a variable.", columns = wrong)
  }
  without_names(prior, names)
}

without_dropped <- function(prior, data) {
  if (is.null(data$dropped)) {
    return(prior)
  }
  arcs <- list(prior$whitelist, prior$lagged[prior$lagged$required, ],
               prior$at_visits[prior$at_visits$required, ])
  wrong <- intersect(data$dropped, unlist(lapply(arcs, `[`, c("from", "to"))))
  if (length(wrong) > 0) {
    fail("prior_conflict", paste(columns_that(wrong), "constant, and in a required arc."),
         "Such an arc has no weight to estimate. Leave it out of the prior.", columns = wrong)
  }
  without_names(prior, data$dropped)
}

check_outcome_is_last <- function(prior, data) {
  name <- data$response$name
  if (is.null(prior) || is.null(name)) {
    return(invisible())
  }
  locate(prior_variables(prior), c(data$variables, name), "prior")
  early <- unlist(utils::head(prior$tiers, -1))
  name <- intersect(name, c(prior$exogenous, prior$whitelist$from, early))
  if (length(name) > 0) {
    fail("prior_conflict", paste0("The prior makes the outcome ", quoted(name[1]), " a cause."),
         "An outcome is last. Leave it out of the prior, or drop the columns that come after it.",
         columns = name)
  }
}

without_names <- function(prior, names) {
  if (is.null(prior) || length(names) == 0) {
    return(prior)
  }
  prior$tiers <- Filter(length, lapply(prior$tiers, setdiff, names))
  for (part in intersect(c("exogenous", "sinks", "last"), names(prior))) {
    prior[[part]] <- setdiff(prior[[part]], names)
  }
  for (part in intersect(c("blacklist", "whitelist", "lagged", "at_visits"), names(prior))) {
    arcs <- prior[[part]]
    prior[[part]] <- arcs[!arcs$from %in% names & !arcs$to %in% names, ]
  }
  prior
}
