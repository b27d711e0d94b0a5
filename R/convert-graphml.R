#' Export a graph to Cytoscape
#'
#' Fits and consensus graphs are igraphs, so `igraph::write_graph(x, file, "graphml")` writes a file
#' that Cytoscape imports. For groups, write each group's fit.
#'
#' Gephi takes `weight` for the strength of an edge. It warns of negative ones, which its layouts
#' and statistics do not expect, and drops those of 0. So for Gephi write
#' `as.igraph(fit, weights = "none", full = TRUE)`, and size the edges by `strength`, or use
#' `weights = "absolute"`. `sign` keeps the signs. It also merges the edges between two vertices,
#' such as those of several lags, unless you choose "Don't merge".
#'
#' The edges of a fit's igraph are the directed ones at one time, or across visits. Confounded pairs
#' and a series' lagged causes reach that file as text on the vertices. To draw them, write
#' `as.igraph(x, full = TRUE)`, in which each is an edge. That graph may have loops and cycles. It
#' also has one edge for an undecided pair of a consensus, in place of an arc each way, and gives
#' every column for a fit that an earlier version saved.
#'
#' | on | column | content |
#' | --- | --- | --- |
#' | vertices | `name` | Use it as the label |
#' | | `equation` | Its kind, such as `"linear"`, `"transformed"`, `"logistic"` or `"cox"` |
#' | | `variable`, `visit` | With visits, the two parts of the name |
#' | | `paired_with`, `lagged_parents` | Names, joined by semicolons |
#' | | `order`, `intercept`, `sigma`, `determined` | Of a fit, as in [paralingam()] |
#' | edges | `kind` | `"directed"`, `"undecided"` or `"confounded"`. Map it to the arrow |
#' | | `sign` | `"positive"`, `"negative"`, or `"none"` for a pair. Map it to the colour |
#' | | `weight`, `standardized` | Of a fit |
#' | | `strength` | Of a fit, `abs(standardized)`. Map it to the width |
#' | | `probability`, `direction` | Of a consensus |
#' | | `estimate` | Of a consensus, the median weight in the replicates that have the arc |
#' | | `lag`, `scale`, `p.value` | As in `tidy()` and [confounded_pairs()], where they apply |
#'
#' No text is missing, and a number that does not apply is left out. Names are written in UTF-8.
#' XML cannot hold control characters, so igraph refuses a name with one.
#'
#' @name graphml
#' @aliases cytoscape
#' @examples
#' fit <- var_lingam(100 * diff(log(EuStockMarkets)))
#' file <- tempfile(fileext = ".graphml")
#' igraph::write_graph(as.igraph(fit, full = TRUE), file, "graphml")
#' unlink(file)
NULL

# igraph writes the bytes of a name as they are. Those that the locale cannot read are left alone.
in_utf8 <- function(text) {
  is_readable <- Encoding(text) != "unknown" | !is.na(iconv(text, "", "UTF-8"))
  replace(text, is_readable, enc2utf8(text[is_readable]))
}

# igraph would write a missing text as "NA", so there is none.
vertex_notes <- function(model, edges) {
  nodes <- model$nodes
  variables <- variable_nodes(nodes)
  joined <- function(names, at) {
    vapply(split(in_utf8(names), factor(at, variables)), paste, "", collapse = "; ",
           USE.NAMES = FALSE)
  }
  notes <- list(equation = nodes$type[variables])
  if (has_visits(nodes)) {
    notes$variable <- in_utf8(nodes$base_name)
    notes$visit <- in_utf8(as.character(nodes$label_of_visit))
  }
  if (has_past(nodes) && !is.null(edges)) {
    lagged <- edges[nodes$lag[edges$from] > 0, ]
    notes$lagged_parents <- joined(node_labels(nodes)[lagged$from], lagged$to)
  }
  if (!is.null(pairs_of(model))) {
    pairs <- edges[edges$kind == "confounded", ]
    notes$paired_with <- joined(nodes$name[c(pairs$to, pairs$from)], c(pairs$from, pairs$to))
  }
  notes
}

# For the `edges` of a fit or a consensus.
edge_notes <- function(nodes, edges, is_full) {
  has_lags <- has_visits(nodes) || is_full && has_past(nodes)
  signs <- if (!is.null(edges$estimate)) {
    c("negative", "none", "positive")[2 + sign(replace(edges$estimate, is.na(edges$estimate), 0))]
  }
  notes <- list(kind = as.character(edges$kind), sign = signs,
                strength = if (!is.null(edges$standardized)) abs(edges$standardized),
                lag = if (has_lags) arc_lags(nodes, edges$from, edges$to),
                shape = if (!is.null(edges$is_curved)) term_shapes(nodes, edges),
                scale = weight_scales(nodes, edges$to, edges$from))
  Filter(Negate(is.null), notes)
}

# A lagged edge leaves the vertex of its variable.
graph_with <- function(nodes, vertex_attributes, edges, edge_attributes) {
  # Attributes that come with their vertices and edges cost far less than those set afterwards.
  graph <- igraph::add_vertices(igraph::make_empty_graph(), length(vertex_attributes$name),
                                attr = vertex_attributes)
  if (length(edges$to) == 0) {
    return(igraph::`edge_attr<-`(graph, value = edge_attributes))
  }
  igraph::add_edges(graph, as.numeric(rbind(nodes$column[edges$from], edges$to)),
                    attr = edge_attributes)
}
