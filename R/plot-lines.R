# Lines with bands. A panel has `lines` (`x`, `y`, `low`, `high` and the number of the `series`),
# the titles of its `axes`, and a dashed line at `mark`. The figure's `series` have a `label`, a
# `colour` and a line type `lty`.

# Panels whose vertical axes have the same title share that axis.
lines_figure <- function(panels, series, main, notes, is_log = FALSE, floor = NULL) {
  titles <- vapply(panels, function(panel) panel$axes[2], character(1))
  values_of <- function(panels, columns) {
    unlist(lapply(panels, function(panel) panel$lines[columns]), use.names = FALSE)
  }
  is_log <- is_log && all(values_of(panels, c("y", "low", "high")) > 0, na.rm = TRUE)
  x_axis <- axis_within(values_of(panels, "x"))
  panels <- Map(function(panel, title) {
    heights <- c(values_of(panels[titles == title], c("y", "low", "high")), panel$mark, floor)
    panel$lines <- panel$lines[order(panel$lines$series, panel$lines$x), ]
    c(panel, list(x_axis = x_axis, y_axis = new_axis(heights, is_log), series = series))
  }, panels, titles)
  key <- if (nrow(series) > 1) cbind(series, is_node = FALSE)
  new_figure("lines", panels, main, notes, key = key)
}

# It ends where the values do, and not at the next round number.
axis_within <- function(values) {
  axis <- new_axis(values)
  limits <- grDevices::extendrange(values, f = 0.03)
  is_inside <- axis$ticks >= limits[1] & axis$ticks <= limits[2]
  if (sum(is_inside) < 3) {
    return(axis)
  }
  replace(axis, c("ticks", "labels", "limits"),
          list(axis$ticks[is_inside], axis$labels[is_inside], limits))
}

# So few points are marked, since the line between them was not worked out.
most_marked_points <- 12

# Each point's `run` of neighbours that have a band, whether it `is_alone` in that, and whether it
# `is_marked`.
with_runs <- function(lines) {
  has_band <- !is.na(lines$low) & !is.na(lines$high)
  run <- cumsum(!has_band | !duplicated(lines$series))
  lines$run <- replace(run, !has_band, NA)
  lines$is_alone <- has_band & tabulate(lines$run, max(run))[run] == 1
  lines$is_marked <- tabulate(lines$series[!is.na(lines$y)], max(lines$series))[lines$series] <=
    most_marked_points
  lines
}

draw_lines <- function(panel) {
  size <- graphics::par("pin")
  cex <- axis_cex()
  y_axis <- panel$y_axis
  up <- c(line_height(2.2), size[2] - line_height(0.3))
  title <- side_title(panel$axes[2], diff(up), 1.15 * cex)
  across <- c(title$width + max(text_width(y_axis$labels, cex)) + line_height(0.7),
              size[1] - max(text_width(panel$x_axis$labels, cex)) / 2)
  if (min(diff(across), diff(up)) < 0.3) {
    fail("small_device", "The device is too small for these panels.",
         "Enlarge it, or plot fewer rows.")
  }
  ticks <- place_on(y_axis, y_axis$ticks, up)
  graphics::segments(across[1], ticks, across[2], col = "grey90")
  lines <- with_runs(panel$lines)
  lines$x <- place_on(panel$x_axis, lines$x, across)
  heights <- c("y", "low", "high")
  lines[heights] <- lapply(lines[heights], place_on, axis = y_axis, ends = up)
  draw_bands(lines, panel$series$colour)
  if (!is.null(panel$mark)) {
    graphics::segments(across[1], place_on(y_axis, panel$mark, up), across[2], lty = 2, lwd = 0.7)
  }
  for (line in split(lines, lines$series)) {
    style <- panel$series[line$series[1], ]
    graphics::lines(line$x, line$y, type = if (line$is_marked[1]) "o" else "l", col = style$colour,
                    lty = style$lty, lwd = 1.8, pch = 16, cex = 0.7)
  }
  graphics::lines(across[c(1, 1, 2)], up[c(2, 1, 1)])
  graphics::segments(place_on(panel$x_axis, panel$x_axis$ticks, across), up[1], y1 = up[1] - 0.03)
  draw_bottom_axis(panel$x_axis, across, up[1] - 0.02, panel$axes[1], cex)
  shown <- spaced_ticks(ticks, rep(line_height(cex), length(ticks)),
                        c(which(y_axis$ticks %in% panel$mark), 1)[1])
  graphics::text(across[1] - line_height(0.3), ticks[shown], y_axis$labels[shown], adj = 1,
                 cex = cex, xpd = NA)
  graphics::text(title$width / 2, mean(up), title$text, srt = 90, cex = title$cex, xpd = NA)
}

# A long one takes two lines.
side_title <- function(text, room, cex) {
  is_long <- text_width(text, 0.9 * cex) > room
  if (is_long) text <- in_two_lines(text)
  cex <- whole_points(min(cex, 1.05 * room / text_width(text)))
  list(text = text, cex = cex, width = line_height(1.25 * cex) * (1 + is_long))
}

in_two_lines <- function(text) {
  spaces <- gregexpr(" ", text, fixed = TRUE)[[1]]
  middle <- spaces[which.min(abs(spaces - nchar(text) / 2))]
  if (middle > 0) substr(text, middle, middle) <- "\n"
  text
}

# Journals' formats may not have transparency, so a lone band is a tint. Several must show through
# each other.
draw_bands <- function(lines, colours) {
  is_lone <- length(unique(lines$series)) == 1
  for (band in split(lines, lines$run)) {
    colour <- colours[band$series[1]]
    if (nrow(band) == 1) {
      graphics::segments(band$x, band$low, y1 = band$high, col = colour)
    } else {
      graphics::polygon(c(band$x, rev(band$x)), c(band$low, rev(band$high)), border = NA,
                        col = if (is_lone) tinted(colour, 0.2) else
                          grDevices::adjustcolor(colour, 0.18))
    }
  }
}

lines_ggplot <- function(figure) {
  first <- figure$panels[[1]]
  series <- first$series
  lines <- by_panel(figure, function(panel) {
    heights <- c("y", "low", "high")
    with_runs(replace(panel$lines, heights,
                      lapply(panel$lines[heights], within_axis, axis = panel$y_axis)))
  })
  lines$series <- factor(lines$series, seq_len(nrow(series)))
  frames <- by_panel(figure, function(panel) data.frame(y = range(panel$y_axis$ticks)))
  heights <- vapply(figure$panels, function(panel) panel$axes[2], character(1))
  is_shared <- all(heights == heights[1])
  titles <- names(figure$panels) %||% character(length(heights))
  if (!is_shared) titles <- trimws(paste0(titles, "\n", heights))
  y_title <- if (nchar(heights[1]) > 45) in_two_lines(heights[1]) else heights[1]
  styled <- function(scale, values) {
    scale(name = NULL, values = rlang::set_names(values, levels(lines$series)),
          limits = levels(lines$series), labels = series$label,
          guide = if (nrow(series) > 1) "legend" else "none")
  }
  scale_y <- if (first$y_axis$is_log) {
    ggplot2::scale_y_log10(breaks = function(ends) ratio_ticks(ends, 5), labels = value_texts)
  } else {
    ggplot2::scale_y_continuous(breaks = pretty)
  }
  bounds <- ggplot2::aes(ymin = .data$low, ymax = .data$high, group = .data$run)
  bands <- lines[!is.na(lines$run) & !lines$is_alone, ]
  ggplot2::ggplot(lines, ggplot2::aes(.data$x, .data$y, colour = .data$series)) +
    ggplot2::geom_blank(ggplot2::aes(y = .data$y), frames, inherit.aes = FALSE) +
    ggplot2::geom_ribbon(bounds, bands, fill = series$colour[bands$series], colour = NA,
                         alpha = 0.18, show.legend = FALSE) +
    ggplot2::geom_linerange(bounds, lines[lines$is_alone, ], show.legend = FALSE) +
    ggplot2::geom_hline(yintercept = as.double(first$mark), linetype = "dashed", linewidth = 0.3) +
    ggplot2::geom_line(ggplot2::aes(linetype = .data$series), linewidth = 0.6, na.rm = TRUE) +
    ggplot2::geom_point(data = lines[lines$is_marked, ], size = 1.1, na.rm = TRUE,
                        show.legend = FALSE) +
    styled(ggplot2::scale_colour_manual, series$colour) +
    styled(ggplot2::scale_linetype_manual, series$lty) +
    scale_y + ggplot2::scale_x_continuous(breaks = first$x_axis$ticks) +
    facets_of(figure, titles, scales = if (is_shared) "fixed" else "free_y") +
    ggplot2::labs(x = first$axes[1], y = if (is_shared) y_title) + chart_theme() +
    ggplot2::theme(strip.clip = "off", legend.key.width = grid::unit(20, "pt"),
                   strip.text = if (!is_shared) ggplot2::element_text(size = 7, face = "plain") else
                     ggplot2::element_text())
}
