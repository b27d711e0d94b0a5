# A model is the plain data behind a fit. CONTRIBUTING.md describes its stored format.

format_version <- 1L

# `found` is the core's result for one group. With lags, it covers the lagged columns too, and
# column k + p * lag stands for variable k at that lag.
new_model <- function(method, table, found, stats, settings, prior, rows = nrow(table$values)) {
  count <- length(table$variables)
  own <- seq_len(count)
  model <- list(
    format_version = format_version, method = method, variables = table$variables,
    order = found$order[found$order <= count], determined = !own %in% found$free,
    center = found$center[own], scale = found$scale[own],
    skewness = found$skewness[own], kurtosis = found$kurtosis[own],
    dependences = plain_frame(found$dependences[c("from", "to")]),
    n = rows, omitted = length(table$omitted), lags = 0L,
    data = if (settings$keep_data) table$values,
    row_names = if (settings$keep_data) table$row_names,
    settings = settings, prior = prior, stats = stats
  )
  c(model, equations(found, count, rows, settings$edges != "none"))
}

equations <- function(found, count, rows, has_edges) {
  if (!has_edges) {
    return(list(edges = NULL, intercept = rep(NA_real_, count), sigma = rep(NA_real_, count)))
  }
  own <- seq_len(count)
  edges <- edges_in_units(found, count)
  shifts <- numeric(count)
  shifts[unique(edges$to)] <- rowsum(edges$estimate * found$center[edges$from], edges$to)
  freedom <- rows - tabulate(edges$to, count) - 1
  sigma <- found$scale[own] * found$unexplained[own] * sqrt(rows / freedom)
  list(edges = plain_frame(edges), intercept = found$center[own] - shifts,
       sigma = ifelse(own %in% found$free, sigma, 0))
}

edges_in_units <- function(found, count) {
  edges <- lapply(found$edges, `[`, found$edges$to <= count)
  list(from = edges$from, to = edges$to,
       estimate = edges$coefficient * (found$scale[edges$to] / found$scale[edges$from]),
       standardized = edges$coefficient)
}

plain_frame <- function(columns) list2DF(columns[!vapply(columns, is.null, logical(1))])

variable_of <- function(model, column) (column - 1L) %% length(model$variables) + 1L

lag_of <- function(model, column) (column - 1L) %/% length(model$variables)

lagged_names <- function(variables, lags) {
  lag <- rep(seq_len(lags), each = length(variables))
  c(variables, paste0(variables, " (lag ", lag, ")", recycle0 = TRUE))
}

column_names <- function(model) lagged_names(model$variables, model$lags)

# The `from`, `to` and, for a time series, `lag` columns of a table for users.
named_arcs <- function(model, from, to) {
  list(from = model$variables[variable_of(model, from)], to = model$variables[to],
       lag = if (model$lags > 0) lag_of(model, from))
}

graph_of <- function(model) {
  edges <- model$edges
  if (model$lags > 0) edges <- edges[edges$from <= length(model$variables), ]
  graph <- igraph::make_empty_graph(length(model$variables))
  graph <- igraph::add_edges(graph, as.numeric(rbind(edges$from, edges$to)))
  # Edges first: once vertices have names, igraph pastes together a name for every edge.
  igraph::edge_attr(graph) <- list(
    weight = as.double(edges$estimate), standardized = as.double(edges$standardized)
  )
  igraph::vertex_attr(graph) <- list(
    name = model$variables, order = order(model$order), intercept = model$intercept,
    sigma = model$sigma, determined = model$determined
  )
  graph
}

new_fit <- function(model) {
  fit <- graph_of(model)
  attr(fit, "paralingam") <- model
  class(fit) <- c(switch(model$method, var = "paralingam_var"), "paralingam", "igraph")
  fit
}

check_format <- function(stored) {
  if (stored$format_version > format_version) {
    fail("newer_format", "This object was saved by a later version of paralingam.",
         "Update the package to open it.")
  }
  stored
}

model_of <- function(fit) {
  if (inherits(fit, "paralingam_groups")) {
    fail("several_groups", "This needs one graph, and the fit has one for each group.",
         paste0("Choose one, as in `fit[[", quoted(names(fit)[1]), "]]`."))
  }
  model <- attr(fit, "paralingam", exact = TRUE)
  if (is.null(model)) {
    fail("not_a_fit", paste0("Expected a fit from `paralingam()`, not ", class_text(fit), "."),
         if (inherits(fit, "igraph")) "Adding or deleting vertices or edges leaves a plain igraph.")
  }
  check_format(model)
}

# One model for each group, by name, or one without a name.
models_of <- function(fit) {
  if (inherits(fit, "paralingam_groups")) lapply(unclass(fit), model_of) else list(model_of(fit))
}

# Binds the data frames that `make(model, index)` gives, with a `group` column if there are groups.
by_group <- function(models, make) {
  tables <- Map(make, unname(models), seq_along(models))
  table <- do.call(rbind, tables)
  if (!is.null(names(models))) {
    table <- list2DF(c(list(group = rep(names(models), vapply(tables, nrow, integer(1)))), table))
  }
  rownames(table) <- NULL
  table
}

edges_of <- function(model) {
  model$edges %||% fail("no_edges", "This needs edges, and the fit has only an order.",
                        "Fit again without `edges = \"none\"`.")
}

data_of <- function(model) {
  model$data %||% fail("no_data", "This needs the rows, and the fit did not keep them.",
                       "Fit again with `keep_data = TRUE`.")
}

# The rows that the equations were fitted on, with their lagged columns.
design_of <- function(model, data = data_of(model), lags = model$lags) {
  if (lags == 0) data else lagged_design(data, time_windows(model$previous, lags))
}

# For each of `count` variables, the numbers of the edges into it.
edges_into <- function(to, count) split(seq_along(to), factor(to, seq_len(count)))

standardized <- function(values, center, scale) {
  (values - rep(center, each = nrow(values))) / rep(scale, each = nrow(values))
}
