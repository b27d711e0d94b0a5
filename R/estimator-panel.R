# `var_lingam(subject_effects = TRUE)`: VAR-LiNGAM beside subject effects.

most_panel_nodes <- 200

estimator_panel <- function() {
  new_estimator(
    label = "VAR-LiNGAM within subjects", entry = var_lingam, fit = fit_panel,
    roles = c("series", "subject_effects"), tune = checked_panel, class = "paralingam_var",
    caveats = function(model) {
      c(stationarity_caveats(model), correction_caveats(model), shock_caveats(model))
    }
  )
}

checked_panel <- function(data, settings) {
  if (identical(settings$lags, "bic")) {
    fail_argument("lags", "a whole number with `subject_effects`", "bic",
                  "Give the longest that is plausible. Lags without an effect get no edges.")
  }
  width <- length(data$variables) * (settings$lags + 1)
  if (width > most_panel_nodes) {
    fail("too_many_variables",
         paste0("With their lags there are ", count_text(width), " variables, and with ",
                "`subject_effects` the limit is ", most_panel_nodes, "."),
         "Use fewer lags or variables.")
  }
  report_covariate_gaps(data, settings, has_full_past(data, settings$lags))
  settings
}

fit_panel <- function(data, settings, prior) {
  started <- proc.time()[["elapsed"]]
  nodes <- new_nodes(data$variables, settings$lags)
  check_enough_visits(data, settings$lags)
  panel <- panel_of(nodes, data)
  check_varies_within(panel, data$variables)
  flags <- prior_flags(prior, data$variables)
  reduced <- corrected_autoregression(panel)
  # Centring leaves a short series less of its variance.
  shocks <- matrix_product(panel$design, residual_map(reduced$weights)) /
    sqrt(1 - 1 / panel$sizes)[panel$subject]
  ordered <- search_order(list(shocks), data$variables, replace(settings, "edges", "none"), flags)
  found <- ordered$groups[[1]]
  place <- order(found$order)
  solution <- reduced
  if (settings$edges != "none") {
    rules <- panel_rules(nodes, place, with_lagged_flags(flags, prior, nodes))
    solution <- panel_edges(panel, rules, reduced$weights, settings)
  }
  seconds <- max(0, proc.time()[["elapsed"]] - started - ordered$stats$order_seconds)
  model <- panel_model(
    panel, data, place, found, solution, fallback = ordered$fallback,
    stats = c(replace(ordered$stats, "edge_seconds", seconds), converged = solution$is_solved),
    diagnose = function() {
      c(list(largest_root = largest_root(reduced_form(solution$weights)),
             subjects = list(steps = mean(panel$sizes)),
             trending = data$variables[follows_time_within(panel)],
             has_time_effects = has_time_effects(data, panel$time, windows_of(nodes, data)[, 1])),
        shock_signs(panel, solution$weights))
    }
  )
  replace(model, "subjects", length(panel$sizes))
}

follows_time_within <- function(panel) {
  follows_time(panel$design, panel$time, function(design) {
    panel$products <- cross_product(design)
    corrected_autoregression(panel)$weights[-variable_nodes(panel$nodes), , drop = FALSE]
  })
}

reduced_form <- function(weights) {
  present <- seq_len(ncol(weights))
  weights[-present, , drop = FALSE] %*%
    solve(diag(length(present)) - weights[present, , drop = FALSE], tol = 0)
}

check_enough_visits <- function(data, lags) {
  windows <- if (lags < nrow(data$values)) time_windows(data, lags)
  spare <- NROW(windows) - length(unique(data$subject[windows[, 1]]))
  needed <- length(data$variables) * (lags + 1) + covariate_count(data)
  if (spare <= needed) {
    fail(c("too_few_visits", "too_few_rows"),
         "There are too few visits to give each subject levels of its own.",
         paste0("A subject needs ", lags + 2, " visits in a row to count at all. Beyond each ",
                "one's first ", lags + 1, ", there must be more than ", needed,
                " in all, and there are ", spare, "."),
         numbering_advice, "`longitudinal_lingam()` takes as few as two visits.")
  }
}

check_varies_within <- function(panel, variables) {
  is_fixed <- core_column_facts(panel$sample$design)$constant[seq_along(variables)]
  if (any(is_fixed)) {
    fail("no_innovation", paste(columns_that(variables[is_fixed]), "constant within subjects."),
         "The subjects' own levels stand for all that is fixed, so drop it.",
         columns = variables[is_fixed])
  }
  columns <- unique(panel$nodes$name[aliased_columns(panel$design, 1e-6)])
  if (length(columns) > 0) {
    fail("collinear",
         paste(columns_that(columns), "determined within subjects by the other variables, their",
               "past or the covariates."),
         "Drop derived columns. A clock, such as age at each visit, belongs in `covariates`.",
         columns = columns)
  }
}

# Matrices of nodes by variables.
panel_rules <- function(nodes, place, flags) {
  is_allowed <- outer(ifelse(nodes$lag > 0, 0, place[nodes$column]), place, `<`)
  if (is.null(flags)) {
    return(list(is_allowed = is_allowed, is_required = is_allowed & FALSE))
  }
  list(is_allowed = is_allowed & !has_flag(flags, "forbidden"),
       is_required = is_allowed & has_flag(flags, "required"))
}

# Takes in every edge that may pay its price, and then drops those that do not by their corrected
# errors. Each step changes one edge of each equation.
panel_edges <- function(panel, rules, reduced, settings) {
  solved <- function(is_edge) c(corrected_weights(is_edge, panel), list(is_edge = is_edge))
  if (settings$edges == "ols") {
    return(solved(rules$is_allowed))
  }
  price <- settings$penalty * log(panel$freedom)
  threads <- threads_for(list(panel$design), settings)
  add_some <- function(solution) {
    gains <- edge_gains(solution, solution$is_edge, panel) * (rules$is_allowed & !solution$is_edge)
    is_added <- is_column_best(gains) & gains > price / 2
    if (any(is_added)) solved(solution$is_edge | is_added)
  }
  drop_some <- function(solution) {
    if (!any(solution$is_edge & !rules$is_required)) {
      return(NULL)
    }
    losses <- edge_losses(solution, solution$is_edge, panel, threads)
    losses[rules$is_required] <- Inf
    is_dropped <- is_column_best(-losses) & losses < price
    if (any(is_dropped)) solved(solution$is_edge & !is_dropped)
  }
  is_edge <- rules$is_required | rules$is_allowed & first_guesses(panel, rules, reduced, price / 2)
  stepwise(stepwise(solved(is_edge), add_some), drop_some)
}

is_column_best <- function(values) row(values) == max.col(t(values), "first")[col(values)]

# Each variable's own past, and what stands out beside all that is allowed. Steps alone would miss
# parents that only count together.
first_guesses <- function(panel, rules, reduced, price) {
  present <- seq_len(ncol(reduced))
  products <- panel$products
  products[-present, present] <- products[-present, -present] %*% reduced[-present, , drop = FALSE]
  products[present, -present] <- t(products[-present, present])
  map <- residual_map(reduced)
  products[present, present] <- crossprod(map, panel$products %*% map) +
    crossprod(reduced, panel$products %*% reduced)
  is_guessed <- outer(panel$nodes$column, present, `==`) & panel$nodes$lag == 1
  for (node in which(colSums(rules$is_allowed) > 0)) {
    parents <- which(rules$is_allowed[, node])
    inverse <- chol2inv(chol(products[parents, parents]))
    weights <- inverse %*% products[parents, node]
    variance <- (products[node, node] - sum(weights * products[parents, node])) / panel$freedom
    is_guessed[parents[weights^2 > price * variance * diag(inverse)], node] <- TRUE
  }
  is_guessed
}

# Score statistics for the absent edges.
edge_gains <- function(solution, is_edge, panel) {
  variances <- residual_variances(solution$weights, panel)
  scores <- matrix_product(panel$products, residual_map(solution$weights)) +
    centring_bias(solution$weights, panel) * rep(variances, each = nrow(is_edge))
  left <- vapply(seq_along(variances), function(node) {
    shared <- panel$products[, is_edge[, node], drop = FALSE]
    diag(panel$products) - rowSums((shared %*% solution$inverses[[node]]) * shared)
  }, numeric(nrow(is_edge)))
  scores^2 / pmax(left, 1e-12) / rep(variances, each = nrow(is_edge))
}

# Where the correction is about to lose its solution, errors grow without bound although the edge is
# plain. So for choosing edges, a variance counts as at most so many times that of least squares.
most_inflation <- 9

# Wald statistics for the edges, and Inf elsewhere.
edge_losses <- function(solution, is_edge, panel, threads) {
  ends <- which(is_edge, arr.ind = TRUE)
  plain <- unlist(lapply(solution$inverses, diag)) *
    residual_variances(solution$weights, panel)[ends[, 2]]
  variances <- weight_variances(solution$weights, ends[, 1], ends[, 2], panel, threads)
  variances <- pmin(variances, most_inflation * plain, na.rm = TRUE)
  replace(Inf + is_edge, is_edge, solution$weights[is_edge]^2 / variances)
}

# Further arguments are those of `new_model()`.
panel_model <- function(panel, data, place, found, solution, ...) {
  nodes <- panel$nodes
  count <- length(place)
  observed <- within_subjects(c(observed_of(nodes, data), list(lost = 0L)))
  covariates <- observed$covariates %||% observed$design[, 0]
  adjustment <- adjust(observed$design, covariates)
  ends <- if (!is.null(solution$is_edge)) which(solution$is_edge, arr.ind = TRUE, useNames = FALSE)
  edges <- if (!is.null(ends)) {
    list(from = ends[, 1], to = ends[, 2], standardized = solution$weights[ends],
         estimate = solution$weights[ends] * panel$scale[ends[, 2]] / panel$scale[ends[, 1]])
  }
  unknown <- rep(NA_real_, count)
  estimates <- c(found[c("skewness", "kurtosis", "center", "scale")],
                 list(determined = logical(count), intercept = unknown, sigma = unknown))
  model <- new_model(nodes, place, estimates, edges, nrow(panel$design), ...)
  model <- with_adjustment(model, adjustment, covariates)
  if (is.null(data$covariates)) model$covariates <- NULL
  if (!is.null(edges)) {
    kept <- panel$freedom / (panel$freedom - colSums(solution$is_edge))
    model$nodes$sigma[seq_len(count)] <-
      sqrt(residual_variances(solution$weights, panel) * kept) * panel$scale[seq_len(count)]
  }
  model
}

fewer_visits_advice <-
  "`longitudinal_lingam()` needs fewer visits, but takes subjects' levels for lagged effects."

correction_caveats <- function(model) {
  steps <- model$diagnostics$subjects$steps
  caveats <- list()
  if (!model$stats$converged) {
    problem <- "The correction for short series has no solution, so the weights cannot be trusted."
    caveats$unsolved <- new_caveat("no_correction", problem, c(
      problem, "The nearest weights are given, without standard errors.",
      "That happens with few visits and a long memory, or with a trend.",
      trend_advice(model), fewer_visits_advice
    ))
  }
  if (steps < 3) {
    problem <- paste0("Subjects have only ", signif(steps, 2), " visits with a complete past on ",
                      "average, so the lagged weights are poorly determined.")
    caveats$short <- new_caveat("few_visits", problem, c(
      problem, paste0("They need three or more.", if (model$settings$lags > 1) " Use fewer lags."),
      fewer_visits_advice
    ))
  }
  absorbed <- model$covariates$names[as.logical(model$covariates$aliasing[[1]]$is_aliased)]
  if (length(absorbed) > 0) {
    caveats$absorbed <- new_caveat(NULL, warning = NULL, paste0(
      "Absorbed by the subjects' own levels, so with no effect to estimate: ",
      name_list(absorbed), "."
    ))
  }
  unname(caveats)
}
