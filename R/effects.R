#' Total causal effects
#'
#' The change in `to` when `from` is raised by one unit, through all paths. Where the graph has no
#' path it is 0, with no interval: the path may only have been too weak to keep.
#'
#' `"adjusted"` regresses `to` on `from` and the parents of `from`, with no penalty. `"path"` is the
#' sum over all paths of the products of their weights. It needs no rows, but carries the pruning of
#' every edge on the way, and has no standard error.
#'
#' A prior can keep a confounder from being a parent. So `"adjusted"` also adjusts an exogenous
#' `from` for the other exogenous variables. And where a blacklist keeps `from` apart from a
#' variable that is not its descendant, and their residuals are correlated by the standard of the
#' BIC, it adjusts for that variable and its parents.
#'
#' Every regression also holds the covariates. If `from` names a covariate, there is a row for each
#' of its contrasts, from the regression of `to` on the covariates alone.
#'
#' On an `outcome`, `"adjusted"` gives the log odds ratio or log hazard ratio from that same
#' regression, which then also holds the outcome's parents that `from` does not act on. So the
#' effect along a lone edge agrees with its weight. It is conditional on what was adjusted for, and
#' does not multiply along paths. Any other effect that ends in a logistic equation, or passes
#' through one, is no single number, and nor is one that meets a curve, a scale, a limit or the
#' levels of a factor. It is `NA`, with a warning, and [intervention_effects()] gives it between any
#' two values.
#'
#' Each of the [confounded_pairs()] of a fit may hide an edge. An effect is `NA`, with a warning, if
#' it could run along such an edge, or if no adjustment blocks the pairs' hidden causes. A bootstrap
#' leaves out the replicates in which that is so, and gives `NA` if they are the majority.
#'
#' On a fit, the intervals **take the graph as given**. On a bootstrap, each replicate has its own
#' graph, so the intervals include doubt about the graph too. Report those.
#'
#' @param fit A fit from [paralingam()] or one of its variants, or its [bootstrap_lingam()].
#' @param from,to Names of variables, and in `from` also of covariates. By default, all variables.
#'   Every pair of different variables is given.
#' @param ... Must be empty.
#' @param method How to estimate the effect. With `subject_effects`, `targets`, or terms other than
#'   plain lines, it is always `"path"`, and the effect of a variable has a standard error.
#' @param level The coverage of the intervals.
#' @param lag For a time series, how many steps after the change in `from` to measure `to`. By
#'   default 0, but every lag for [longitudinal_lingam()].
#' @param visit For [longitudinal_lingam()], the visit at which to measure `to`. By default, all.
#' @return A data frame of `from`, `to`, `estimate`, `std.error`, `conf.low` and `conf.high`, in the
#'   data's units, with `group`, `visit`, `lag` or `scale` where they apply. For a bootstrap, these
#'   are the median, the standard deviation and the percentiles of all replicates, zeros included,
#'   and `path_probability` is the share of replicates with a path. If too few have one to widen the
#'   interval past zero, it is `NA`. [plot()][plot.paralingam_effects] draws it as a forest plot.
#' @seealso [confounding_sensitivity()], for how much a hidden cause could change it.
#' @examples
#' set.seed(1)
#' dose <- runif(500)
#' level <- 2 * dose + runif(500)
#' response <- -3 * level + runif(500)
#' fit <- paralingam(data.frame(dose, level, response))
#'
#' total_effects(fit, from = "dose")
#' total_effects(bootstrap_lingam(fit, 100), "dose", "response")
#' @export
total_effects <- function(fit, from = NULL, to = NULL, ..., method = c("adjusted", "path"),
                          level = 0.95, lag = NULL, visit = NULL) {
  check_no_dots()
  method <- match_option(method, "method", c("adjusted", "path"))
  check_proportion(level, "level")
  boot <- if (inherits(fit, "paralingam_bootstrap")) checked_bootstrap(fit)
  models <- boot$models %||% models_of(fit)
  if (has_only_paths(models[[1]])) method <- "path"
  causes <- split_causes(from, models[[1]], lag)
  query <- effect_query(models[[1]], causes$variables, to, lag, visit)
  table <- by_group(models, function(model, group) {
    effects <- if (is.null(boot)) {
      fitted_effects(model, query, method, level)
    } else {
      bootstrap_effects(boot, group, query, method, level)
    }
    query_table(query, effects)
  })
  if (length(causes$columns) > 0) {
    given <- covariate_table(models, boot, causes$columns, query$targets, method, level)
    table <- rbind(given[names(table)], table)
  }
  table <- with_note(table, effects_note(models[[1]], boot, method, level), scale_note(table),
                     contrast_note(models[[1]], causes$columns, table),
                     unidentified_note(models[[1]], table))
  structure(table, class = c("paralingam_effects", class(table)),
            paralingam_query = list(level = level))
}

# Regression within subjects is biased, and only the weights have been corrected. Nor does a line
# adjust for a curve. And a row that perturbs a variable cuts the paths through it.
has_only_paths <- function(model) {
  !is.null(model$subjects) || any(model$nodes$has_terms) || took_targets(model)
}

# The `variables` among `from`, and the `columns` of the covariates among them.
split_causes <- function(from, model, lag) {
  if (is.null(from) || is.null(model$covariates)) {
    return(list(variables = from))
  }
  from <- unique(check_names(from, "from"))
  columns <- lapply(from, covariate_columns, model$covariates)
  is_given <- lengths(columns) > 0 & !from %in% base_names(model$nodes)
  if (any(is_given) && !isTRUE((lag %||% 0) == 0)) {
    fail_argument("lag", "left out when `from` is a covariate", lag)
  }
  check_not_dropped(from, model, "from")
  locate(from[!is_given], c(base_names(model$nodes), variables_of(model), model$covariates$sources),
         "from")
  list(variables = from[!is_given], columns = unique(unlist(columns[is_given])))
}

effects_note <- function(model, boot, method, level) {
  note <- if (!is.null(boot)) {
    paste0(zeros_note(boot, level), " They include doubt about the graph.")
  } else if (method == "path") {
    given_graph_note(subject = "Sums of path products")
  } else {
    given_graph_note(level)
  }
  has_dropped <- method == "adjusted" && has_periods(model$nodes) &&
    length(unique(node_rows(model))) > 1
  paste0(note, if (has_dropped) {
    " If drop-out depends on earlier values, use `method = \"path\"` across visits."
  })
}

given_graph_note <- function(level, subject = paste0(100 * level, "% intervals")) {
  paste(subject, "take the graph as given. For intervals that do not, use `bootstrap_lingam()`.")
}

scale_note <- function(table) {
  if (any(startsWith(as.character(table$scale), "log"))) {
    " On a log scale, `exp()` gives conditional odds or hazard ratios."
  }
}

contrast_note <- function(model, columns, table) {
  recipe <- model$covariates
  has_interaction <- any(attr(recipe$terms, "order")[recipe$term[columns]] > 1)
  is_aliased <- is.na(table$estimate) & table$from %in% recipe$names[columns]
  paste0(
    if (has_interaction) {
      " With an interaction, a main effect is that at the other term's reference level, or at 0."
    },
    if (length(columns) > 0 && has_past(model$nodes)) {
      " A covariate's effect is that within one step, given the past."
    },
    if (any(is_aliased) && !is.null(model$subjects)) {
      " NA marks what the subjects' own levels absorb."
    }
  )
}

# Matrices of sources by targets, for one graph: whether there is a path (`has_path`), whether one
# meets an equation that is not linear (`is_curved`), and what `method` gives. `correlated` is
# evaluated only if needed.
graph_effects <- function(query, edges, order, method, data = NULL, correlated = NULL) {
  graph <- unrolled(query, edges, order)
  if (length(query$sources) * as.double(graph$size) <= 1e6) {
    return(source_effects(query, graph, method, data, correlated))
  }
  # In a wide graph few sources reach the targets, and only those get a row over all the nodes.
  is_active <- reaches(graph, query$targets)[query$sources]
  is_active[1] <- TRUE
  effects <- source_effects(replace(query, "sources", list(query$sources[is_active])), graph,
                            method, data, correlated)
  rows <- replace(cumsum(is_active), !is_active, sum(is_active) + 1)
  blanks <- list(has_path = FALSE, is_curved = FALSE, is_aliased = FALSE, estimate = 0,
                 std.error = NA, freedom = Inf)
  Map(function(matrix, blank) rbind(matrix, blank, deparse.level = 0)[rows, , drop = FALSE],
      effects, blanks[names(effects)])
}

source_effects <- function(query, graph, method, data, correlated) {
  at_targets <- function(matrix) matrix[, query$targets, drop = FALSE]
  is_reached <- reached_from(graph, query$sources)
  is_reached[cbind(seq_along(query$sources), query$sources)] <- FALSE
  c(list(has_path = at_targets(is_reached)),
    if (any(query$is_nonlinear, graph$is_bent)) {
      is_met <- is_reached & rep(query$is_nonlinear, each = nrow(is_reached))
      for (edge in which(graph$is_bent)) {
        from <- graph$edges$from[edge]
        is_met[is_reached[, from] | query$sources == from, graph$edges$to[edge]] <- TRUE
      }
      is_curved <- spread_from(graph, is_met)
      if (method == "adjusted") is_curved[, query$conditional] <- FALSE
      list(is_curved = at_targets(is_curved))
    },
    switch(method,
      path = list(estimate = at_targets(path_products(graph, query$sources))),
      adjusted = adjusted_effects(data, graph, query, is_reached, correlated)
    ))
}

fitted_effects <- function(model, query, method, level) {
  edges <- edges_of(model)
  data <- if (method == "adjusted") data_of(model)
  effects <- graph_effects(query, edges, order_of(model), method, data,
                           confounding_correlations(model)(data, edges, order_of(model)))
  of_paths <- standard_errors(model)$paths
  if (!is.null(of_paths)) {
    effects[c("std.error", "freedom")] <- of_paths(model, query, effects$has_path)
  }
  errors <- effects$std.error %||% (NA * effects$estimate)
  columns <- c(list(estimate = effects$estimate, std.error = errors),
               t_interval(effects$estimate, errors, effects$freedom %||% Inf, level))
  is_open <- unidentified_effects(model, query, edges, pairs_of(model))
  columns <- without_unidentified(columns, is_open, model, query)
  without_undefined(columns, effects$is_curved %||% FALSE, effects$is_aliased %||% FALSE, model)
}

without_undefined <- function(columns, is_curved, is_aliased, model) {
  if (any(is_curved)) {
    caution("logistic_path",
            paste(counted(sum(is_curved), "effect is NA, because it meets",
                          "effects are NA, because they meet"),
                  "a", nonlinear_text(model$nodes), "equation."),
            "No single slope describes such a path. `intervention_effects()` follows it.",
            if (!has_only_paths(model)) {
              "For an `outcome`, `method = \"adjusted\"` gives the conditional effect."
            })
  }
  if (any(is_aliased)) {
    caution("aliased_effect",
            paste(counted(sum(is_aliased), "effect is", "effects are"), "NA, because the cause is",
                  "an exact combination of what must be adjusted for."),
            "Drop the derived columns.")
  }
  lapply(columns, replace, which(is_curved | is_aliased), NA)
}

t_interval <- function(estimate, error, freedom, level) {
  margin <- stats::qt((1 + level) / 2, freedom) * error
  list(conf.low = estimate - margin, conf.high = estimate + margin)
}

bootstrap_effects <- function(boot, group, query, method, level) {
  model <- boot$models[[group]]
  if (method == "adjusted") {
    draw <- replicate_drawer(boot, group)
    correlations_in <- confounding_correlations(model)
  }
  paths <- curved <- aliased <- 0
  effects <- each_replicate(boot, group, function(edges, order, seed) {
    # A replicate without a path never needs its rows.
    delayedAssign("data", draw(seed))
    pairs <- boot$pairs[[match(seed, boot$seeds)]]
    replicate <- graph_effects(query, edges, order, method, data,
                               correlations_in(data, edges, order, pairs))
    paths <<- paths + c(replicate$has_path)
    curved <<- curved + c(replicate$is_curved %||% 0)
    aliased <<- aliased + c(replicate$is_aliased %||% 0)
    replace(c(replicate$estimate), unidentified_effects(model, query, edges, pairs), NA)
  })
  units <- c(outer(1 / query$scale[query$sources], query$scale[query$targets]))
  summary <- core_summarize_effects(effects, units, interval_probs(level))
  quantiles <- summary$quantiles
  is_point <- quantiles[, 2] == 0 & quantiles[, 3] == 0
  columns <- list(estimate = quantiles[, 1], std.error = replace(summary$deviation, paths == 0, NA),
                  conf.low = replace(quantiles[, 2], is_point, NA),
                  conf.high = replace(quantiles[, 3], is_point, NA))
  columns <- without_unstable(columns, 1 - summary$size / length(effects), level, model, query)
  # So few replicates as the interval leaves out on one side cannot decide it.
  few <- length(effects) * (1 - level) / 2
  c(without_undefined(columns, curved > few, aliased > few, model),
    list(path_probability = paths / length(effects)))
}
