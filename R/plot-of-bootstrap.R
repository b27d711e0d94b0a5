bootstrap_figure <- function(x, ...,
                             type = c("edges", "graph", "hubs", "heatmap", "order", "curves"),
                             most = 30, level = 0.95, around = NULL, steps = 1, hubs = 8,
                             threshold = NULL, labels = NULL, colours = NULL, node_groups = NULL,
                             layout = NULL, edge_labels = NULL, main = NULL) {
  check_no_dots()
  types <- c("edges", "graph", "hubs", "heatmap", "order", "curves")
  if (list(type) %in% list(c("edges", "heatmap", "order"), types[1:5])) type <- "edges"
  edge_labels <- edge_labels %||% if (identical(type, "graph")) "probability" else "none"
  view <- checked_view(c("probability", if (!identical(type, "heatmap")) fit_numbers), types)
  most <- check_count(most, "most")
  boot <- checked_bootstrap(x)
  model <- boot$models[[1]]
  if (view$type == "curves") {
    return(curves_figure(boot$models, boot, view, check_proportion(level, "level")))
  }
  if (view$type %in% c("edges", "order")) {
    refuse_graph_options(view)
    own <- own_labels(model$nodes, labels)
    return(if (view$type == "order") order_figure(boot, own, level, main) else
      weights_figure(boot, own, most, level, main))
  }
  edges <- lapply(seq_along(boot$models), if (view$type == "heatmap") sampled_edges else
    fitted_edges, boot, tidy(boot, level = level))
  network_figure(model, do.call(rbind, edges), "probability", view, titles = names(boot$models))
}

refuse_graph_options <- function(view) {
  given <- names(Filter(Negate(is.null), c(
    view[c("around", "threshold", "colours", "node_groups", "layout")],
    edge_labels = if (view$edge_labels != "none") TRUE
  )))
  if (length(given) > 0) {
    fail("argument", paste0("`type = \"", view$type, "\"` does not take ",
                            listed(backticked(given), last = " or "), "."),
         "Use `type = \"graph\"`.")
  }
}

rows_of_group <- function(table, model) {
  if (is.null(table$group)) table else table[table$group == model$group, ]
}

# Every edge that any replicate has.
sampled_edges <- function(group, boot, table) {
  table <- rows_of_group(table, boot$models[[group]])
  data.frame(arc_nodes(boot$models[[group]]$nodes, table), probability = table$probability,
             kind = rep("directed", nrow(table)), panel = rep(group, nrow(table)),
             mark = character(nrow(table)))
}

# The fit's own edges and pairs, with the shares of the replicates that have them.
fitted_edges <- function(group, boot, table) {
  edges <- shown_edges(boot$models[[group]], group)
  sampled <- sampled_edges(group, boot, table)
  edges$probability <- sampled$probability[match(paste(edges$from, edges$to),
                                                 paste(sampled$from, sampled$to))]
  key <- function(first, second) paste(pmin(first, second), pmax(first, second))
  pairs <- unlist(lapply(boot$pairs, function(pairs) key(pairs$first, pairs$second)))
  is_pair <- edges$kind == "confounded"
  edges$probability[is_pair] <-
    tabulate(match(pairs, key(edges$from, edges$to)[is_pair]), sum(is_pair)) / length(boot$seeds)
  edges
}

order_figure <- function(boot, own, level, main) {
  nodes <- boot$models[[1]]$nodes
  spread <- order_positions(boot, level)
  rows <- new_rows(full_labels(nodes, own)[match(spread$variable, nodes$name)], spread$median,
                   spread$earliest, spread$latest,
                   paste0("Position in the order (median, central ", 100 * level, "%)"))
  new_figure("rows", list(rows), main)
}

weights_figure <- function(boot, own, most, level, main) {
  table <- tidy(boot, level = level)
  panels <- lapply(boot$models, function(model) {
    nodes <- model$nodes
    edges <- rows_of_group(table, model)
    ends <- arc_nodes(nodes, edges)
    units <- weight_units(nodes, ends$from, ends$to)
    top <- utils::head(order(-edges$probability, -abs(edges$estimate * units)), most)
    names <- full_labels(nodes, own, 24)
    scaled <- function(column) (edges[[column]] * units)[top]
    new_rows(paste(names[ends$from], "->", names[ends$to], recycle0 = TRUE)[top],
             scaled("estimate"), scaled("conf.low"), scaled("conf.high"),
             paste0("Standardised weight (", 100 * level, "% interval), and probability"),
             colour_of(scaled("conf.low") + scaled("conf.high")), mark = 0,
             notes = percent_text(edges$probability[top]))
  })
  new_figure("rows", panels, main, adjustment_text(boot$models[[1]], 6))
}

assumptions_figure <- function(x, ..., most = 15, labels = NULL, main = NULL) {
  check_no_dots()
  most <- check_count(most, "most")
  checks <- read_stored(x, "checks")
  variables <- unique(c(checks$normality$variable, checks$independence$first,
                        checks$independence$second))
  if (!is.null(labels) && is.null(names(labels))) {
    fail_argument("labels", "named by variable", labels)
  }
  nodes <- list2DF(new_nodes(variables))
  own <- own_labels(nodes, labels)
  named <- function(names, longest) full_labels(nodes, own, longest)[match(names, variables)]
  suffix <- function(table) if (!is.null(table$group)) paste0(" (", abridged(table$group, 16), ")")
  residuals <- utils::head(checks$normality[order(checks$normality$statistic), ], most)
  pairs <- utils::head(checks$independence[!is.na(checks$independence$p.value), ], most)
  new_figure("rows", shape = c(2, 1), main = main, list(
    "Most Gaussian residuals" = evidence_rows(
      paste0(named(residuals$variable, 40), suffix(residuals)), residuals$p.adjusted,
      normality_level, residuals$gaussian
    ),
    "Most dependent pairs of residuals" = evidence_rows(
      paste0(named(pairs$first, 24), ", ", named(pairs$second, 24), suffix(pairs)),
      pairs$p.adjusted, checks$alpha, pairs$dependent
    )
  ), notes = "Orange counts against the model. The dashed line is the level")
}

evidence_rows <- function(labels, p, level, is_bad) {
  evidence <- pmin(-log10(p), 20)
  new_rows(labels[seq_along(p)], evidence, 0 * evidence, evidence, "-log10 adjusted p, up to 20",
           colour_of(-is_bad), mark = -log10(level))
}

#' Draw a bootstrap or the checks of the assumptions
#'
#' For a bootstrap, `"edges"` shows the most probable edges, each with its median standardised
#' weight, its interval and its probability. `"graph"` and `"hubs"` [draw the fit][plot.paralingam],
#' the first with each edge's probability on it. `"heatmap"` shows the probability of every edge,
#' also of those that the fit lacks. `"order"` shows each variable's spread of positions in the
#' causal order.
#'
#' For checks, one panel shows the residuals that look most Gaussian, and the other the pairs that
#' look most dependent. Orange marks those that count against the model.
#'
#' @param x,object The result of [bootstrap_lingam()] or [check_assumptions()].
#' @param type What to draw. `"curves"` draws the fit's [edge_curves()], with the replicates' bands.
#' @param most The most rows to show in a panel of edges, residuals or pairs.
#' @param level The coverage of the intervals.
#' @param threshold In a graph or heat map, edges whose probability is less than this are left out.
#' @param edge_labels `"none"`, `"probability"`, or the fit's `"estimate"` or `"standardized"`
#'   weight.
#' @inheritParams plot.paralingam
#' @inherit plot.paralingam return
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(300, 6)$data)
#' boot <- bootstrap_lingam(fit, replicates = 100)
#' plot(boot)
#' plot(boot, type = "graph")
#' plot(boot, type = "order")
#' plot(check_assumptions(fit))
#' @export
plot.paralingam_bootstrap <- plot_method(bootstrap_figure)

#' @rdname plot.paralingam_bootstrap
#' @export
plot.paralingam_checks <- plot_method(assumptions_figure)
