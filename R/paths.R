# Walking a graph. `edges` is a list of `from`, `to` and `estimate`.

# For each of `count` nodes, the numbers of the edges into it.
edges_into <- function(to, count) split(seq_along(to), factor(to, seq_len(count)))

# The weights of the edges at one lag, [from, to].
weights_at <- function(lag, nodes, edges, weights) {
  variables <- nodes$name[variable_nodes(nodes)]
  is_chosen <- nodes$lag[edges$from] == lag
  matrix <- matrix(0, length(variables), length(variables), dimnames = list(variables, variables))
  matrix[cbind(nodes$column[edges$from[is_chosen]], edges$to[is_chosen])] <- weights[is_chosen]
  matrix
}

# Solves values = inputs + values %*% weights by forward substitution along `order`.
propagate <- function(inputs, edges, order, finish = identity) {
  into <- edges_into(edges$to, ncol(inputs))
  for (target in order[lengths(into)[order] > 0]) {
    inputs[, target] <- finish(inputs[, target] + parents_sum(inputs, edges, into[[target]]))
  }
  inputs
}

# A row for each source, and a column for each node.
path_products <- function(graph, sources, finish = identity) {
  propagate(outer(sources, seq_len(graph$size), `==`) + 0, graph$edges, graph$order, finish)
}

reached_from <- function(graph, sources) {
  graph$edges$estimate[] <- 1
  path_products(graph, sources, sign) > 0
}

# `node`, and all that the pairs `first` and `second` join it to.
linked_to <- function(node, first, second) {
  repeat {
    is_touched <- first %in% node | second %in% node
    grown <- unique(c(node, first[is_touched], second[is_touched]))
    if (length(grown) == length(node)) {
      return(node)
    }
    node <- grown
  }
}
