# A model is the plain data behind a fit. CONTRIBUTING.md lists its fields.

# What an estimator gives. `estimates` has a number for each variable under each of the names in
# `node_estimates`. `place` is each variable's place in the causal order, where a tie leaves the
# order open. `diagnose()` gives further diagnostics, which replicates are spared.
new_model <- function(nodes, place, estimates, edges, n, stats, diagnostics = list(),
                      diagnose = NULL, fallback = NULL) {
  variable <- replace(nodes$column, nodes$role != "variable", NA)
  for (field in node_estimates) nodes[[field]] <- estimates[[field]][variable]
  nodes$scale <- estimates$scale[nodes$column]
  nodes$determined <- nodes$determined & !is.na(variable)
  nodes$place <- place[variable]
  if (!is.null(edges)) {
    edges <- plain_frame(list(
      from = edges$from, to = edges$to, kind = rep("directed", length(edges$to)),
      estimate = edges$estimate, standardized = edges$standardized
    ))
  }
  list(nodes = plain_frame(nodes), edges = edges, n = n, stats = stats, diagnostics = diagnostics,
       diagnose = diagnose, fallback = fallback)
}

node_estimates <- c("center", "scale", "intercept", "sigma", "determined", "skewness", "kurtosis")

# Adds how the model was made, and on what. `run` has the fields that CONTRIBUTING.md lists as such.
stored_model <- function(model, data, run) {
  if (!is.null(model$diagnose)) model$diagnostics <- c(model$diagnostics, model$diagnose())
  model[c("diagnose", "fallback")] <- NULL
  stored <- c(list(format_version = format_version), run, model,
              list(specification = without_used_prior(data$specification, run$prior),
                   omitted = data$omitted, levels = data$levels,
                   data = if (run$settings$keep_data) kept_dataset(data)))
  stored$dropped <- data$dropped
  for (role in roles_of(stored)) stored <- role$store(stored, data)
  validated_model(stored)
}

validated_model <- function(model) {
  nodes <- unclass(model$nodes)
  edges <- unclass(model$edges)
  variables <- variable_nodes(nodes)
  is_directed <- edges$kind == "directed"
  holds <- c(
    "its variables are its first nodes" = identical(nodes$column[variables], seq_along(variables)),
    "each variable has a place and an equation" =
      !anyNA(nodes$place[variables]) && !anyNA(nodes$type[variables]),
    "its edges lead from nodes to variables" =
      all(edges$from %in% seq_along(nodes$name), edges$to %in% variables),
    "its edges follow its order" =
      !any(is_directed & nodes$place[edges$from] >= nodes$place[edges$to], na.rm = TRUE),
    "its data have its variables" =
      is.null(model$data) ||
      identical(model$data$variables, unique(base_names(nodes)[measured_nodes(model)]))
  )
  if (!all(holds)) {
    fail("invalid_model", paste0("This model is damaged: it is not true that ",
                                 listed(names(holds)[!holds], last = " or that "), "."),
         "Fit it again. If that does not help, please report it.")
  }
  model
}

variables_of <- function(model) model$nodes$name[variable_nodes(model$nodes)]

# The table's names for them. With visits, each stands for several nodes.
column_names <- function(model) unique(base_names(model$nodes)[variable_nodes(model$nodes)])

# The variables' nodes, causes first.
order_of <- function(model) order(model$nodes$place, na.last = NA, method = "radix")

# Those that are not determined, and so have noise.
free_nodes <- function(model) setdiff(order_of(model), which(model$nodes$determined))

# Those of them whose noise is known in each row, as the checks assume.
noisy_nodes <- function(model) setdiff(free_nodes(model), which(!has_residuals(model$nodes)))

# The variables that are columns of the data's `values`, and were put in order: all but an outcome.
measured_nodes <- function(model) {
  variables <- variable_nodes(model$nodes)
  variables[!variables %in% model$outcome]
}

# The directed edges, and then any pairs.
all_edges <- function(model) {
  model$edges %||% fail("no_edges", "This needs edges, and the fit has only an order.",
                        "Fit again without `edges = \"none\"`.")
}

# The directed edges.
edges_of <- function(model) {
  edges <- all_edges(model)
  is_directed <- edges$kind == "directed"
  if (all(is_directed) && is.null(edges$verdict)) {
    return(edges)
  }
  edges <- unclass(edges)[!names(edges) %in% c("p.value", "verdict")]
  plain_frame(lapply(edges, `[`, is_directed))
}

edge_count <- function(model) if (is.null(model$edges)) NA_integer_ else nrow(edges_of(model))

data_of <- function(model) {
  model$data %||% fail("no_data", "This needs the rows, and the fit did not keep them.",
                       "Fit again with `keep_data = TRUE`.")
}

# Format 1 did not keep the places of its rows in the table, and its refits have NA `table_rows`.
has_positions <- function(model) {
  is_whole <- model$omitted == 0 && is.null(model$group) && is.null(model$data$subject)
  is_whole || isFALSE(is.na(model$data$table_rows))
}

label_of <- function(model) find_estimator(model$method)$label

in_causal_order <- function(nodes, from, to) {
  order(nodes$visit[to], arc_lags(nodes, from, to), nodes$place[nodes$column[from]],
        nodes$place[to])
}
