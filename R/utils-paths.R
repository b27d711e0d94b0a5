# Walking a graph. `edges` is a list of `from`, `to` and `estimate`.

# For each of `count` nodes, the numbers of the edges into it.
edges_into <- function(to, count) {
  # `factor()` would turn every number into text.
  node <- match(to, seq_len(count))
  attributes(node) <- list(levels = as.character(seq_len(count)), class = "factor")
  split.default(seq_along(to), node)
}

# The weights of the edges at one lag, [from, to].
weights_at <- function(lag, nodes, edges, weights) {
  variables <- nodes$name[variable_nodes(nodes)]
  is_chosen <- nodes$lag[edges$from] == lag
  matrix <- matrix(0, length(variables), length(variables), dimnames = list(variables, variables))
  matrix[cbind(nodes$column[edges$from[is_chosen]], edges$to[is_chosen])] <- weights[is_chosen]
  matrix
}

# Solves values = inputs + values %*% weights by forward substitution along `order`.
propagate <- function(inputs, edges, order) {
  core_propagate(inputs, edges$from, edges$to, edges$estimate, order)
}

# A row for each source, and a column for each node.
path_products <- function(graph, sources) {
  propagate(unit_rows(sources, graph$size), graph$edges, graph$order)
}

unit_rows <- function(ones, count) {
  replace(matrix(0, length(ones), count), seq_along(ones) + length(ones) * (ones - 1), 1)
}

# Each row of `is_marked`, with the descendants of its nodes marked too. A count of paths that
# overflows is still positive.
spread_from <- function(graph, is_marked) {
  graph$edges$estimate[] <- 1
  propagate(is_marked + 0, graph$edges, graph$order) > 0
}

reached_from <- function(graph, sources) spread_from(graph, unit_rows(sources, graph$size))

# For each node, whether it is one of `targets` or has a path to one.
reaches <- function(graph, targets) {
  graph$edges[c("from", "to")] <- graph$edges[c("to", "from")]
  # Nodes of the furthest past have no equation, and so are not in the order.
  graph$order <- c(rev(graph$order), setdiff(seq_len(graph$size), graph$order))
  c(spread_from(graph, t(seq_len(graph$size) %in% targets)))
}

# Gives a function of `targets`: whether each node has a path of two or more edges to each.
long_path_finder <- function(edges, order, size) {
  backward <- list(from = edges$to, to = edges$from, estimate = rep(1, nrow(edges)))
  function(targets) {
    parents <- matrix(0, length(targets), size)
    parents[cbind(match(edges$to, targets), edges$from)[edges$to %in% targets, , drop = FALSE]] <- 1
    t(propagate(parents, backward, rev(order)) > parents)
  }
}

# `node`, and all that the pairs `first` and `second` join it to.
joined_to <- function(node, first, second) {
  repeat {
    is_touched <- first %in% node | second %in% node
    grown <- unique(c(node, first[is_touched], second[is_touched]))
    if (length(grown) == length(node)) {
      return(node)
    }
    node <- grown
  }
}

# Numbers the distinct rows of a two-column key of positive integers, as they first appear.
row_numbers <- function(first, second) {
  keys <- as.double(first) * max(0, second) + second
  match(keys, unique(keys))
}
