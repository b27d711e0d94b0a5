fit_figure <- function(x, ..., type = c("auto", "graph", "hubs", "heatmap", "curves"),
                       around = NULL, steps = 1, hubs = 8, threshold = NULL, labels = NULL,
                       colours = NULL, node_groups = NULL, layout = NULL, edge_labels = "none",
                       checks = NULL, main = NULL) {
  check_no_dots()
  view <- checked_view(fit_numbers, c(network_types, "curves"))
  models <- models_of(x)
  if (view$type == "curves") {
    return(curves_figure(models, NULL, view))
  }
  marks <- edge_marks(checks, x, models)
  edges <- Map(shown_edges, models, seq_along(models), marks %||% list(""))
  graphs <- if (inherits(x, "paralingam_groups")) unclass(x) else list(x)
  with_igraph_style(graphs, function(style) {
    network_figure(models[[1]], do.call(rbind, unname(edges)), "standardized", view, style,
                   titles = names(models), notes = if (!is.null(marks)) mark_key)
  })
}

# A model's edges, as `network_figure()` takes them. `marks` are those of the directed ones.
shown_edges <- function(model, panel, marks = "") {
  edges <- all_edges(model)[c("from", "to", "kind", "estimate", "standardized")]
  edges$panel <- rep(panel, nrow(edges))
  edges$mark <- replace(character(nrow(edges)), edges$kind == "directed", marks)
  edges$shape <- term_shapes(model$nodes, model$edges)
  edges
}

#' Draw a fit
#'
#' `plot()` draws with base graphics, and `ggplot2::autoplot()` takes the same arguments and gives a
#' ggplot. Both lay the figure out for the size at which it is drawn, so save it at its printed
#' size. Blue is a positive weight and orange a negative one.
#'
#' # Graphs
#' An edge's width is its standardised weight, and the [confounded_pairs()] of a fit are dashed,
#' with a head at each end. The default layout puts causes above their effects, if the names then
#' have six points or more. Otherwise, or if the graph is crowded, up to 20 variables go clockwise
#' round a circle in causal order, and more are laid out by forces. A variable whose name has no
#' room is a dot. The graph of [longitudinal_lingam()] sets its visits side by side.
#'
#' A graph is crowded if it has over 20 edges, and over 2.5 for each variable. Its weaker edges are
#' then faint and have no labels, unless you give a `threshold`. A note under the figure says what
#' is faint or left out.
#'
#' After [additive_lingam()], `~` marks a curve and `#` a term with a value for each level.
#'
#' # Curves
#' `type = "curves"` draws the [edge_curves()] of up to 12 edges, those that bend first, with both
#' axes on the variables' scales. The points are partial residuals: the term plus the row's noise.
#' Where that is not known, as for a category or at a limit, a rug shows the parent's values.
#'
#' # Heat maps
#' Causes are in rows and effects in columns, both in causal order. If there is no room to name
#' every row, only some are named, and always those in `around`.
#'
#' # igraph's attributes
#' `V(fit)$label`, `V(fit)$color` and `fit$layout` are the defaults of `labels`, `colours` and
#' `layout`. igraph's other styles get a warning, and [igraph::plot.igraph()] draws those.
#'
#' @param x,object A fit from [paralingam()] or one of its variants. With groups, each gets a
#'   panel, and all share one layout.
#' @param ... For `plot()`, must be empty. For `autoplot()`, the arguments of `plot()`.
#' @param type `"hubs"` draws the variables with most edges, and their neighbours. `"auto"` does so
#'   for more than 40 variables, and draws a heat map of fewer with over 120 edges. It always draws
#'   a graph if `around` or `layout` is given.
#' @param around Names of variables, to draw only these, their neighbours, and the edges that lead
#'   to those.
#' @param steps How many edges away a neighbour may be.
#' @param hubs How many hubs to draw.
#' @param threshold Edges whose standardised weight is smaller than this, in absolute value, are
#'   left out.
#' @param labels Text to show for variables, as in `c(bili = "Bilirubin")`. Without names, one for
#'   each variable in the table's order. A label may have line breaks.
#' @param colours Colours of variables, given in the same way, or one for all. With `node_groups`,
#'   colours of those groups.
#' @param node_groups Groups of variables, which get colours and a key: a list such as
#'   `list(Liver = c("bili", "ast"))`; the group of each variable, given as `labels` are; or
#'   igraph's communities, of which those with one member get no colour. At most 20. In the ggplot
#'   of a graph, they have a fill scale.
#' @param layout `"layers"`, `"circle"` or `"force"`; a matrix of x and y with a row for each
#'   variable, by name or in the table's order; or a function such as [igraph::layout_with_fr()].
#' @param edge_labels `"none"`, or the weight to write on each edge: its `"estimate"` in the data's
#'   units, or the `"standardized"` one. For probabilities, [plot the
#'   bootstrap][plot.paralingam_bootstrap] with `type = "graph"`.
#' @param checks `TRUE`, or the fit's [check_edges()], to mark the edges that have a problem, and
#'   those whose direction nothing settles.
#' @param main A title.
#' @return `plot()` returns `x`, invisibly. `autoplot()` returns a ggplot.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(1000, 8, "random")$data)
#' plot(fit, labels = c(V1 = "Dose"), node_groups = list(Markers = c("V2", "V3")))
#' plot(fit, threshold = 0.3, edge_labels = "estimate", layout = "circle")
#' plot(fit, around = "V1")
#' plot(fit, type = "heatmap")
#' if (requireNamespace("ggplot2", quietly = TRUE)) ggplot2::autoplot(fit, main = "Markers")
#' @export
plot.paralingam <- plot_method(fit_figure)

#' @export
plot.paralingam_groups <- plot.paralingam
