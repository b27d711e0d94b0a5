# A layout puts a picture on a `page`: its `size` in inches, its largest text in `points`, and
# `measure(text)`, the widths of text in ems. It gives the `points` of the labels, the `boxes` of
# the nodes, and a path for each arc. Places are complex numbers, and so are sizes.

# Journals ask for text of at least this size.
least_points <- 6

# NULL, the name of a layout, a function, or a place for each node.
checked_layout <- function(layout, nodes) {
  if (is.null(layout) || is.function(layout)) {
    return(layout)
  }
  if (is.character(layout) && !is.matrix(layout)) {
    layout <- match_option(layout, "layout", c("auto", "layers", "circle", "force"))
    return(if (layout != "auto") layout)
  }
  if (is.data.frame(layout)) layout <- as.matrix(layout)
  places <- rlang::set_names(places_in(layout), rownames(layout))
  places <- for_nodes(places, nodes, "layout")
  # A lagged node that has no row of its own would hide behind its variable.
  replace(places, nodes$lag > 0 & !node_labels(nodes) %in% rownames(layout), NA)
}

places_in <- function(layout) {
  if (!is.matrix(layout) || !is.numeric(layout) || ncol(layout) != 2 || !all(is.finite(layout))) {
    fail_argument("layout", "a layout's name, or a matrix with two columns of finite numbers",
                  layout)
  }
  complex(real = layout[, 1], imaginary = layout[, 2])
}

# Places that do not depend on the page are found once, for all panels.
with_layout <- function(picture, layout) {
  nodes <- picture$nodes
  picture$layout <- if (is.null(layout)) "auto" else if (is.character(layout)) layout else "given"
  if (is.complex(layout)) {
    picture$places <- layout[nodes$node]
    absent <- nodes$name[is.na(picture$places)]
    if (length(absent) > 0) {
      fail("argument", paste0("`layout` has no row for ", name_list(absent), "."),
           "Add rows with those names.", columns = absent)
    }
  } else if (is.function(layout)) {
    graph <- igraph::set_vertex_attr(graph_of_arcs(picture$arcs, nrow(nodes)), "name",
                                     value = nodes$name)
    picture$places <- places_in(withr::with_preserve_seed(layout(graph)))
    if (length(picture$places) != nrow(nodes)) {
      fail("argument", "The function `layout` must return a row for each vertex.")
    }
  } else if (is.null(layout) && picture$has_ring) {
    picture$places <- hub_places(picture$arcs, nodes$is_focus)
  } else if (picture$layout == "force" || is.null(layout) && nrow(nodes) > 20) {
    picture$places <- force_places(picture$arcs, nrow(nodes))
  }
  picture
}

graph_of_arcs <- function(arcs, count) {
  igraph::add_edges(igraph::make_empty_graph(count), as.numeric(rbind(arcs$from, arcs$to)))
}

laid_out <- function(picture, page) {
  # Text leaves room for edges, the more so on a small page or with many nodes.
  side <- sqrt(prod(page$size))
  page$points <- min(page$points, max(7, floor(side * if (nrow(picture$nodes) > 40) 2 else 3)))
  if (picture$layout == "auto" && !is.null(picture$visits)) {
    return(visits_layout(picture, page))
  }
  picture$nodes$size <- box_sizes(picture$nodes$label, page, picture$nodes$is_focus)
  if (picture$layout == "layers") {
    return(layered_layout(picture, page))
  }
  if (suits_layers(picture)) {
    layers <- layered_layout(picture, page)
    if (layers$points >= min(least_points, page$points)) {
      return(layers)
    }
  }
  free_layout(picture, page)
}

suits_layers <- function(picture) {
  picture$layout == "auto" && !picture$is_crowded && nrow(picture$nodes) <= 40
}

# In ems. A node without a label is a dot.
box_sizes <- function(labels, page, is_bold = FALSE) {
  lines <- lengths(strsplit(labels, "\n", fixed = TRUE))
  sizes <- complex(real = page$measure(labels) * (1 + 0.1 * is_bold) + 0.7,
                   imaginary = 0.3 + 1.15 * lines)
  replace(sizes, !nzchar(labels), dot_size)
}

dot_size <- 0.6 + 0.6i

head_length <- function(points) 0.03 + 0.0055 * points

# Whether an edge has a head at its start, and at its end.
has_head <- function(kind) cbind(kind == "confounded", kind != "undecided")

is_inside <- function(offset, size) abs(Re(offset)) < Re(size) / 2 & abs(Im(offset)) < Im(size) / 2

# Quadratic curves, at the shares `along` of their way.
on_curve <- function(start, control, end, along) {
  (1 - along)^2 * start + 2 * along * (1 - along) * control + along^2 * end
}
