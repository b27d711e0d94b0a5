# A variable's equation links it to its `signal`, the intercept plus its parents' weighted sum. Each
# type of node has one, named `equation_TYPE`.

equation_linear <- list(
  predict = function(signal) signal,
  residual = function(observed, signal) observed - signal,
  # `residuals` are the fitted ones of rows drawn at random.
  draw = function(signal, residuals) signal + residuals
)

equation_of <- function(nodes, node) {
  get(paste0("equation_", nodes$type[node]), environment(equation_of), inherits = FALSE)
}

# `incoming` holds the numbers of the edges into the node.
parents_sum <- function(design, edges, incoming) {
  drop(design[, edges$from[incoming], drop = FALSE] %*% edges$estimate[incoming])
}

# A column `use(equation, signal, node)` for each of `targets`.
map_equations <- function(model, design, targets, use) {
  edges <- edges_of(model)
  into <- edges_into(edges$to, ncol(design))
  columns <- vapply(targets, function(node) {
    signal <- parents_sum(design, edges, into[[node]]) + model$nodes$intercept[node]
    use(equation_of(model$nodes, node), signal, node)
  }, numeric(nrow(design)))
  matrix(columns, nrow(design))
}

predictions_of <- function(model, design, targets = variable_nodes(model$nodes)) {
  map_equations(model, design, targets, function(equation, signal, node) equation$predict(signal))
}

residuals_of <- function(model, targets = variable_nodes(model$nodes)) {
  design <- design_of(model$nodes, data_of(model))
  map_equations(model, design, targets, function(equation, signal, node) {
    equation$residual(design[, node], signal)
  })
}
