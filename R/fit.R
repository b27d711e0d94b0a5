# A fit is an igraph that carries its model. Our functions read only the model, since the graph may
# have been edited, or saved under another version of igraph.

# A "plain" graph has only the weights. A "noted" one has the attributes of convert-graphml.R too,
# and a "full" one also has pairs and lagged edges as edges.
graph_of <- function(model, detail = "noted") {
  # A data frame's columns are slow to reach.
  nodes <- unclass(model$nodes)
  variables <- variable_nodes(nodes)
  edges <- model$edges
  vertices <- list(name = in_utf8(nodes$name[variables]), order = nodes$place[variables],
                   intercept = nodes$intercept[variables], sigma = nodes$sigma[variables],
                   determined = nodes$determined[variables])
  if (detail != "plain") vertices <- c(vertices, vertex_notes(model, edges))
  is_full <- detail == "full"
  is_drawn <- is_full | edges$from %in% variables & edges$kind == "directed"
  edges <- lapply(unclass(edges), `[`, is_drawn)
  weights <- list(weight = as.double(edges$estimate), standardized = as.double(edges$standardized))
  if (detail != "plain" && length(edges) > 0) {
    weights <- c(weights, edge_notes(nodes, edges, is_full))
  }
  if (is_full) weights$p.value <- edges$p.value
  graph <- graph_with(nodes, vertices, edges, weights)
  if (is.null(model$covariates)) {
    return(graph)
  }
  igraph::set_graph_attr(graph, "adjusted_for",
                         in_utf8(toString(covariate_labels(model$covariates))))
}

new_fit <- function(model, class = NULL) {
  fit <- graph_of(model)
  attr(fit, "paralingam") <- model
  class(fit) <- c(class, "paralingam", "igraph")
  fit
}

new_groups <- function(fits) structure(fits, class = c("paralingam_groups", "list"))

#' @export
`[.paralingam_groups` <- function(x, ...) {
  fits <- unclass(x)[...]
  if (length(fits) > 0 && rlang::is_dictionaryish(fits)) new_groups(fits) else fits
}

has_model <- function(x) !is.null(attr(x, "paralingam", exact = TRUE))

model_of <- function(fit) {
  if (inherits(fit, "paralingam_groups")) {
    fail("several_groups", "This needs one graph, and the fit has one for each group.",
         paste0("Choose one, as in `fit[[", quoted(names(fit)[1]), "]]`."))
  }
  if (is_consensus(fit)) {
    fail("not_a_fit", "This needs a fit, and a consensus graph has no weights.",
         "Use the fit or its bootstrap. `as_dagitty()`, `as_amat()` and `as_lavaan()` take either.")
  }
  if (!has_model(fit)) {
    fail("not_a_fit", paste0("Expected a fit from `paralingam()`, not ", class_text(fit), "."),
         if (inherits(fit, "igraph")) "Adding or deleting vertices or edges leaves a plain igraph.")
  }
  read_stored(attr(fit, "paralingam", exact = TRUE), "model")
}

# One model for each group, by name, or one without a name.
models_of <- function(fit) {
  if (inherits(fit, "paralingam_groups")) lapply(unclass(fit), model_of) else list(model_of(fit))
}

total_rows <- function(models) sum(vapply(models, `[[`, integer(1), "n"))

# Binds the data frames that `make(model, index)` gives, with a `group` column if there are groups.
by_group <- function(models, make) {
  tables <- Map(make, unname(models), seq_along(models))
  table <- if (length(tables) == 1) tables[[1]] else do.call(rbind, tables)
  if (!is.null(names(models))) {
    table <- list2DF(c(list(group = rep(names(models), vapply(tables, nrow, integer(1)))), table))
  }
  rownames(table) <- NULL
  table
}
