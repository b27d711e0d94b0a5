# What the verbs do differently for a time series. A row of its design is a time and its lags.

timing_series <- function() {
  fitted_windows <- function(data, nodes) time_windows(data, greatest_lag(nodes))
  new_timing(
    windows = fitted_windows,
    new_windows = function(data, nodes) all_windows(data, greatest_lag(nodes)),
    observed = function(data, windows) observed_windows(data, windows, windows[, 1, drop = FALSE]),
    read_times = new_times,
    by_row = function(values, windows, data, nodes, targets) {
      values[match(seq_len(nrow(data$values)), windows[, 1]), , drop = FALSE]
    },
    labelled = function(values, data, nodes) {
      `rownames<-`(values, row_labels(data)[fitted_windows(data, nodes)[, 1]])
    },
    push = push_series,
    draw_sources = function(data, nodes, count, set) {
      rows <- fitted_windows(data, nodes)[, 1]
      take_cells(data$given, rep_len(rows[data$subject[rows] == data$subject[rows[1]]], count))
    },
    effect_samples = series_effect_samples
  )
}

new_times <- function(model, newdata, id, time) {
  roles <- list(id = id, time = time)
  sources <- time_columns(model)
  for (role in names(sources)) {
    source <- sources[[role]]
    if (is.null(roles[[role]]) && source %in% colnames(newdata)) roles[[role]] <- source
  }
  lacking <- Filter(function(role) is.null(roles[[role]]), names(sources))
  if (length(lacking) > 0) {
    caution("assumed_series",
            paste0("The fit had ", listed(backticked(lacking)), ", and `newdata` does not, so its ",
                   "rows are taken for ",
                   paste(c(time = "consecutive times", id = "one subject's")[rev(lacking)],
                         collapse = ", and "), "."),
            "Give `newdata` the fit's columns, or pass `id` and `time` to `predict()`.")
  }
  take_times(newdata, roles$id, roles$time, model$step %||% 1)[c("subject", "time", "ids")]
}

# It carries on from the first observed times. Its equations are linear, so they can be solved for
# the same-time effects once, and not at every step.
push_series <- function(equations, noise, nodes, data, covariates, fixed) {
  across <- function(field) lapply(equations, `[[`, field)
  order <- unlist(across("node"))
  inputs <- noise
  for (equation in equations) {
    inputs[, equation$node] <- baseline_of(equation, covariates) + noise[, equation$node]
  }
  for (k in seq_along(fixed$positions)) inputs[, fixed$positions[k]] <- fixed$values[[k]]
  edges <- list(from = unlist(across("parents")), to = rep(order, lengths(across("parents"))),
                estimate = unlist(across("weights")))
  edges <- lapply(edges, `[`, !edges$to %in% fixed$positions)
  lags <- greatest_lag(nodes)
  lagged <- do.call(rbind, lapply(seq_len(lags), weights_at, nodes, edges, edges$estimate))
  solved <- function(values) {
    propagate(values, lapply(edges, `[`, nodes$lag[edges$from] == 0), order)
  }
  start <- data$values[rev(time_windows(data, lags)[1, -1]), , drop = FALSE]
  windows <- outer(lags + seq_len(nrow(inputs)), 0:lags, `-`)
  values <- run_series(rbind(start, inputs), windows, solved(lagged), solved(inputs))
  lapply(seq_len(ncol(noise)), function(k) unname(values[windows[, 1], k]))
}

# With the covariates of the sources' time.
series_effect_samples <- function(query, data, has_path, sets) {
  windows <- all_windows(data, greatest_lag(query$nodes))
  at_source <- take_cells(data$covariates, windows[, query$lag + 1])
  is_usable <- stats::complete.cases(windows, at_source)
  sample <- list(design = lagged_design(data$values, windows[is_usable, , drop = FALSE]),
                 covariates = take_cells(at_source, which(is_usable)), lost = 0L)
  list(list(sample = with_aliasing(sample), is_wanted = has_path))
}
