#' How strong a hidden cause must be to explain an effect away
#'
#' Every effect assumes that no common cause of `from` and `to` was left out. This says how strong
#' one would have to be, beyond what was adjusted for, for the true effect to be nil. It does not
#' say whether there is one: judge that against the causes that you did measure.
#'
#' Each effect is that of the regression behind [total_effects()] with `method = "adjusted"`, with
#' the graph taken as given. An effect without a path is 0, and needs no hidden cause.
#'
#' # The two measures
#' For a continuous `to`, `robustness` is Cinelli and Hazlett's robustness value. Hidden causes
#' that explain less than this share of the residual variance of both `from` and `to` cannot bring
#' the estimate to 0. With the regression's statistic `t` and `f = abs(t) / sqrt(df)`, it is
#' `(sqrt(f^4 + 4 * f^2) - f^2) / 2`.
#'
#' For an `outcome`, `e.value` is the E-value of VanderWeele and Ding. A hidden cause whose risk
#' ratios with both `from` and `to` are less than this cannot explain the effect away. For a risk
#' ratio `R`, inverted if it is under 1, it is `R + sqrt(R * (R - 1))`.
#'
#' | ratio | `R` if under 15% of the subjects have the event | `R` otherwise |
#' | --- | --- | --- |
#' | odds ratio | `OR` | `sqrt(OR)` |
#' | hazard ratio | `HR` | `(1 - 0.5^sqrt(HR)) / (1 - 0.5^sqrt(1 / HR))` |
#'
#' Of an outcome with two values, the rarer counts as the event. The ratio is that for **one unit**
#' of `from`, so its E-value depends on the units. For any other contrast, pass the result of
#' [intervention_effects()], whose `mean / reference` is a risk ratio and needs no conversion. Give
#' it `versus`: against the data as observed, those who already have the setting dilute the ratio.
#' Only total effects on risks and probabilities then get an E-value.
#'
#' Both measures are of the estimate, and not of its interval. More rows do not raise them, and
#' clusters do not change them.
#'
#' # Kinds of fit
#' * A bootstrap stands for the fit that it was drawn from.
#' * Each competing cause has the E-value of its own hazard ratio, by its own share of events. A
#'   covariate that is aliased, or that `strata()` absorbs, is `NA`.
#' * Over imputations, the estimate and `f` are the means of those in the completed tables.
#' * After [additive_lingam()], `from` and `to` are on their own scales, and what is adjusted for
#'   keeps its curves and levels. An effect is `NA`, with a warning, if a path has a curve, a limit
#'   or the levels of a factor. Only an outcome's ratio may pass through a variable with levels.
#' * An effect that one of the [confounded_pairs()] leaves unknown is `NA`, with a warning.
#' * A series has a row for each lag up to its own, and visits have one for each pair of them.
#' * A panel with `subject_effects` is refused.
#'
#' @param fit A fit that kept its rows, its [bootstrap_lingam()], or the result of
#'   [intervention_effects()].
#' @param from,to Names of variables, and in `from` also of covariates. By default, all variables.
#' @return A data frame of `from`, `to`, `estimate`, `robustness` and `e.value`, with `group`,
#'   `visit`, `lag` or `scale` where they apply. The measure that does not apply is `NA`. The result
#'   of [intervention_effects()] also keeps the columns that tell its rows apart.
#' @examples
#' set.seed(1)
#' X <- data.frame(salt = runif(500, 0, 3))
#' X$pressure <- X$salt + rexp(500)
#' X$stroke <- rlogis(500) < X$pressure - 3
#' fit <- paralingam(X, outcome = "stroke")
#' confounding_sensitivity(fit, "salt")
#'
#' halved <- intervention_effects(fit, list(salt = 1), "stroke", versus = list(salt = 2))
#' confounding_sensitivity(halved)
#' @export
confounding_sensitivity <- function(fit, from = NULL, to = NULL) {
  if (inherits(fit, "paralingam_interventions")) {
    return(sensitivity_of_interventions(fit, from, to))
  }
  models <- regressed_models(fit)
  causes <- split_causes(from, models[[1]], NULL)
  nodes <- models[[1]]$nodes
  lags <- if (has_past(nodes)) 0:greatest_lag(nodes) else list(NULL)
  queries <- lapply(lags, effect_query, model = models[[1]], from = causes$variables, to = to)
  if (length(causes$columns) > 0) {
    warn_of_absorbed(models[[1]], causes$columns, queries[[1]]$targets)
  }
  table <- by_group(models, function(model, group) {
    do.call(rbind, c(
      if (length(causes$columns) > 0) {
        list(covariate_sensitivity(model, causes$columns, queries[[1]]$targets))
      },
      lapply(queries, variable_sensitivity, model)
    ))
  })
  if (all(table$scale == "linear") && is.null(models[[1]]$outcome)) table$scale <- NULL
  with_note(table, sensitivity_note(table), " They take the graph as given.",
            unidentified_note(models[[1]], table),
            contrast_note(models[[1]], causes$columns, table))
}

regressed_models <- function(fit) {
  if (is.data.frame(fit)) {
    fail_argument("fit", "a fit, its bootstrap or the result of `intervention_effects()`", fit,
                  "For total effects, pass the fit itself, with `from` and `to`.")
  }
  is_bootstrap <- inherits(fit, "paralingam_bootstrap")
  models <- if (is_bootstrap) checked_bootstrap(fit)$models else models_of(fit)
  if (!is.null(models[[1]]$subjects)) {
    fail("subject_effects", "A fit with `subject_effects` has no robustness values.",
         "They come from a regression, and one within subjects is biased.",
         "Its effects are already free of hidden causes that stay the same within a subject.")
  }
  models
}

sensitivity_note <- function(table, contrast = "the effect of one unit") {
  texts <- c(
    if (!all(is.na(table$robustness))) {
      paste("`robustness` is the share of the residual variance of both `from` and `to` that a",
            "hidden cause needs, to explain the effect away.")
    },
    if (!all(is.na(table$e.value))) {
      paste("`e.value` is the risk ratio with both `from` and `to` that a hidden cause needs, to",
            "explain", contrast, "away.")
    }
  )
  paste(c(texts, "The figures are for the estimates, not their intervals."), collapse = " ")
}

# In this form it holds for an `f` of 0 or infinity, and loses no digits near them.
robustness_value <- function(f) 2 / (1 + sqrt(1 + 4 / f^2))

e_value <- function(risk_ratio) {
  ratio <- pmax(risk_ratio, 1 / risk_ratio)
  ratio + sqrt(ratio * (ratio - 1))
}

rare_share <- 0.15

# The risk ratio that each `ratio` of a kind of equation stands for, when the event is common.
common_risk_ratios <- list(
  "odds ratio" = sqrt,
  "hazard ratio" = function(ratio) (1 - 0.5^sqrt(ratio)) / (1 - 0.5^sqrt(1 / ratio))
)

has_risk_ratio <- function(nodes) {
  all <- seq_along(nodes$name)
  kind_texts(nodes, all, "ratio") %in% names(common_risk_ratios) &
    kind_texts(nodes, all, "variable") %in% c("binary", "survival")
}

has_noise_variance <- function(nodes) {
  has_traits(nodes, "additive_noise") | has_traits(nodes, "noise_on_scale")
}

# The share of the subjects that have the event of `node`.
event_share <- function(model, node) {
  equation <- new_equation(model$nodes, node)
  mean(vapply(tables_of(data_of(model)), function(table) {
    response <- cbind(response_of(equation, observed_of(model$nodes, table)))
    kind_of(equation)$events(equation, response) / (nrow(response) - continuing_rows(table$outcome))
  }, numeric(1)))
}

# In start-stop rows of any order, the number that start where another was censored.
continuing_rows <- function(times) {
  if (NCOL(times) < 3) {
    return(0)
  }
  ends <- times[times[, 3] == 0, 2]
  count_of <- function(values) tabulate(match(values, ends), length(ends))
  sum(pmin(count_of(times[, 1]), count_of(ends)))
}

# `regress(table)` gives an `estimate`, `std.error` and `freedom`. Rubin's rules would be wrong for
# `f`, which measures a partial correlation and not the evidence for one.
mean_strengths <- function(model, regress) {
  fits <- lapply(tables_of(data_of(model)), function(table) {
    fit <- regress(table)
    fit$f <- ifelse(fit$estimate == 0, 0, fit$estimate / fit$std.error / sqrt(fit$freedom))
    fit
  })
  means <- lapply(c(estimate = "estimate", f = "f"), function(field) {
    Reduce(`+`, lapply(fits, `[[`, field)) / length(fits)
  })
  c(means, list(is_curved = fits[[1]]$is_curved %||% FALSE,
                is_aliased = Reduce(`|`, lapply(fits, function(fit) fit$is_aliased %||% FALSE))))
}

# Matrices of causes by `targets`.
sensitivity_columns <- function(model, strengths, causes, targets) {
  nodes <- model$nodes
  estimate <- strengths$estimate
  robustness <- e_values <- NA_real_ * estimate
  is_continuous <- has_noise_variance(nodes)[targets]
  robustness[, is_continuous] <- robustness_value(strengths$f[, is_continuous])
  for (k in which(has_risk_ratio(nodes)[targets])) {
    convert <- if (event_share(model, targets[k]) < rare_share) identity else
      common_risk_ratios[[kind_texts(nodes, targets[k], "ratio")]]
    e_values[, k] <- e_value(convert(exp(estimate[, k])))
  }
  is_unbounded <- array(FALSE, dim(estimate))
  for (k in which(targets %in% model$outcome)) {
    found <- outcome_diagnostics(model)[[match(targets[k], model$outcome)]]
    is_unbounded[, k] <- causes %in% found$unbounded
  }
  list(estimate = estimate, robustness = robustness,
       e.value = without_unbounded(e_values, is_unbounded & estimate != 0, causes))
}

without_unbounded <- function(e_values, is_unbounded, causes) {
  separating <- causes[rowSums(is_unbounded, na.rm = TRUE) > 0]
  if (length(separating) > 0) {
    caution("separation",
            paste0("The outcome is separated by ", name_list(separating),
                   ", so that E-value is NA."),
            "The size of the effect is not known. Merge levels with no events, or only events.",
            columns = separating)
  }
  replace(e_values, which(is_unbounded), NA)
}

variable_sensitivity <- function(query, model) {
  edges <- edges_of(model)
  order <- order_of(model)
  correlated <- confounding_correlations(model)(data_of(model), edges, order)
  # An outcome with terms is regressed too.
  query$conditional <- intersect(model$outcome, which(has_risk_ratio(query$nodes)))
  strengths <- mean_strengths(model, function(table) {
    if (is_coded(model$nodes)) effects_on_scales(query, edges, order, table, correlated) else
      graph_effects(query, edges, order, "adjusted", table, correlated)
  })
  columns <- sensitivity_columns(model, strengths, query$nodes$name[query$sources], query$targets)
  is_open <- unidentified_effects(model, query, edges, pairs_of(model))
  columns <- without_unidentified(columns, is_open, model, query)
  columns <- without_undefined(without_bent(columns, strengths$is_curved), FALSE,
                               strengths$is_aliased, model)
  from <- rep(query$sources, length(query$targets))
  to <- rep(query$targets, each = length(query$sources))
  columns$scale <- sensitivity_scales(model$nodes, to, from)
  query_table(replace(query, "has_scales", FALSE), columns)
}

sensitivity_scales <- function(nodes, to, from = NULL) {
  weight_scales(nodes, to, from) %||% rep("linear", length(to))
}

covariate_sensitivity <- function(model, columns, targets) {
  nodes <- model$nodes
  edges <- edges_of(model)
  graph <- list(edges = edges, order = order_of(model))
  is_bent <- seq_along(nodes$name) %in% edges$to[!is_line_on_scales(nodes, edges)]
  if (any(is_bent)) is_bent <- c(spread_from(graph, t(is_bent)))
  is_bent <- (is_bent | !has_noise_variance(nodes) & !has_risk_ratio(nodes))[targets]
  strengths <- mean_strengths(model, function(table) {
    slopes <- regressed_slopes(table, model, edges, replace(targets, is_bent, NA), "adjusted")
    lapply(slopes, function(matrix) matrix[columns, , drop = FALSE])
  })
  names <- model$covariates$names[columns]
  figures <- without_bent(sensitivity_columns(model, strengths, names, targets),
                          rep(is_bent, each = length(columns)))
  to <- rep(targets, length(columns))
  arcs <- replace(named_arcs(nodes, to, to), "from", list(rep(names, each = length(targets))))
  plain_frame(c(arcs, lapply(figures, function(matrix) c(t(matrix))),
                list(scale = sensitivity_scales(nodes, to))))
}

without_bent <- function(columns, is_bent) {
  if (any(is_bent)) {
    caution("logistic_path",
            paste(counted(sum(is_bent), "effect is", "effects are"),
                  "NA, because a curve, a limit or a variable with levels lies on the way."),
            "No one coefficient describes such a path.",
            "For a risk or a probability, pass the result of `intervention_effects()` instead.")
  }
  lapply(columns, replace, which(is_bent), NA)
}

# Whether each edge's term is a weight times its parent, once that is on its own scale.
is_line_on_scales <- function(nodes, edges) {
  if (!is_coded(nodes)) {
    return(rep(TRUE, length(edges$to)))
  }
  (term_shapes(nodes, edges) == "line") & !vapply(nodes$coding, has_limits, logical(1))[edges$from]
}

# As `graph_effects()`, where variables have codings. Each variable has one scale as a parent and as
# a child, so lines on those scales make a line. What is adjusted for keeps the curves that it has
# on its way to the target.
effects_on_scales <- function(query, edges, order, table, correlated) {
  nodes <- query$nodes
  graph <- unrolled(query, edges, order)
  is_reached <- reached_from(graph, query$sources)
  is_reached[cbind(seq_along(query$sources), query$sources)] <- FALSE
  has_path <- is_reached[, query$targets, drop = FALSE]
  effects <- list(estimate = 0 * has_path, std.error = NA_real_ * has_path,
                  freedom = Inf + has_path,
                  is_curved = has_bent_path(query, graph, edges, is_reached))
  is_wanted <- has_path & !effects$is_curved
  sets <- adjustment_sets(graph, query, is_reached, which(rowSums(is_wanted) > 0), correlated)
  sample <- table_effect_samples(query, table, has_path, sets)[[1]]$sample
  causes <- edges$from[edges$to %in% query$conditional]
  for (j in which(colSums(is_wanted) > 0)) {
    target <- query$targets[j]
    curved <- edges$from[edges$is_curved & reaches(graph, target)[edges$to]]
    for (k in which(is_wanted[, j])) {
      source <- query$sources[k]
      others <- if (target %in% query$conditional) causes[!is_reached[k, causes]]
      nodes$curved[[target]] <- setdiff(curved, source)
      fit <- regress_node(nodes, target, c(setdiff(c(sets[[k]], others), source), source), sample)
      effects$estimate[k, j] <- utils::tail(fit$estimate, 1)
      effects$std.error[k, j] <- utils::tail(fit$std.error, 1)
      effects$freedom[k, j] <- fit$freedom
    }
  }
  replace(effects, "is_aliased", list(is.na(effects$estimate)))
}

# Sources by targets. As in `total_effects()`, an outcome's ratio may pass through any equation.
has_bent_path <- function(query, graph, edges, is_reached) {
  nodes <- query$nodes
  is_met <- is_reached & FALSE
  for (edge in which(!is_line_on_scales(nodes, edges))) {
    from <- edges$from[edge]
    is_met[is_reached[, from] | query$sources == from, edges$to[edge]] <- TRUE
  }
  is_stepped <- is_reached & rep(!has_noise_variance(nodes), each = nrow(is_reached))
  is_stepped <- spread_from(graph, is_stepped)
  is_stepped[, query$conditional] <- FALSE
  (spread_from(graph, is_met) | is_stepped)[, query$targets, drop = FALSE]
}

sensitivity_of_interventions <- function(effects, from, to) {
  query <- query_of_interventions(effects, c("mean", "reference"))
  locate(from, query$settings, "from")
  targets <- unique(effects$to)
  effects <- effects[effects$to %in% targets[locate(to, targets, "to")], , drop = FALSE]
  is_share <- query$measures[effects$to] != "mean"
  if (!all(is_share)) {
    means <- unique(effects$to[!is_share])
    (if (any(is_share)) caution else fail)(
      "no_risk_ratio", paste0("The effect on the mean of ", name_list(means), " has no E-value."),
      "For its robustness value, pass the fit itself, with `from` and `to`.", columns = means
    )
  }
  ratios <- ifelse(effects$mean == effects$reference, 1, effects$mean / effects$reference)
  is_known <- is_share & effects$effect == "total" & !is.na(effects$estimate)
  keys <- intersect(names(effects), c("to", intervention_keys(query)))
  table <- list2DF(c(
    list(from = rep(paste(query$settings, collapse = ", "), nrow(effects))),
    as.list(effects)[c("to", setdiff(keys, "to"), "estimate")],
    list(robustness = rep(NA_real_, nrow(effects)),
         e.value = e_value(replace(as.double(ratios), !is_known, NA)))
  ))
  names(table) <- make.unique(names(table))
  with_note(table, sensitivity_note(table, "the ratio of `mean` to `reference`"),
            if (any(effects$effect != "total")) " Direct and indirect parts have none.")
}
