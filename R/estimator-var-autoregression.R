# The vector autoregression behind VAR-LiNGAM.

usable_windows <- function(data, lags) {
  width <- length(data$variables) * (lags + 1)
  if (width > most_variables) {
    fail("too_many_variables",
         paste0("With their lags there are ", count_text(width), " variables, and the limit is ",
                count_text(most_variables), "."), "Use fewer lags or variables.")
  }
  windows <- if (lags < nrow(data$values)) time_windows(data, lags)
  needed <- width + covariate_count(data)
  if (NROW(windows) <= needed) {
    fail("too_few_rows",
         paste0("With ", counted(lags, "lag"), " of ", counted(length(data$variables), "variable"),
                ", more than ", needed, " times must have a complete past, but ", NROW(windows),
                " do."),
         paste0("Use fewer ", if (lags > 1) "lags or ", "variables. ",
                "If you gave `time`, it must be evenly spaced."),
         if (length(unique(data$subject)) > 1) numbering_advice)
  }
  windows
}

# `values` are standardised, which keeps the products of extreme ones in range. The `inputs` are
# what the covariates add at each time.
series_regression <- function(values, windows, covariates, threads = 1L) {
  design <- lagged_design(values, windows)
  present <- seq_len(ncol(values))
  if (is.null(covariates)) {
    return(c(autoregression(design, present, threads), list(inputs = 0)))
  }
  reduced <- autoregression(without_given(design, windows, covariates), present, threads)
  reduced$inputs <- design[, present, drop = FALSE] - reduced$residuals -
    matrix_product(design[, -present, drop = FALSE], reduced$coefficients)
  reduced
}

without_given <- function(design, windows, covariates) {
  covariates <- take_cells(covariates, windows[, 1])
  if (is.null(covariates)) design else adjust(design, covariates)$residuals
}

autoregression <- function(design, present, threads = 1L) {
  fit <- least_squares(design[, -present, drop = FALSE], cbind(design[, present], 1), 1e-10,
                       threads)
  list(coefficients = fit$coefficients[, present, drop = FALSE],
       residuals = fit$residuals[, present, drop = FALSE],
       unexplained_constant = fit$residuals[, -present, drop = FALSE])
}

lags_by_bic <- function(data, max_lags, threads = 1L) {
  # Columns that are combinations of others would make every determinant zero.
  values <- unit_scaled(data$values)
  present <- setdiff(seq_len(ncol(values)), aliased_columns(values, 1e-9, threads))
  values <- values[, present, drop = FALSE]
  count <- ncol(values)
  has_room <- function(lags) nrow(time_windows(data, lags)) >= 2 * count * (lags + 1)
  max_lags <- max_lags %||% max(1, Filter(has_room, 1:10))
  windows <- usable_windows(data, max_lags)
  # With the present last, the factor's rows past the first k hold what k lagged columns leave.
  design <- lagged_design(values, cbind(windows[, -1, drop = FALSE], windows[, 1]))
  design <- without_given(design, windows, data$covariates)
  block <- function(lag) (lag - 1) * count + seq_len(count)
  rotated <- triangular_factor(design, threads = threads)[, block(max_lags + 1), drop = FALSE]
  rows <- nrow(design)
  criteria <- numeric(max_lags)
  left <- NULL
  for (lags in max_lags:1) {
    left <- triangular_factor(rbind(left, rotated[block(lags + 1), , drop = FALSE]), 0, threads)
    criteria[lags] <- 2 * sum(log(diag(left))) + log(rows) / rows * lags * count^2
  }
  which.min(criteria)
}

largest_root <- function(coefficients, threads = 1L) {
  shift <- diag(1, nrow(coefficients), nrow(coefficients) - ncol(coefficients))
  spectral_radius(cbind(coefficients, shift), threads)
}

# Fills in the windows' rows one by one, so a row's past must come before it.
run_series <- function(values, windows, coefficients, shocks) {
  across <- t(values)
  shocks <- t(shocks)
  for (k in seq_len(nrow(windows))) {
    across[, windows[k, 1]] <- c(across[, windows[k, -1]]) %*% coefficients + shocks[, k]
  }
  t(across)
}
