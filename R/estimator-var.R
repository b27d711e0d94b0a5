#' Same-time and lagged effects in time series
#'
#' VAR-LiNGAM. Removes the column means, fits a vector autoregression by least squares, and finds
#' the causal order of its residuals. Each variable's edges are then chosen among its earlier
#' same-time variables and all lagged ones.
#'
#' The series must be stationary, and the fit warns if they do not look it, or if subjects rise and
#' fall together. `covariates = ~ factor(visit)` takes out such a shared trend.
#'
#' A time is used only if it and all its lags are complete and belong to one subject. So dropping a
#' row for its missing values also drops the `lags` times after it, and never closes the gap.
#'
#' # Subjects with levels of their own
#' By default, subjects share one model, means included. If each has a level of its own, the levels
#' pass for lagged effects, and the fit warns. Centring each subject is no remedy: over T steps it
#' lowers each variable's weight on its own past by about 1 / T or more.
#'
#' `subject_effects = TRUE` centres each subject and removes that bias, much as Bun and Carree
#' (2005) do, by solving the corrected moment equations for each subject's own times. Panels may be
#' unbalanced and have gaps. A subject needs `lags + 2` visits to count, and the typical one should
#' have `lags + 3` or more. With a long memory or a trend, the equations may have no solution, and
#' the fit then warns. The correction also takes the shocks to have the same spread at all times,
#' and leaving the study not to depend on them. The fit warns if it sees that either is not so.
#'
#' Edges are added by score tests and dropped by Wald tests, at the BIC's price. Standard errors
#' allow for the correction, and from 50 subjects on also for unequal variances between subjects.
#' Total effects are always sums of path products. The levels absorb all that is fixed in a subject,
#' so a fixed covariate has no effect to estimate, though its interaction with time has. Variables
#' and their lags may number at most 200.
#'
#' @inheritParams paralingam
#' @param X A data frame or matrix as for [paralingam()], with rows at evenly spaced times.
#' @param covariates As for [paralingam()]. They may be fixed or vary with time, and act on the
#'   variables of their own row.
#' @param subject_effects Give each subject levels of its own? It needs `id`, and a number for
#'   `lags`.
#' @param lags The number of lags, or `"bic"` to choose it. The candidates are compared on the same
#'   rows.
#' @param id Tells subjects apart: the name of a column of `X`, or one value for each row.
#' @param time Likewise, evenly spaced numbers, dates or times. Months, quarters and years count as
#'   even. Give it if rows are absent or out of order. By default, each subject's rows are
#'   consecutive times.
#' @param max_lags The most lags that `"bic"` tries. By default 10, or fewer for short series.
#' @param prior What is known, from [prior_knowledge()]. It concerns the same-time graph, except for
#'   arcs that have a `lag`.
#' @return A fit as from [paralingam()], whose graph holds the same-time edges.
#'   [tidy()][tidy.paralingam] gives all edges, with a `lag` column. [adjacency_matrix()] and
#'   [total_effects()] take a `lag`. [bootstrap_lingam()] resamples residuals, or with
#'   `subject_effects` whole subjects.
#' @references Hyvarinen A, Zhang K, Shimizu S, Hoyer PO (2010). Estimation of a structural vector
#'   autoregression model using non-Gaussianity. *Journal of Machine Learning Research* 11,
#'   1709-1731.
#'
#'   Bun MJG, Carree MA (2005). Bias-corrected estimation in dynamic panel data models. *Journal of
#'   Business & Economic Statistics* 23, 200-210.
#' @examples
#' returns <- 100 * diff(log(EuStockMarkets))
#' fit <- var_lingam(returns, lags = 2)
#' fit
#' adjacency_matrix(fit, lag = 1)
#'
#' set.seed(1)
#' panel <- data.frame(id = rep(1:300, each = 5))
#' panel$dose <- rnorm(300)[panel$id] + runif(1500)
#' panel$level <- rnorm(300)[panel$id] + panel$dose + runif(1500)
#' var_lingam(panel, id = "id", subject_effects = TRUE)
#' @export
var_lingam <- with_fit_options(
  without = "outcome",
  function(X, lags = 1, ..., id = NULL, time = NULL, subject_effects = FALSE, max_lags = NULL) {
    settings <- checked_options()
    by_bic <- is.character(lags) && identical(tolower(lags), "bic")
    if (is.character(lags) && !by_bic) fail_argument("lags", "a whole number or \"bic\"", lags)
    settings$lags <- if (by_bic) "bic" else check_count(lags, "lags")
    if (!is.null(max_lags)) settings$max_lags <- check_count(max_lags, "max_lags")
    settings$subject_effects <- check_flag(subject_effects, "subject_effects")
    if (subject_effects && is.null(id)) {
      fail("argument", "`subject_effects` needs `id`, to tell the subjects apart.")
    }
    estimate(if (subject_effects) "panel" else "var", X, settings, list(id = id, time = time))
  }
)

estimator_var <- function() {
  new_estimator(
    label = "VAR-LiNGAM", entry = var_lingam, fit = fit_var, roles = "series",
    tune = function(data, settings) {
      by_bic <- identical(settings$lags, "bic")
      report_covariate_gaps(data, settings, has_full_past(data, if (by_bic) 1 else settings$lags))
      if (by_bic) {
        threads <- threads_for(list(data$values), settings)
        settings$lags <- lags_by_bic(data, settings$max_lags, threads)
      }
      settings
    },
    resampling = residual_resampling, class = "paralingam_var",
    caveats = function(model) c(stationarity_caveats(model), subject_caveats(model))
  )
}

fit_var <- function(data, settings, prior) {
  flags <- prior_flags(prior, data$variables)
  windows <- usable_windows(data, settings$lags)
  nodes <- new_nodes(data$variables, settings$lags)
  observed <- observed_of(nodes, data, windows)
  design <- observed$design
  check_columns_vary(new_dataset(design, node_labels(nodes)), " at the times with a complete past",
                     columns = nodes$name)
  adjustment <- if (!is.null(data$covariates)) adjust(design, observed$covariates)
  check_left_by_covariates(adjustment, nodes$name)
  threads <- threads_for(list(design), settings)
  reduced <- series_regression(unit_scaled(data$values), windows, data$covariates, threads)
  check_innovations(reduced, data$variables)
  ordered <- search_order(list(reduced$residuals), data$variables,
                          replace(settings, "edges", "none"), flags)
  model <- lagged_model(nodes, adjustment$residuals %||% design, ordered, adjustment$lost, settings,
                        with_lagged_flags(flags, prior, nodes))
  model$diagnose <- function() {
    list(largest_root = largest_root(reduced$coefficients, threads),
         subjects = signs_of_subject_effects(data, windows, threads),
         trending = trending_variables(data, windows, threads),
         has_time_effects = has_time_effects(data, data$time[windows[, 1]], windows[, 1]))
  }
  if (is.null(adjustment)) model else with_adjustment(model, adjustment, observed$covariates)
}

trending_variables <- function(data, windows, threads) {
  if (length(unique(data$subject)) < 10) {
    return(NULL)
  }
  present <- seq_along(data$variables)
  design <- without_given(lagged_design(unit_scaled(data$values), windows), windows,
                          data$covariates)
  weights_of <- function(design) autoregression(design, present, threads)$coefficients
  design <- standardized(design, colMeans(design), 1)
  data$variables[follows_time(design, data$time[windows[, 1]], weights_of)]
}

# Chooses same-time and lagged edges together, for the order that was found from the residuals.
lagged_model <- function(nodes, design, ordered, lost, settings, flags) {
  settings$priced_rows <- nrow(design) - (lost %||% 0)
  result <- regress_in_order(design, ordered$groups[[1]]$order, settings, flags)
  linear_model(nodes, result$groups[[1]], nrow(design), settings, flags,
               fallback = ordered$fallback,
               stats = replace(ordered$stats, "edge_seconds", result$stats$edge_seconds))
}

check_innovations <- function(reduced, variables) {
  # Without an intercept, even a lagged copy leaves a trace of the difference in means.
  spread_beside <- function(column) {
    sqrt(colMeans(least_squares(column, reduced$residuals, 0)$residuals^2))
  }
  constant <- matrix(1, nrow(reduced$residuals))
  is_foretold <- pmin(spread_beside(constant), spread_beside(reduced$unexplained_constant)) < 1e-9
  refuse_foretold(variables[is_foretold])
}

refuse_foretold <- function(columns, where = "") {
  if (length(columns) > 0) {
    fail("no_innovation",
         paste0(columns_that(columns), " exactly predicted by the past", where, "."),
         "Drop lagged copies. Clocks, and what is constant within subjects, go in `covariates`.",
         columns = columns)
  }
}

# A random walk's estimated root falls short of 1, but by under 20 / n in 99 cases of 100.
stationarity_caveats <- function(model) {
  root <- model$diagnostics$largest_root
  if (root <= max(0.9, 1 - 20 / model$n)) {
    return(trend_caveats(model))
  }
  advice <- if (is.null(model$diagnostics$subjects)) {
    "Remove trends, or use differences such as `diff(X)`."
  } else {
    trend_advice(model)
  }
  list(new_caveat("not_stationary", "The series do not look stationary.", c(
    paste0("The series do not look stationary: the largest root of the fitted VAR is ",
           sprintf("%.3f", root), ", and it should be well under 1."),
    advice
  )))
}
