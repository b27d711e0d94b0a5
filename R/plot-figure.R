# A figure says what to show, and `plot()` or `autoplot()` draws it. Its `kind` is "graph",
# "heatmap", "rows", "lines", "scatter", "residuals" or "curves", and its `panels` are titled by
# their names.

new_figure <- function(kind, panels, main, notes = NULL, ...) {
  list(kind = kind, panels = panels, main = main, notes = notes, ...)
}

# A `plot()` method with the arguments of the function that makes its figure.
plot_method <- function(make_figure) {
  arguments <- rlang::syms(names(formals(make_figure)))
  names(arguments) <- c("", "", names(formals(make_figure))[-(1:2)])
  figure <- as.call(c(substitute(make_figure), arguments))
  rlang::new_function(formals(make_figure), bquote({
    draw_figure(.(figure))
    invisible(x)
  }), environment(make_figure))
}

# From the palette of Okabe and Ito, which colour-blind readers can tell apart.
sign_colours <- c(positive = "#0072B2", negative = "#D55E00")

colour_of <- function(value) unname(sign_colours[1 + (value < 0)])

# Mixed with white, since journals' formats may not have transparency.
tinted <- function(colours, depth) {
  depth <- rep(rep_len(depth, length(colours)), each = 3)
  grDevices::rgb(t(255 - depth * (255 - grDevices::col2rgb(colours))), maxColorValue = 255)
}

draw_figure <- function(figure) {
  panels <- figure$panels
  if (figure$kind == "residuals") {
    return(draw_residual_panels(panels, figure$main))
  }
  if (figure$kind == "curves") {
    return(draw_curve_panels(figure))
  }
  is_grid <- length(panels) > 1
  titles <- if (!is.null(names(panels))) abridged(names(panels), 40)
  if (!is_grid) titles <- list(figure$main %||% titles)
  old <- graphics::par(c(if (is_grid) c("mfrow", "oma", "cex"), "mar", "xpd"))
  on.exit(graphics::par(old))
  footer <- if (is_grid) start_grid(figure) else footer_of(figure, graphics::par("fin")[1])
  line <- graphics::par("cin")[2] * graphics::par("cex")
  title_cex <- min(1, max(0.67, min(graphics::par("fin")) / 4))
  draw <- list(graph = draw_graph, heatmap = draw_heatmap, rows = draw_rows,
               lines = draw_lines, scatter = function(panel) draw_scatter(panel, figure))
  draw <- draw[[figure$kind]]
  for (k in seq_along(panels)) {
    top <- if (is.null(titles[[k]])) 0.04 else 1.6 * line * title_cex
    graphics::par(mai = c(0.04 + footer$height * !is_grid, 0.04, top, 0.04))
    start_canvas()
    draw(panels[[k]])
    graphics::title(titles[[k]], cex.main = fitted_cex(titles[[k]], title_cex))
  }
  draw_footer(footer, if (is_grid) "ndc" else "nfc")
  if (is_grid) graphics::title(figure$main, outer = TRUE, cex.main = 1)
}

# Parts the device among the panels, and gives the footer that it left room for.
start_grid <- function(figure) {
  graphics::par(mfrow = figure$shape %||% panel_shape(length(figure$panels)), cex = 1)
  footer <- footer_of(figure, graphics::par("din")[1])
  graphics::par(omi = c(footer$height, 0, 1.6 * graphics::par("cin")[2] * !is.null(figure$main), 0))
  if (isTRUE(figure$is_stacked)) stack_panels(figure$panels)
  footer
}

stack_panels <- function(panels) {
  height <- graphics::par("din")[2] - sum(graphics::par("omi")[c(1, 3)])
  heights <- stacked_heights(panels, height)
  graphics::layout(cbind(seq_along(panels)),
                   heights = heights + max(0, height - sum(heights)) / length(panels))
  graphics::par(cex = 1)
}

# The rows and columns whose panels are nearest to squares.
panel_shape <- function(count) {
  size <- graphics::par("din")
  rows <- seq_len(count)
  columns <- ceiling(count / rows)
  best <- which.max(pmin(size[1] / columns, size[2] / rows) - 1e-6 * rows * columns - 1e-9 * rows)
  c(rows[best], columns[best])
}

check_room <- function(remedy) {
  if (any(graphics::par("pin") <= 0.3)) {
    fail("small_device", "The device is too small for these panels.", remedy)
  }
}

# Coordinates are in inches, as the sizes of text are.
start_canvas <- function() {
  check_room("Enlarge it.")
  graphics::plot.new()
  size <- graphics::par("pin")
  graphics::plot.window(c(0, size[1]), c(0, size[2]), xaxs = "i", yaxs = "i")
}

fitted_cex <- function(title, most) {
  min(most, graphics::par("pin")[1] / graphics::strwidth(title %||% "", "inches", font = 2))
}

text_width <- function(text, cex = 1) graphics::strwidth(text, "inches", cex = cex)

line_height <- function(cex = 1) cex * graphics::par("cex") * graphics::par("ps") / 72

# Devices round font sizes to whole points, so a size in between may come out larger.
whole_points <- function(cex) {
  points <- 72 * line_height()
  max(1, floor(cex * points)) / points
}

# The size for labels `step` inches apart in a margin `room` wide, and which of them fit. The
# `wanted` ones always do.
fit_labels <- function(labels, step, room, wanted = integer()) {
  cex <- whole_points(min(0.85, max(0.5, step / line_height(1.15)), room / max(text_width(labels))))
  every <- ceiling(line_height(1.15 * cex) / step)
  list(cex = cex, shown = spaced_rows(length(labels), every, wanted),
       width = max(text_width(labels, cex)))
}

spaced_rows <- function(count, every, wanted) {
  sort(c(wanted, Filter(function(row) all(abs(row - wanted) >= every), seq(1, count, by = every))))
}
