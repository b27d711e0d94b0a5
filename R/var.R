#' Same-time and lagged effects in time series
#'
#' VAR-LiNGAM. Removes the column means, fits a vector autoregression by least squares, and finds
#' the causal order of its residuals. Each variable's edges are then chosen among its earlier
#' same-time variables and all lagged ones.
#'
#' The series must be stationary, and the fit warns if they do not look it. Several subjects share
#' one model, means included: if their levels differ, centre each subject's columns first.
#'
#' A time is used only if it and all its lags are complete and belong to one subject. So dropping a
#' row for its missing values also drops the `lags` times after it, and never closes the gap.
#'
#' @inheritParams paralingam
#' @param X A table as for [paralingam()], with rows at evenly spaced times.
#' @param lags The number of lags, or `"bic"` to choose it. The candidates are compared on the same
#'   rows.
#' @param id Tells subjects apart: the name of a column of `X`, or one value for each row.
#' @param time Likewise, a whole number or a date that goes up by 1 at each step. Give it if rows
#'   are absent or out of order. By default, each subject's rows are consecutive times.
#' @param max_lags The most lags that `"bic"` tries. By default 10, or fewer for short series.
#' @param prior What is known of the same-time graph, from [prior_knowledge()].
#' @return A fit as from [paralingam()], whose graph holds the same-time edges.
#'   [tidy()][tidy.paralingam] gives all edges, with a `lag` column. [adjacency_matrix()] and
#'   [total_effects()] take a `lag`. [bootstrap_lingam()] resamples residuals, not rows.
#' @references Hyvarinen A, Zhang K, Shimizu S, Hoyer PO (2010). Estimation of a structural vector
#'   autoregression model using non-Gaussianity. *Journal of Machine Learning Research* 11,
#'   1709-1731.
#' @examples
#' returns <- 100 * diff(log(EuStockMarkets))
#' fit <- var_lingam(returns, lags = 2)
#' fit
#' adjacency_matrix(fit, lag = 1)
#' @export
var_lingam <- function(X, lags = 1, ...,
                       id = NULL, time = NULL, max_lags = NULL, prior = NULL,
                       edges = c("adaptive_lasso", "ols", "none"), penalty = 1,
                       na_action = c("fail", "omit"), keep_data = TRUE,
                       backend = c("auto", "cpu", "cuda"), threads = NULL,
                       search = c("best_first", "threshold", "exhaustive"),
                       progress = interactive()) {
  check_no_dots()
  settings <- fit_settings(edges, penalty, na_action, keep_data, backend, threads, search)
  check_flag(progress, "progress")
  by_bic <- is.character(lags) && identical(tolower(lags), "bic")
  if (is.character(lags) && !by_bic) fail_argument("lags", "a whole number or \"bic\"", lags)
  if (!by_bic) lags <- check_count(lags, "lags")
  if (!is.null(max_lags)) max_lags <- check_count(max_lags, "max_lags")
  table <- series_table(X, id, time, settings$na_action)
  flags <- prior_flags(prior, table$variables)
  if (by_bic) lags <- lags_by_bic(table, max_lags)
  windows <- usable_windows(table, lags)

  result <- fit_series(table$values, windows, table$variables, settings, flags, progress)
  review_findings(list(result$found), lagged_names(table$variables, lags), result$flags)
  model <- new_model("var", table, result$found, result$stats, settings, prior, nrow(windows))
  model[c("lags", "previous", "largest_root")] <-
    list(lags, table$previous, largest_root(result$coefficients))
  warn_if_unstable(model)
  new_fit(model)
}

usable_windows <- function(table, lags) {
  width <- length(table$variables) * (lags + 1)
  if (width > most_variables) {
    fail("too_many_variables",
         paste0("With their lags there are ", count_text(width), " variables, and the limit is ",
                count_text(most_variables), "."), "Use fewer lags or variables.")
  }
  windows <- if (lags < length(table$previous)) time_windows(table$previous, lags)
  if (NROW(windows) <= width) {
    fail("too_few_rows",
         paste0("With ", counted(lags, "lag"), " of ", counted(length(table$variables), "variable"),
                ", more than ", width, " times must have a complete past, but ", NROW(windows),
                " do."),
         "Use fewer lags or variables. If you gave `time`, it must go up by 1 at each step.")
  }
  windows
}

# In standardised units, which keep the products of extreme ones in range.
autoregression <- function(values, windows) {
  design <- lagged_design(unit_scaled(values), windows)
  own <- seq_len(ncol(values))
  fit <- stats::.lm.fit(design[, -own, drop = FALSE], cbind(design[, own], 1), tol = 1e-10)
  fit$coefficients[seq_along(fit$pivot) > fit$rank, ] <- 0
  residuals <- fit$residuals[, own, drop = FALSE]
  # Without an intercept, even a lagged copy leaves a trace of the difference in means.
  innovations <- stats::.lm.fit(fit$residuals[, -own, drop = FALSE], residuals)$residuals
  list(coefficients = fit$coefficients[order(fit$pivot), own, drop = FALSE], residuals = residuals,
       is_foretold = pmin(apply(residuals, 2, stats::sd), sqrt(colMeans(innovations^2))) < 1e-9)
}

column_units <- function(values) {
  facts <- core_column_facts(values)
  center <- colMeans(values)
  span <- facts$greatest - facts$least
  list(center = center, scale = span * sqrt(colMeans(standardized(values, center, span)^2)))
}

unit_scaled <- function(values, units = column_units(values)) {
  standardized(values, units$center, units$scale)
}

fit_series <- function(values, windows, variables, settings, flags, progress = FALSE) {
  names <- lagged_names(variables, ncol(windows) - 1)
  design <- lagged_design(values, windows)
  check_estimable(new_table(design, names, NULL), " at the times with a complete past")
  reduced <- autoregression(values, windows)
  if (any(reduced$is_foretold)) {
    fail("no_innovation",
         paste(columns_that(variables[reduced$is_foretold]), "exactly predicted by the past."),
         "Drop clocks, counters, lagged copies and what is constant within subjects.")
  }
  only_order <- replace(settings, "edges", "none")
  ordered <- run_engine(list(reduced$residuals), variables, only_order, flags, progress)
  flags <- series_flags(ordered$groups[[1]]$order, length(names), flags)
  result <- run_engine(list(design), names, replace(settings, "backend", "cpu"), flags, progress)
  found <- result$groups[[1]]
  found$dependences <- lapply(found$dependences, `[`, found$dependences$to <= length(variables))
  stats <- ordered$stats
  stats$edge_seconds <- result$stats$order_seconds + result$stats$edge_seconds
  list(found = found, flags = flags, stats = stats, coefficients = reduced$coefficients)
}

# The lagged columns come first and have no parents. The rest follow in the order found.
series_flags <- function(order, width, same_time) {
  own <- seq_along(order)
  flags <- as_flags(chain_of(c(seq_len(width)[-own], order)),
                    forbidden = rep(seq_len(width) > length(own), each = width))
  if (!is.null(same_time)) flags[own, own] <- flags[own, own] | same_time
  flags
}

lags_by_bic <- function(table, max_lags) {
  # Columns that are combinations of others would make every determinant zero.
  values <- unit_scaled(table$values)
  decomposition <- qr(values, tol = 1e-9)
  values <- values[, decomposition$pivot[seq_len(decomposition$rank)], drop = FALSE]
  count <- ncol(values)
  has_room <- function(lags) nrow(time_windows(table$previous, lags)) >= 2 * count * (lags + 1)
  max_lags <- max_lags %||% max(1, Filter(has_room, 1:10))
  design <- lagged_design(values, usable_windows(table, max_lags))
  # Past its first k rows, this holds what the first k lagged columns leave.
  rotated <- qr.qty(qr(design[, -seq_len(count)], tol = 0), design[, seq_len(count), drop = FALSE])
  rows <- nrow(design)
  which.min(vapply(seq_len(max_lags), function(lags) {
    left <- rotated[-seq_len(lags * count), , drop = FALSE]
    determinant(crossprod(left))$modulus[[1]] + log(rows) / rows * lags * count^2
  }, numeric(1)))
}

largest_root <- function(coefficients) {
  shift <- diag(1, nrow(coefficients), nrow(coefficients) - ncol(coefficients))
  max(Mod(eigen(cbind(coefficients, shift), symmetric = FALSE, only.values = TRUE)$values))
}

# A random walk's estimated root falls short of 1, but by under 20 / n in 99 cases of 100.
is_unstable <- function(model) model$lags > 0 && model$largest_root > max(0.9, 1 - 20 / model$n)

warn_if_unstable <- function(model) {
  if (is_unstable(model)) {
    caution("not_stationary",
            paste0("The series do not look stationary: the largest root of the fitted VAR is ",
                   sprintf("%.3f", model$largest_root), ", and it should be well under 1."),
            "Remove trends, or use differences such as `diff(X)`.")
  }
}

# A function from a seed to new series, built from whole rows of the autoregression's residuals.
# Those carry the same-time dependence as it was observed, whatever order was fitted.
series_resampler <- function(model) {
  units <- column_units(data_of(model))
  windows <- time_windows(model$previous, model$lags)
  reduced <- autoregression(model$data, windows)
  shocks <- scale(reduced$residuals, scale = FALSE)
  start <- unit_scaled(model$data, units)
  function(seed) {
    drawn <- shocks[core_resample_rows(seed, 1L, nrow(shocks)), , drop = FALSE]
    values <- run_series(start, windows, reduced$coefficients, drawn)
    values * rep(units$scale, each = nrow(values)) + rep(units$center, each = nrow(values))
  }
}
