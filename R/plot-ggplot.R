# Figures as ggplots. The methods are registered when ggplot2 is loaded.

# nolint start: object_name_linter.
#' @rdname plot.paralingam
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam <- function(object, ...) as_ggplot(fit_figure(object, ...))

#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_groups <- autoplot.paralingam

#' @rdname plot.paralingam_consensus
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_consensus <- function(object, ...) as_ggplot(consensus_figure(object, ...))

#' @rdname plot.paralingam_bootstrap
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_bootstrap <- function(object, ...) as_ggplot(bootstrap_figure(object, ...))

#' @rdname plot.paralingam_bootstrap
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_checks <- function(object, ...) as_ggplot(assumptions_figure(object, ...))

#' @rdname plot.paralingam_edge_checks
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_edge_checks <- function(object, ...) as_ggplot(edge_checks_figure(object, ...))

#' @rdname plot.paralingam_effects
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_effects <- function(object, ...) as_ggplot(effects_figure(object, ...))

#' @rdname plot.paralingam_effects
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_interventions <- function(object, ...) {
  as_ggplot(interventions_figure(object, ...))
}

#' @rdname plot.paralingam_perturbations
#' @exportS3Method ggplot2::autoplot
autoplot.paralingam_perturbations <- function(object, ...) {
  as_ggplot(perturbations_figure(object, ...))
}
# nolint end

#' @importFrom rlang .data
as_ggplot <- function(figure) {
  rlang::check_installed("ggplot2", version = "3.4.0")
  make <- switch(figure$kind, graph = graph_ggplot, heatmap = heatmap_ggplot, rows = rows_ggplot,
                 residuals = residuals_ggplot, curves = curves_ggplot, lines = lines_ggplot,
                 scatter = scatter_ggplot)
  # A caption does not wrap by itself. This fits a journal's column.
  notes <- c(sub("^w", "W", figure$key$label[is.na(figure$key$colour)]), figure$notes)
  caption <- if (length(notes) > 0) paste(strwrap(notes, 62), collapse = "\n")
  make(figure) + ggplot2::labs(title = figure$main, caption = caption) + ggplot2::theme(
    plot.caption = ggplot2::element_text(size = 7, hjust = 0.5, colour = "grey20"),
    plot.caption.position = "plot", plot.title.position = "plot", legend.position = "bottom",
    legend.box = "vertical", legend.margin = ggplot2::margin(), legend.text = small_text(),
    legend.title = small_text(), legend.spacing = grid::unit(0, "pt"),
    legend.box.spacing = grid::unit(2, "pt"), legend.key.height = grid::unit(9, "pt")
  )
}

small_text <- function() ggplot2::element_text(size = 7.5)

# Binds the tables that `make(panel)` gives, with the factor `panel`.
by_panel <- function(figure, make) {
  tables <- lapply(unname(figure$panels), make)
  table <- do.call(rbind, tables)
  table$panel <- factor(rep(seq_along(tables), vapply(tables, NROW, integer(1))), seq_along(tables))
  table
}

facets_of <- function(figure, titles = abridged(names(figure$panels), 40), ...) {
  if (length(figure$panels) > 1) {
    labeller <- ggplot2::as_labeller(rlang::set_names(titles, seq_along(titles)))
    ggplot2::facet_wrap(ggplot2::vars(.data$panel), labeller = labeller, drop = FALSE, ...)
  }
}

chart_theme <- function() {
  ggplot2::theme_bw(9) + ggplot2::theme(panel.grid.minor = ggplot2::element_blank(),
                                        strip.background = ggplot2::element_blank(),
                                        strip.text = ggplot2::element_text(face = "bold"))
}

rows_ggplot <- function(figure) {
  if (isTRUE(figure$is_stacked)) {
    return(stacked_ggplot(figure))
  }
  rows <- by_panel(figure, function(panel) panel$rows)
  if (nrow(rows) == 0) {
    return(ggplot2::ggplot() + ggplot2::annotate("text", 0, 0, label = "Nothing to show") +
             ggplot2::theme_void())
  }
  # Labels may repeat, within a panel or across them.
  rows$row <- factor(seq_len(nrow(rows)), rev(seq_len(nrow(rows))))
  marks <- by_panel(figure, function(panel) data.frame(mark = as.double(panel$mark)))
  has_notes <- any(nzchar(rows$note))
  ggplot2::ggplot(rows, ggplot2::aes(.data$value, .data$row, colour = .data$colour)) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$mark), marks, linetype = "dashed",
                        linewidth = 0.3) +
    ggplot2::geom_linerange(ggplot2::aes(xmin = .data$low, xmax = .data$high), alpha = 0.5,
                            linewidth = 0.9) +
    ggplot2::geom_point(size = 1.3) +
    list(if (has_notes) {
      ggplot2::geom_text(ggplot2::aes(Inf, label = .data$note), colour = "grey20", hjust = 1.1,
                         size = 2.4)
    }) +
    ggplot2::scale_colour_identity() +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(c(0.03, 0.03 + 0.27 * has_notes))) +
    ggplot2::scale_y_discrete(labels = function(row) rows$label[as.integer(row)],
                              guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    facets_of(figure, scales = "free_y", ncol = figure$shape[2]) +
    ggplot2::labs(x = figure$panels[[1]]$axis, y = NULL) + chart_theme() +
    ggplot2::theme(axis.title.x = ggplot2::element_text(size = 8, hjust = 1))
}

heatmap_ggplot <- function(figure) {
  picture <- figure$panels[[1]]
  map <- heatmap_of(picture)
  cells <- by_panel(figure, function(picture) heatmap_of(picture)$cells)
  cells$ink <- ink_on(shade_of(cells$value))
  ends <- if (picture$measure == "probability") c(0, 1) else c(-1, -1e-9, 0, 1)
  ggplot2::ggplot(cells, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = pmax(-1, pmin(1, .data$value))), width = 1, height = 1) +
    ggplot2::geom_tile(data = cells[cells$is_pair, ], fill = NA, colour = "black", linetype = "22",
                       width = 1, height = 1) +
    ggplot2::geom_text(ggplot2::aes(label = .data$text), cells[nzchar(cells$text), ], size = 2,
                       colour = cells$ink[nzchar(cells$text)]) +
    heatmap_bands(map) +
    ggplot2::scale_fill_gradientn(NULL, colours = shade_of(ends), limits = range(ends),
                                  values = (ends - ends[1]) / (1 - ends[1]), na.value = "grey85") +
    heatmap_axis(ggplot2::scale_x_continuous, map$labels[map$columns],
                 picture$nodes$is_focus[map$columns], position = "top") +
    heatmap_axis(ggplot2::scale_y_reverse, map$labels, picture$nodes$is_focus) +
    ggplot2::expand_limits(x = c(0.5, length(map$columns) + 0.5),
                           y = c(0.5, length(map$labels) + 0.5)) +
    ggplot2::coord_fixed(expand = FALSE) + facets_of(figure) + chart_theme() +
    ggplot2::theme(axis.text.x.top = ggplot2::element_text(angle = 90, hjust = 0, vjust = 0.5),
                   panel.grid.major = ggplot2::element_line(linewidth = 0.2),
                   strip.placement = "outside")
}

heatmap_axis <- function(scale, labels, is_focus, ...) {
  shown <- spaced_rows(length(labels), ceiling(length(labels) / 30), which(is_focus))
  scale(NULL, breaks = shown, labels = labels[shown], ...)
}

# The fill scale is taken, so groups get a key through the colour scale.
heatmap_bands <- function(map) {
  nodes <- data.frame(row = seq_along(map$fills), fill = map$fills, group = map$groups)
  nodes <- nodes[!is.na(nodes$fill), ]
  if (nrow(nodes) == 0) {
    return(NULL)
  }
  key <- nodes[!is.na(nodes$group) & !duplicated(nodes$group), ]
  list(ggplot2::geom_segment(ggplot2::aes(0.5 - 0.02 * length(map$columns), .data$row - 0.5,
                                          xend = 0.5 - 0.02 * length(map$columns),
                                          yend = .data$row + 0.5, colour = .data$fill),
                             nodes, linewidth = 3),
       ggplot2::scale_colour_identity(NULL, breaks = key$fill, labels = key$group,
                                      guide = if (nrow(key) > 0) "legend" else "none"))
}

residuals_ggplot <- function(figure) {
  panels <- figure$panels
  titles <- unlist(Map(function(panel, title) {
    if (is.null(panel$key)) sub("(.*): ", "\\1\n", title) else
      paste0(title, "\nblue ", panel$key[1], ", orange ", panel$key[2])
  }, panels, names(panels), USE.NAMES = FALSE))
  slopes <- by_panel(figure, function(panel) data.frame(slope = panel$slope))
  ggplot2::ggplot(by_panel(figure, function(panel) panel$points), ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_abline(ggplot2::aes(intercept = 0, slope = .data$slope), slopes,
                         colour = "grey60", linewidth = 0.3) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$colour), size = 0.6, shape = 16) +
    ggplot2::geom_line(ggplot2::aes(group = .data$side, linetype = .data$side != 0),
                       by_panel(figure, function(panel) panel$curves),
                       colour = sign_colours[["negative"]], show.legend = FALSE) +
    ggplot2::scale_colour_identity() +
    facets_of(figure, titles, scales = "free", ncol = if (length(panels) > 6) 4 else 2) +
    ggplot2::labs(x = "Cause (left), normal quantile (right)", y = "Residual") + chart_theme() +
    ggplot2::theme(strip.text = ggplot2::element_text(size = 7, face = "plain"),
                   strip.clip = "off")
}
