# One labelled row for each value, with a line from `low` to `high`, and a dashed line at `mark`.
# A figure that `is_stacked` has its panels one above another, each with an axis of its own.

new_rows <- function(labels, value, low = value, high = value, axis = "",
                     colour = sign_colours[["positive"]], mark = NULL, notes = "", is_log = FALSE) {
  count <- length(value)
  list(rows = data.frame(label = gsub("\n", " ", labels, fixed = TRUE), value, low, high,
                         colour = rep_len(colour, count), note = rep_len(notes, count)),
       axis = axis, mark = mark, is_log = is_log)
}

# Each panel leaves room for the others' labels and notes, so that they line up.
stacked_figure <- function(panels, main, notes) {
  texts <- do.call(rbind, lapply(panels, function(panel) panel$rows[c("label", "note")]))
  new_figure("rows", lapply(unname(panels), c, list(texts = texts)), main, notes, is_stacked = TRUE)
}

rows_axis <- function(panel) {
  new_axis(c(unlist(panel$rows[c("value", "low", "high")]), panel$mark), panel$is_log)
}

greatest_step <- 0.35

# In inches. They give all rows the same step.
stacked_heights <- function(panels, height) {
  counts <- vapply(panels, function(panel) nrow(panel$rows), integer(1))
  foot <- line_height(2.2) + 0.08
  steps <- counts * max(0.01, min(greatest_step, (height - foot * length(counts)) / sum(counts)))
  steps + foot
}

draw_rows <- function(panel) {
  size <- graphics::par("pin")
  rows <- panel$rows
  if (nrow(rows) == 0) {
    return(graphics::text(size[1] / 2, size[2] / 2, "Nothing to show"))
  }
  foot <- line_height(2.2)
  step <- min(greatest_step, (size[2] - foot) / nrow(rows))
  bottom <- foot + (size[2] - foot - step * nrow(rows)) / 2
  y <- bottom + step * (rev(seq_len(nrow(rows))) - 0.5)
  texts <- panel$texts %||% rows
  room <- min(0.5, 0.62 / (1 + max(text_width(texts$note)) / max(text_width(texts$label), 0.01)))
  fitting <- fit_labels(texts$label, step, room * size[1])
  ends <- c(fitting$width + line_height(0.9),
            size[1] - max(text_width("100% ", fitting$cex) / 2,
                          text_width(paste0(texts$note, "  "), fitting$cex)))
  axis <- rows_axis(panel)
  at <- function(value) place_on(axis, value, ends)

  top <- max(y) + step / 2
  graphics::segments(at(axis$ticks), bottom, y1 = top, col = "grey90")
  if (!is.null(panel$mark)) graphics::segments(at(panel$mark), bottom, y1 = top, lty = 2)
  graphics::segments(at(rows$low), y, at(rows$high), col = tinted(rows$colour, 0.5),
                     lwd = min(3, 20 * step))
  graphics::points(at(rows$value), y, col = rows$colour, pch = 16,
                   cex = min(1, max(0.4, step / line_height(1.1))))
  span <- at(range(axis$ticks, rows$low, rows$high, na.rm = TRUE))
  graphics::segments(span[1], bottom, span[2])
  draw_bottom_axis(axis, ends, bottom, panel$axis, axis_cex(), panel$mark)
  shown <- fitting$shown[fitting$shown <= nrow(rows)]
  graphics::text(ends[1] - line_height(0.5), y[shown], rows$label[shown], adj = 1,
                 cex = fitting$cex, xpd = NA)
  if (any(nzchar(rows$note))) {
    graphics::text(size[1], y[shown], rows$note[shown], adj = 1, cex = fitting$cex)
  }
}

stacked_ggplot <- function(figure) {
  axes <- lapply(figure$panels, rows_axis)
  is_single <- length(axes) == 1
  # Facets share one scale, so each of several panels gets a stretch of it that is its own.
  figure$panels <- Map(function(panel, axis, k) {
    at <- function(x) if (is_single) within_axis(axis, x) else place_on(axis, x, 2 * k + 0:1)
    panel$rows[c("value", "low", "high")] <- lapply(panel$rows[c("value", "low", "high")], at)
    c(panel, list(ticks = data.frame(at = at(axis$ticks), label = axis$labels),
                  frame = data.frame(limit = at(axis$limits), mark = at(panel$mark))))
  }, figure$panels, axes, seq_along(axes))
  rows <- by_panel(figure, function(panel) panel$rows)
  rows$row <- rev(seq_len(nrow(rows)))
  ticks <- by_panel(figure, function(panel) panel$ticks)
  frames <- by_panel(figure, function(panel) panel$frame)
  titles <- vapply(figure$panels, `[[`, character(1), "axis")
  scale_x <- if (is_single && axes[[1]]$is_log) ggplot2::scale_x_log10 else
    ggplot2::scale_x_continuous
  ggplot2::ggplot(rows, ggplot2::aes(.data$value, .data$row, colour = .data$colour)) +
    ggplot2::geom_blank(ggplot2::aes(.data$limit), frames, inherit.aes = FALSE) +
    ggplot2::geom_vline(ggplot2::aes(xintercept = .data$mark), frames[!duplicated(frames$panel), ],
                        linetype = "dashed", linewidth = 0.3) +
    ggplot2::geom_linerange(ggplot2::aes(xmin = .data$low, xmax = .data$high), linewidth = 0.6,
                            na.rm = TRUE) +
    ggplot2::geom_point(size = 1.6, na.rm = TRUE) + ggplot2::scale_colour_identity() +
    scale_x(if (is_single) titles, breaks = ticks$at, labels = ticks$label, expand = c(0, 0),
            guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_y_continuous(NULL, breaks = rows$row, labels = rows$label, expand = c(0, 0.6),
                                sec.axis = ggplot2::dup_axis(labels = rows$note)) +
    facets_of(figure, titles, scales = "free", ncol = 1, strip.position = "bottom") +
    chart_theme() +
    ggplot2::theme(strip.placement = "outside", strip.clip = "off",
                   strip.text = ggplot2::element_text(size = 8, face = "plain"),
                   axis.title.x = ggplot2::element_text(size = 8),
                   axis.text = ggplot2::element_text(colour = "black"),
                   axis.text.y.right = ggplot2::element_text(hjust = 1),
                   axis.ticks.y = ggplot2::element_blank(),
                   panel.grid.major.y = ggplot2::element_blank())
}
