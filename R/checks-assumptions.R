#' Does the model hold?
#'
#' Tests the two assumptions that the residuals can speak to, and prints a verdict in plain words.
#'
#' # Non-Gaussian noise
#' Directions can be told only if at most one variable has Gaussian noise. What each variable has
#' left after regression on all earlier ones, which is what the order was found from, gets
#' D'Agostino and Pearson's test of skewness and kurtosis. It counts as non-Gaussian if its
#' Holm-adjusted p-value is at most 0.01. With few rows, noise can look Gaussian when it is not, but
#' then there are too few rows to tell directions from it as well. A curve has a direction whatever
#' the noise, so after [additive_lingam()] only the ends of lines are tested.
#'
#' # Independent noise
#' A hidden common cause, a curved relation, a spread that changes with a cause, or a wrong order
#' each leave residuals dependent, though not correlated. The test of a pair sums the squared
#' covariances between the sines and cosines of one residual and those of the other, at four
#' frequencies. The earlier residual's linear part is removed, which allows for the regression that
#' was fitted, and its rows far out in a heavy tail count for less. The p-values come from a
#' chi-squared distribution with three matched moments, and are Holm-adjusted.
#'
#' Passing is not proof, and a failure casts doubt on every edge, not only on the pairs that it
#' names. A hidden cause that is itself Gaussian can go unseen. With very many rows, departures too
#' small to matter are flagged, so read `strength` too. Repeated rows look like dependence.
#' Among hundreds of skewed variables with few rows, some pair fails more often than `alpha` says.
#' `vignette("accuracy")` gives the measured rates of false alarms and of detection.
#'
#' Variables that are determined or have logistic or Cox equations are left out. A pair is not
#' tested, and has an `NA` p-value, if both are exogenous in the prior or if the earlier has only
#' two values. Pairs are tested within a visit, and over imputations each gets its median p-value.
#' The [confounded_pairs()] of a fit are known to be dependent, and are not tested either.
#' Past 1,000 variables, [sparse_lingam()] and [additive_lingam()] have only the pairs with an edge
#' tested.
#'
#' # Logistic and Cox equations
#' A U-shaped risk, or hazards that cross, can leave a true cause without an edge. So each numeric
#' covariate and each earlier variable, parent or not, is tested for a bend. For a Cox equation each
#' also gets the score test of proportional hazards, against the rank of the event times. These
#' tests share a fifth of `alpha`, by Holm's adjustment. If times are so coarse that nearly all at
#' high risk die in one interval, the Cox equation itself is off, and they report that too.
#'
#' @param fit A fit from [paralingam()] or one of its variants, with its edges and its rows.
#' @param ... Must be empty. In the methods, anything given here gets a warning.
#' @param alpha The chance of finding any dependent pair when the model holds. Groups share it.
#' @param x The result of `check_assumptions()`.
#' @return A list of class `paralingam_checks`, with print and [plot][plot.paralingam_bootstrap]
#'   methods. With groups, its tables have a `group` column.
#' * `normality`: for each `variable`, its residual's `skewness`, `kurtosis` (3 if Gaussian),
#'   `statistic`, `p.value`, `p.adjusted`, and whether it looks `gaussian`.
#' * `independence`: for each pair, `first` and `second` in causal order, the `statistic`, its `df`,
#'   the `strength` of the dependence (from 0 to 1), `p.value`,
#'   `p.adjusted`, and whether it is `dependent`. The most dependent come first. `tidy()` gives it.
#' * `equations`, if any is logistic or Cox: `from`, `to`, the `problem` that was tested for
#'   (`"curvature"` or `"hazards"`), `p.value`, `p.adjusted`, and whether it was `found`.
#' * `non_gaussian`, `independent`: `FALSE` if the check found against that assumption.
#'   `glance()` gives them, and the number of `misfits` found in `equations`.
#' @examples
#' set.seed(1)
#' x <- runif(1000)
#' check_assumptions(paralingam(data.frame(x, y = x + runif(1000))))
#' check_assumptions(paralingam(data.frame(x, y = 4 * x^3 + runif(1000))))
#' @export
check_assumptions <- function(fit, ..., alpha = 0.05) {
  check_no_dots()
  check_proportion(alpha, "alpha")
  models <- models_of(fit)
  normality <- by_group(models, function(model, ...) normality_of(model))
  independence <- ranked_pairs(by_group(models, function(model, ...) independence_table(model)))
  # In this order the adjustment has little left to sort.
  independence$p.adjusted <- stats::p.adjust(independence$p.value, "holm")
  independence$dependent <- !is.na(independence$p.value) & independence$p.adjusted <= alpha
  checks <- structure(
    list(format_version = format_version, normality = normality, independence = independence,
         non_gaussian = length(gaussian_sets(normality)) == 0,
         independent = !any(independence$dependent), alpha = alpha),
    class = "paralingam_checks"
  )
  checks$equations <- nonlinear_checks(models, alpha)
  if (is_coded(models[[1]]$nodes)) checks$is_additive <- TRUE
  if (took_targets(models[[1]])) checks$has_targets <- TRUE
  checks
}

# The most dependent first. There can be millions.
ranked_pairs <- function(table) {
  allow_interrupt()
  ranking <- order(table$p.value, -table$strength)
  list2DF(lapply(table, function(column) {
    allow_interrupt()
    column[ranking]
  }))
}

# For each group or visit that has two or more, the variables whose residuals look Gaussian.
gaussian_sets <- function(normality) {
  group <- normality$group %||% normality$visit %||% character(nrow(normality))
  sets <- split(normality$variable[normality$gaussian], group[normality$gaussian])
  if (!is.null(normality$visit)) names(sets) <- NULL
  sets[lengths(sets) >= 2]
}

# Past this many variables, a method for wide tables has only its edges tested.
most_paired_variables <- 1000

# Positions among `nodes`, the earlier first.
pairs_to_test <- function(model, nodes) {
  if (length(nodes) <= most_paired_variables || find_estimator(model$method)$needs_more_rows) {
    return(list(first = sequence(seq_along(nodes) - 1),
                second = rep(seq_along(nodes), seq_along(nodes) - 1)))
  }
  edges <- edges_of(model)
  pairs <- list(first = match(edges$from, nodes), second = match(edges$to, nodes))
  lapply(pairs, `[`, !is.na(pairs$first + pairs$second))
}

# Over imputations, each pair keeps the test with the median p-value, or the greater of two.
independence_table <- function(model) {
  edges <- edges_of(model)
  samples <- residual_samples(model$nodes, edges, data_of(model))
  tables <- lapply(samples, sample_independence, model, edges)
  allow_interrupt()
  if (is.null(model$imputations)) {
    return(do.call(rbind, tables))
  }
  p_values <- matrix(unlist(lapply(tables, `[[`, "p.value")), ncol = length(tables))
  middle <- apply(p_values, 1, function(row) order(row)[length(row) %/% 2 + 1])
  do.call(rbind, tables)[(middle - 1) * nrow(p_values) + seq_along(middle), ]
}

sample_independence <- function(sample, model, edges) {
  nodes <- intersect(noisy_nodes(model), sample$nodes)
  pairs <- pairs_to_test(model, nodes)
  threads <- threads_for(list(sample$design), model$settings)
  residuals <- sample$noise[, nodes, drop = FALSE] %||%
    sample_residuals(sample, edges, nodes, threads)
  for (k in which(!is_linear(model$nodes)[nodes] & is.null(sample$noise))) {
    parents <- edges$from[edges$to == nodes[k]]
    residuals[, k] <- regressed_noise(model$nodes, nodes[k], parents, sample)
  }
  tests <- independence_tests(residuals, sample$covariates, pairs$first, pairs$second,
                              model$settings)
  is_exogenous <- base_names(model$nodes)[nodes] %in% model$prior$exogenous
  is_allowed <- is_exogenous[pairs$first] & is_exogenous[pairs$second]
  if (has_pairs(model)) {
    is_allowed <- is_allowed | is_among(nodes[pairs$first], nodes[pairs$second], pairs_of(model))
  }
  tests$statistic[is_allowed] <- tests$df[is_allowed] <- 0
  tests$p.value[is_allowed] <- NA
  list2DF(c(lapply(pairs, function(end) model$nodes$name[nodes[end]]), tests))
}

#' @rdname check_assumptions
#' @export
tidy.paralingam_checks <- function(x, ...) {
  warn_of_dots()
  read_stored(x, "checks")$independence
}

#' @rdname check_assumptions
#' @export
glance.paralingam_checks <- function(x, ...) {
  warn_of_dots()
  checks <- read_stored(x, "checks")
  plain_frame(list(non_gaussian = checks$non_gaussian, independent = checks$independent,
                   gaussian_residuals = sum(checks$normality$gaussian),
                   dependent_pairs = sum(checks$independence$dependent),
                   misfits = if (!is.null(checks$equations)) sum(checks$equations$found)))
}
