#' Draw what perturbations did against what the graph predicts
#'
#' Each point is one variable under one condition, in standard errors of the observed change, so
#' that variables in any units share the axes. A right graph keeps nearly all within the grey band
#' of two standard errors. Points up or down the middle are effects that the graph misses, and
#' points along the horizontal are effects that it wrongly predicts.
#'
#' @param x,object The result of [perturbation_effects()], or some of its rows.
#' @param ... Must be empty. `autoplot()` passes them on.
#' @param most How many of the clear misses to name.
#' @param main A title.
#' @return `x`, invisibly. `autoplot()` gives a ggplot.
#' @inherit perturbation_effects examples
#' @name plot.paralingam_perturbations
NULL

perturbations_figure <- function(x, ..., most = 5, main = NULL) {
  check_no_dots()
  check_effect_columns(x, c("target", "to", "observed", "std.error", "predicted", "seen"))
  most <- check_count(most, "most", 0)
  x <- x[is.finite(x$observed / x$std.error) & is.finite(x$predicted), ]
  points <- data.frame(x = x$predicted / x$std.error, y = x$observed / x$std.error)
  is_miss <- is_clear_change(points$y - points$x, 1)
  points$colour <- unname(sign_colours[1 + is_miss])
  named <- utils::head(intersect(order(-abs(points$y - points$x)), which(is_miss)), most)
  points$label <- replace(character(nrow(x)), named,
                          paste(abridged(x$target[named], 14), "->", abridged(x$to[named], 14)))
  # Most points of a screen hide each other near the origin.
  cell <- round(as.matrix(points[c("x", "y")]) / (max(1, abs(points$x), abs(points$y)) / 300))
  is_drawn <- !duplicated(cell[, 1] * 1000 + cell[, 2] + 0.5 * x$seen) | nzchar(points$label)
  titles <- c("Rows that the fit had not seen", "Rows that the fit had seen")[1 + x$seen]
  panels <- if (nrow(x) > 0) split(points[is_drawn, ], titles[is_drawn]) else list(points)
  new_figure("scatter", panels, main, if (nrow(x) > 0) agreement_texts(x),
             axis = new_axis(c(-2, 2, points$x, points$y)),
             axes = paste(c("Predicted", "Observed"), "change, in standard errors"))
}

#' @rdname plot.paralingam_perturbations
#' @export
plot.paralingam_perturbations <- plot_method(perturbations_figure)

draw_scatter <- function(points, figure) {
  cex <- axis_cex()
  axis <- figure$axis
  size <- graphics::par("pin")
  across <- c(max(text_width(axis$labels, cex)) + line_height(1.7), size[1] - 0.05)
  up <- c(line_height(2.2), size[2] - 0.02)
  x_of <- function(values) place_on(axis, values, across)
  y_of <- function(values) place_on(axis, values, up)
  ends <- axis$limits
  graphics::polygon(x_of(c(ends[1], ends[1], ends[2] - 2, ends[2], ends[2], ends[1] + 2)),
                    y_of(c(ends[1], ends[1] + 2, ends[2], ends[2], ends[2] - 2, ends[1])),
                    col = "grey90", border = NA)
  graphics::segments(x_of(c(ends[1], 0)), y_of(c(0, ends[1])), x_of(c(ends[2], 0)),
                     y_of(c(0, ends[2])), col = "grey70", lwd = 0.6)
  graphics::rect(across[1], up[1], across[2], up[2], border = "grey40", lwd = 0.6)
  graphics::points(x_of(points$x), y_of(points$y), col = points$colour, pch = 16, cex = 0.6)
  named <- points[nzchar(points$label), ]
  named <- named[order(named$y), ]
  if (nrow(named) > 0) {
    named <- named[spaced_ticks(y_of(named$y), rep(line_height(cex), nrow(named))), ]
    graphics::text(x_of(named$x), y_of(named$y), named$label, cex = cex, offset = 0.25,
                   pos = ifelse(named$x > mean(ends), 2, 4))
  }
  draw_bottom_axis(axis, across, up[1], figure$axes[1], cex, mark = 0)
  graphics::text(across[1] - line_height(0.3), y_of(axis$ticks), axis$labels, adj = 1, cex = cex)
  graphics::text(line_height(0.5), mean(up), figure$axes[2], srt = 90, xpd = NA,
                 cex = whole_points(min(1.15 * cex, size[2] / text_width(figure$axes[2]))))
}

scatter_ggplot <- function(figure) {
  points <- by_panel(figure, identity)
  ends <- figure$axis$limits
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::annotate("polygon", ends[c(1, 2, 2, 1)], ends[c(1, 2, 2, 1)] + c(2, 2, -2, -2),
                      fill = "grey90") +
    ggplot2::geom_point(ggplot2::aes(colour = .data$colour), size = 1) +
    ggplot2::geom_text(ggplot2::aes(label = .data$label), points[nzchar(points$label), ],
                       size = 2.4, hjust = "inward", vjust = -0.6, check_overlap = TRUE) +
    ggplot2::scale_colour_identity() +
    ggplot2::coord_cartesian(ends, ends, expand = FALSE) +
    facets_of(figure) +
    ggplot2::labs(x = figure$axes[1], y = figure$axes[2],
                  subtitle = if (length(figure$panels) == 1) names(figure$panels)) +
    chart_theme()
}
