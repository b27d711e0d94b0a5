# Reads other packages' graphs as *arcs*: the names of the `nodes`, and of each arc's `from` and
# `to`. An edge that is not directed is an arc each way.

# NULL if `x` is no such graph.
graph_arcs <- function(x) {
  if (rlang::is_bare_list(x)) x <- x$essgraph %||% x
  if (inherits(x, "pcAlgo")) x <- x@graph
  if (inherits(x, "bn")) {
    return(new_arcs(names(x$nodes), x$arcs[, 1], x$arcs[, 2]))
  }
  if (inherits(x, "bn.fit")) {
    return(arcs_from_parents(names(x), lapply(unclass(x), `[[`, "parents")))
  }
  if (inherits(x, c("EssGraph", "ParDAG"))) {
    return(arcs_from_parents(x$.nodes, lapply(x$.in.edges, function(parents) x$.nodes[parents])))
  }
  if (inherits(x, "graphNEL")) {
    need_package("graph", "Reading a graphNEL")
    children <- graph::edges(x)
    return(new_arcs(graph::nodes(x), rep(names(children), lengths(children)), unlist(children)))
  }
  if (inherits(x, "igraph")) igraph_arcs(x)
}

# With the `kind` and `lag` that our own graphs may have.
igraph_arcs <- function(graph) {
  absent <- which(igraph::edge_attr(graph, "weight") %in% 0)
  if (length(absent) > 0) graph <- igraph::delete_edges(graph, absent)
  ends <- igraph::as_edgelist(graph)
  names <- igraph::vertex_attr(graph, "name")
  if (!igraph::is_directed(graph)) {
    return(new_arcs(names, ends, ends[, 2:1]))
  }
  # With visits, the vertices already tell the times apart.
  lag <- if (is.null(igraph::vertex_attr(graph, "visit"))) igraph::edge_attr(graph, "lag")
  c(new_arcs(names, ends[, 1], ends[, 2]), list(kind = igraph::edge_attr(graph, "kind"), lag = lag))
}

# Those of the kinds in `both_ways` get an arc back, and those in `without` go.
by_kind <- function(arcs, both_ways, without = NULL) {
  if (is.null(arcs$kind)) {
    return(arcs)
  }
  kept <- which(!arcs$kind %in% without)
  back <- which(arcs$kind %in% both_ways)
  list(nodes = arcs$nodes, from = c(arcs$from[kept], arcs$to[back]),
       to = c(arcs$to[kept], arcs$from[back]), lag = arcs$lag[c(kept, back)])
}

new_arcs <- function(nodes, from, to) {
  if (is.null(nodes)) fail("names", "The graph's nodes have no names.", "Use the table's names.")
  list(nodes = as.character(nodes), from = as.character(from), to = as.character(to))
}

arcs_from_parents <- function(nodes, parents) {
  new_arcs(nodes, unlist(parents), rep(nodes, lengths(parents)))
}

# A gold standard may list the absent arcs too, with a 0 or FALSE in a column of its own.
present_arcs <- function(table) {
  if (!is.data.frame(table)) {
    return(table)
  }
  names <- tolower(names(table))
  is_named <- all(c("from", "to") %in% names)
  is_other <- if (is_named) !names %in% c("from", "to", "lag", "visit", "group") else
    seq_along(names) == 3 & length(names) == 3
  is_binary <- vapply(table, function(column) all(column %in% 0:1), logical(1))
  is_number <- vapply(table, function(column) is.numeric(column) | is.logical(column), logical(1))
  mark <- which(is_other & is_number & (names %in% presence_names | length(names) == 3 & is_binary))
  if (length(mark) == 0) {
    return(table)
  }
  table[!table[[mark[1]]] %in% 0, is_named | !is_other, drop = FALSE]
}

presence_names <- c("weight", "estimate", "value", "edge", "present", "true", "truth")
