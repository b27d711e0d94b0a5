# A variable's equation links it to its `signal`, the intercept plus its parents' weighted sum. Each
# type of node has a function `equation_TYPE(nodes, node)`, which gives:
#   predict(signal)            the expected value
#   draw(signal, residuals)    new values, given the fitted residuals of rows drawn at random
#   precision(signal)          the weights of the `rows` in the fit, and the `unit` of its errors
#   freedom(rows, parents)     the degrees of freedom of those errors

equation_linear <- function(nodes, node) {
  list(predict = function(signal) signal,
       draw = function(signal, residuals) signal + residuals,
       precision = function(signal) list(rows = 1, unit = nodes$sigma[node]),
       freedom = function(rows, parents) rows - parents - 1)
}

# The signal is the log odds of the greater of the variable's two values.
equation_logistic <- function(nodes, node) {
  values <- c(nodes$least[node], nodes$greatest[node])
  list(predict = function(signal) values[1] + diff(values) * stats::plogis(signal),
       draw = function(signal, residuals) values[1 + (stats::rlogis(length(signal)) < signal)],
       precision = function(signal) list(rows = stats::dlogis(signal), unit = 1),
       freedom = function(rows, parents) Inf)
}

equation_of <- function(nodes, node) {
  get(paste0("equation_", nodes$type[node]), environment(equation_of))(nodes, node)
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
    design[, node] - equation$predict(signal)
  })
}
