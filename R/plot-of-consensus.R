consensus_figure <- function(x, ..., type = c("auto", "graph", "hubs", "heatmap"), around = NULL,
                             steps = 1, hubs = 8, threshold = NULL, labels = NULL, colours = NULL,
                             node_groups = NULL, layout = NULL, edge_labels = "none", main = NULL) {
  check_no_dots()
  view <- checked_view("probability")
  consensus <- consensus_of(x)
  edges <- consensus$edges
  edges$panel <- rep(1L, nrow(edges))
  edges$mark <- character(nrow(edges))
  with_igraph_style(list(x), function(style) {
    network_figure(ordered_model(consensus), edges, "probability", view, style,
                   notes = if (length(consensus$cycles) > 0) cycle_text(consensus))
  })
}

#' Draw a consensus graph
#'
#' As [a fit is drawn][plot.paralingam], but a wider edge is a more probable one, and an edge whose
#' direction is undecided has no head. The heat map has the probability of each direction.
#'
#' @param x,object The result of [consensus_graph()].
#' @param threshold Edges whose probability is less than this are left out.
#' @param edge_labels `"none"`, or the `"probability"` that the two variables are joined.
#' @inheritParams plot.paralingam
#' @inherit plot.paralingam return
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(400, 8, "random")$data)
#' consensus <- consensus_graph(bootstrap_lingam(fit, 50, sampling = "halves"))
#' plot(consensus, edge_labels = "probability")
#' @export
plot.paralingam_consensus <- plot_method(consensus_figure)
