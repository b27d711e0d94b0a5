#' The direct effects of the covariates
#'
#' The coefficient of each covariate in each variable's equation, beside that variable's parents.
#' None is pruned. For the effect through all paths, name the covariate in `from` of
#' [total_effects()].
#'
#' Each is adjusted for the other covariates, so it is causal only if none of those is its effect,
#' and nothing left out confounds it. Contrasts are those of [lm()]. With an interaction, a main
#' effect is that at the other term's reference level, or at 0. On an unordered factor, a slope is
#' in the log odds of its last level against its first: [intervention_effects()] gives every level.
#'
#' @param fit A fit with `covariates`, or its [bootstrap_lingam()].
#' @param ... Must be empty.
#' @param level The coverage of the intervals.
#' @return A data frame of `term`, `to`, `estimate`, `std.error`, `conf.low` and `conf.high`, with
#'   `group`, `visit` or `scale` where they apply. An effect is `NA` if its term is aliased, as is a
#'   fixed covariate beside subjects' own levels. So is the effect on a Cox equation of `strata()`,
#'   or of what is constant within them. On a fit the intervals take the graph as given. On a
#'   bootstrap they are percentiles of the replicates in which the effect could be estimated.
#' @examples
#' set.seed(1)
#' X <- data.frame(arm = sample(c("control", "drug"), 500, TRUE), age = runif(500, 40, 70))
#' X$level <- 2 * (X$arm == "drug") + runif(500)
#' X$response <- 0.05 * X$age - X$level + runif(500)
#' fit <- paralingam(X, covariates = ~ arm + age)
#' covariate_effects(fit)
#' total_effects(fit, from = "arm")
#' @export
covariate_effects <- function(fit, ..., level = 0.95) {
  check_no_dots()
  check_proportion(level, "level")
  boot <- if (inherits(fit, "paralingam_bootstrap")) checked_bootstrap(fit)
  models <- boot$models %||% models_of(fit)
  recipe <- models[[1]]$covariates %||%
    fail("no_covariates", "The fit has no covariates.", "Give them in `covariates`.")
  edges_of(models[[1]])
  warn_of_no_intervals(models)
  table <- covariate_table(models, boot, seq_along(recipe$names), order_of(models[[1]]), "direct",
                           level)
  names(table)[names(table) == "from"] <- "term"
  with_note(table, if (is.null(boot)) given_graph_note(level) else zeros_note(boot, level),
            scale_note(table), if (anyNA(table$estimate)) unknown_slopes_note(models[[1]]),
            paired_slopes_note(models[[1]]))
}

unknown_slopes_note <- function(model) {
  is_stratified <- any(has_field(model$nodes, "risks")) &&
    length(strata_terms(model$covariates)) > 0
  paste0(" NA marks an aliased term", if (is_stratified) ", or one that the strata absorb", ".")
}

# `kind` is "direct", or a `method` of `total_effects()`.
covariate_table <- function(models, boot, columns, targets, kind, level) {
  if (kind == "adjusted") warn_of_absorbed(models[[1]], columns, targets)
  by_group(models, function(model, group) {
    effects <- if (is.null(boot)) {
      fitted_slopes(model, targets, kind, level)
    } else {
      bootstrap_slopes(boot, group, targets, kind, level)
    }
    is_curved <- if (kind == "path") is_past_nonlinear(model)[targets] else logical(length(targets))
    effects <- without_undefined(lapply(effects, function(matrix) c(t(matrix)[, columns])),
                                 rep(is_curved, length(columns)), FALSE, model)
    to <- rep(targets, length(columns))
    arcs <- named_arcs(model$nodes, to, to)
    arcs$from <- rep(model$covariates$names[columns], each = length(targets))
    if (kind == "direct") arcs$lag <- NULL
    plain_frame(c(arcs, effects, list(scale = weight_scales(model$nodes, to))))
  })
}

warn_of_absorbed <- function(model, columns, targets) {
  equations <- equations_of(model, intersect(targets, model$outcome))
  is_lost <- Reduce(`|`, lapply(equations, is_absorbed))
  names <- model$covariates$names[columns[as.logical(is_lost)[columns] %in% TRUE]]
  if (length(names) > 0) {
    caution("absorbed_effect",
            paste0("There is no hazard ratio for ", name_list(names, 3),
                   ", which the strata absorb."),
            "For one, take the covariate out of `strata()`.")
  }
}

is_past_nonlinear <- function(model) {
  graph <- list(edges = edges_of(model), order = order_of(model))
  c(spread_from(graph, t(!is_linear(model$nodes))))
}

# Matrices of covariates by targets.
fitted_slopes <- function(model, targets, kind, level) {
  effects <- switch(kind,
    direct = standard_errors(model)$slopes(model, targets),
    adjusted = pooled_over(model, regressed_slopes, edges_of(model), targets, kind),
    path = without_errors(
      path_slopes(equations_of(model), model, edges_of(model), order_of(model), targets)
    )
  )
  c(effects[c("estimate", "std.error")],
    t_interval(effects$estimate, effects$std.error, effects$freedom, level))
}

without_errors <- function(estimates) {
  list(estimate = estimates, std.error = NA_real_ * estimates, freedom = Inf)
}

stored_slopes <- function(model, targets) {
  without_errors(known_slopes(equations_of(model, targets), model$covariates))
}

# A column for each of `equations`, with NA for a slope that has no meaning in its rows.
known_slopes <- function(equations, recipe) {
  slopes <- vapply(equations, function(equation) {
    replace(equation$slopes, !is_estimable(equation$aliasing, recipe) | is_absorbed(equation), NA)
  }, numeric(length(recipe$names)))
  matrix(slopes, length(recipe$names))
}

# Only a fixed covariate acts across visits.
is_sustained <- function(model) {
  model$covariates$is_fixed %||% logical(length(model$covariates$names))
}

# `equations` are those of all the variables.
path_slopes <- function(equations, model, edges, order, targets) {
  slopes <- known_slopes(equations, model$covariates)
  slopes <- cbind(slopes, matrix(0, nrow(slopes), nrow(model$nodes) - ncol(slopes)))
  is_at_once <- arc_lags(model$nodes, edges$from, edges$to) == 0
  effects <- propagate(slopes, lapply(edges, `[`, is_at_once), order)
  effects[is_sustained(model), ] <- propagate(slopes, edges, order)[is_sustained(model), ]
  effects[, targets, drop = FALSE]
}

bootstrap_slopes <- function(boot, group, targets, kind, level) {
  model <- boot$models[[group]]
  draw <- replicate_drawer(boot, group)
  slopes <- each_replicate(boot, group, function(edges, order, seed) {
    data <- draw(seed)
    switch(kind,
      direct = known_slopes(replicate_equations(model, data, edges, targets), model$covariates),
      adjusted = regressed_slopes(data, model, edges, targets, kind)$estimate,
      path = path_slopes(replicate_equations(model, data, edges), model, edges, order, targets)
    )
  })
  slopes <- array(unlist(slopes), c(dim(slopes[[1]]), length(slopes)))
  quantiles <- lapply(interval_probs(level), function(prob) {
    apply(slopes, 1:2, stats::quantile, prob, na.rm = TRUE, names = FALSE)
  })
  effects <- list(estimate = quantiles[[1]], std.error = apply(slopes, 1:2, stats::sd, TRUE),
                  conf.low = quantiles[[2]], conf.high = quantiles[[3]])
  if (kind != "direct") effects$path_probability <- replace(quantiles[[1]], TRUE, 1)
  effects
}
