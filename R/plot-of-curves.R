# Each edge's term over its partial residuals. A panel has `points`, a `curve` of each colour with
# its band, titles of `axes`, `ticks`, and a `key` if there are several colours.

most_curves <- 12

# From the palette of Okabe and Ito.
level_colours <- c(blue = "#0072B2", orange = "#D55E00", green = "#009E73", pink = "#CC79A7",
                   yellow = "#E69F00", black = "#000000")

curves_figure <- function(models, boot, view, level = 0.95) {
  model <- curves_model(models)
  nodes <- model$nodes
  edges <- edges_of(model)
  if (!is.null(view$around)) {
    edges <- neighbourhood(edges, locate_nodes(view$around, model, "around"), view$steps)$edges
  }
  if (is.null(boot)) edges <- edges[abs(edges$standardized) >= (view$threshold %||% 0), ]
  if (nrow(edges) == 0) {
    return(new_figure("rows", list(new_rows(character(), numeric())), view$main))
  }
  hidden <- nrow(edges) - most_curves
  is_line <- (term_shapes(nodes, edges) %||% rep("line", nrow(edges))) == "line"
  edges <- edges[utils::head(order(is_line, -abs(edges$standardized)), most_curves), ]
  edges <- edges[in_causal_order(nodes, edges$from, edges$to), ]
  names <- full_labels(nodes, own_labels(nodes, view$labels), 20)
  panels <- lapply(term_curves(model, boot, edges, level), curve_panel, model, names)
  bands <- paste0(100 * level, "% bands")
  new_figure("curves", rlang::set_names(panels, paste(names[edges$from], "->", names[edges$to])),
             view$main, c(
               if (!is.null(boot)) paste0("Medians and ", bands, " over the replicates") else
                 if (!is.null(model$data)) paste(bands, "take the graph as given"),
               if (hidden > 0) paste0(counted(hidden, "more edge"), ": choose with `around`")
             ))
}

curve_panel <- function(curve, model, names) {
  table <- curve_table(model, curve)
  has_levels <- has_field(model$nodes, "probabilities")[curve$from]
  coding <- model$nodes$coding[[curve$from]]
  # The limits are left out, so that what was recorded at one is drawn where it is.
  if (!is.null(coding)) coding[c("floor", "ceiling")] <- list(-Inf, Inf)
  if (isTRUE(coding$least + coding$shift <= 0 && coding$power != 1)) {
    coding$shift <- min(curve$values[-1])
  }
  levels <- unique(table$level)
  colours <- level_colours[(seq_along(levels) - 1) %% length(level_colours) + 1]
  points <- partial_residuals(model, curve)
  if (has_levels) {
    points$x <- points$x + min(diff(curve$values)) * 0.4 * (seq_along(points$x) * 0.618034) %% 1 -
      min(diff(curve$values)) * 0.2
  }
  points$x <- on_scale(coding, points$x)
  list(points = points, has_levels = has_levels,
       curve = data.frame(x = on_scale(coding, table$value), y = table$estimate,
                          low = table$conf.low, high = table$conf.high,
                          colour = unname(colours)[match(table$level, levels)]),
       ticks = if (has_levels) {
         data.frame(at = curve$values, label = abridged(level_labels(model, curve$from), 12))
       } else {
         scale_ticks(coding, range(curve$values))
       },
       axes = c(names[curve$from], signal_text(model, curve$to, names[curve$to])),
       key = if (length(levels) > 1) rlang::set_names(abridged(levels, 12), names(colours)))
}

scale_ticks <- function(coding, ends) {
  ticks <- pretty(ends, 4)
  if (identical(coding$power, 0)) {
    least <- if (ends[1] > 0) ends[1] else coding$shift
    ticks <- c(0, grDevices::axisTicks(log10(c(least, ends[2])), TRUE, nint = 4))
  }
  ticks <- ticks[ticks >= ends[1] & ticks <= ends[2]]
  data.frame(at = on_scale(coding, ticks), label = value_texts(ticks))
}

signal_text <- function(model, node, name) {
  scale <- weight_scales(model$nodes, node) %||% "linear"
  if (scale == "linear") name else paste0(name, " (", scale, ")")
}

# The term plus the noise, where each row's noise is known. Otherwise `y` is NA, for a rug.
partial_residuals <- function(model, curve) {
  if (is.null(model$data)) {
    return(data.frame(x = numeric(), y = numeric()))
  }
  data <- completed_table(1, model$data)
  rows <- set_with(curve$to, row_sets(model$nodes, data, observed_of(model$nodes, data)))$rows
  observed <- observed_of(model$nodes, take_rows(data, rows[evenly_chosen(length(rows))]))
  equation <- equations_of(model, curve$to)[[1]]
  curve$values <- observed$design[, curve$from]
  noise <- NA_real_
  if (has_residuals(model$nodes)[curve$to]) noise <- drop(noise_in(list(equation), observed))
  if (has_limits(equation$coding)) {
    response <- response_of(equation, observed)
    noise <- on_scale(equation$coding, response) - drop(map_signals(list(equation), observed))
    noise[sides_of(equation$coding, response) != 0] <- NA
  }
  data.frame(x = curve$values, y = curve_in(equation, curve, model$nodes)[, 1] + noise)
}

point_colour <- function(count) grDevices::grey(0.3, min(0.6, 7 / sqrt(max(1, count))))

draw_curve_panels <- function(figure) {
  old <- graphics::par(c("mfrow", "mar", "oma", "mgp", "tcl", "cex"))
  on.exit(graphics::par(old))
  graphics::par(mfrow = panel_shape(length(figure$panels)), mar = c(2.6, 2.6, 0.6, 0.5),
                oma = c(1.2 * (length(figure$notes) > 0), 0, 2 * !is.null(figure$main), 0),
                mgp = c(1.4, 0.3, 0), tcl = -0.2)
  graphics::par(cex = min(graphics::par("cex"), max(0.58, graphics::par("fin")[1] / 3)))
  check_room("Enlarge it, or choose fewer edges with `around`.")
  lapply(figure$panels, draw_curve_panel)
  graphics::title(figure$main, outer = TRUE)
  graphics::mtext(paste(figure$notes, collapse = ". "), 1, 0.1, TRUE, col = "grey20",
                  cex = 0.8 * graphics::par("cex"))
}

draw_curve_panel <- function(panel) {
  points <- panel$points
  curves <- panel$curve
  graphics::plot(points$x, points$y, pch = 16, cex = 0.5, col = point_colour(nrow(points)),
                 xlim = range(points$x, curves$x), xlab = panel$axes[1], ylab = panel$axes[2],
                 ylim = range(points$y, unlist(curves[c("y", "low", "high")]), na.rm = TRUE),
                 xaxt = "n")
  graphics::axis(1, panel$ticks$at, panel$ticks$label)
  if (anyNA(points$y)) graphics::rug(points$x[is.na(points$y)], col = point_colour(nrow(points)))
  for (curve in split(curves, curves$colour)) {
    colour <- curve$colour[1]
    if (panel$has_levels) {
      graphics::segments(curve$x, curve$low, y1 = curve$high, col = colour, lwd = 2)
      graphics::points(curve$x, curve$y, pch = 18, cex = 1.6, col = colour)
    } else {
      graphics::polygon(c(curve$x, rev(curve$x)), c(curve$low, rev(curve$high)), border = NA,
                        col = grDevices::adjustcolor(colour, 0.25))
      graphics::lines(curve$x, curve$y, col = colour, lwd = 2)
    }
  }
  if (!is.null(panel$key)) {
    graphics::legend("topleft", panel$key, col = level_colours[names(panel$key)], lwd = 2,
                     bty = "n", cex = 0.85)
  }
}

curves_ggplot <- function(figure) {
  panels <- figure$panels
  # Facets share one scale, so each panel is moved to a stretch of the axis that is its own.
  for (k in seq_along(panels)) {
    ends <- range(panels[[k]]$points$x, panels[[k]]$curve$x)
    moved <- function(x) 2 * k + (x - ends[1]) / diff(ends)
    panels[[k]]$points$x <- moved(panels[[k]]$points$x)
    panels[[k]]$curve$x <- moved(panels[[k]]$curve$x)
    panels[[k]]$ticks$at <- moved(panels[[k]]$ticks$at)
  }
  figure$panels <- panels
  points <- by_panel(figure, function(panel) panel$points)
  curves <- by_panel(figure, function(panel) cbind(panel$curve, has_levels = panel$has_levels))
  ticks <- by_panel(figure, function(panel) panel$ticks)
  titles <- vapply(panels, function(panel) {
    key <- if (!is.null(panel$key)) paste0("\n", toString(paste(names(panel$key), panel$key)))
    paste0(panel$axes[1], " -> ", panel$axes[2], key)
  }, character(1))
  lines <- curves[!curves$has_levels, ]
  levels <- curves[curves$has_levels, ]
  bars <- ggplot2::aes(ymin = .data$low, ymax = .data$high, colour = .data$colour)
  grey <- point_colour(nrow(points) / length(panels))
  band <- ggplot2::aes(ymin = .data$low, ymax = .data$high, fill = .data$colour)
  ggplot2::ggplot(curves, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(data = points[!is.na(points$y), ], colour = grey, size = 0.6, shape = 16) +
    ggplot2::geom_rug(ggplot2::aes(.data$x), points[is.na(points$y), ], colour = grey,
                      inherit.aes = FALSE) +
    ggplot2::geom_ribbon(band, lines[!is.na(lines$low), ], alpha = 0.25) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$colour), lines, linewidth = 0.7) +
    ggplot2::geom_linerange(bars, levels[!is.na(levels$low), ], linewidth = 0.7) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$colour), levels, size = 2) +
    ggplot2::scale_colour_identity() + ggplot2::scale_fill_identity() +
    ggplot2::scale_x_continuous(breaks = ticks$at, labels = ticks$label,
                                guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    facets_of(figure, titles, scales = "free") +
    ggplot2::labs(x = if (length(panels) > 1) "Cause" else panels[[1]]$axes[1],
                  y = if (length(panels) > 1) "Term" else panels[[1]]$axes[2]) + chart_theme() +
    ggplot2::theme(strip.text = ggplot2::element_text(size = 7, face = "plain"), strip.clip = "off")
}
