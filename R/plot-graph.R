# Draws a graph's shapes with base graphics.

draw_graph <- function(picture) {
  points <- 72 * line_height()
  page <- list(size = graphics::par("pin"), points = points,
               measure = function(text) text_width(text) / line_height())
  palette <- list(signs = sign_colours, groups = picture$palette)
  for (shape in graph_shapes(picture, page, palette)) draw_shape(shape, points)
}

draw_shape <- function(shape, points) {
  place <- shape$place
  switch(
    shape$type,
    lines = Map(draw_line, place, shape$colour, shape$lwd, shape$lty),
    polygons = Map(draw_polygon, place, shape$fill),
    boxes = graphics::rect(Re(place - shape$size / 2), Im(place - shape$size / 2),
                           Re(place + shape$size / 2), Im(place + shape$size / 2), col = shape$fill,
                           border = shape$border, lty = shape$lty, lwd = shape$lwd, xpd = NA),
    discs = graphics::symbols(Re(place), Im(place), circles = shape$radius, inches = FALSE,
                              add = TRUE, bg = shape$fill, fg = shape$border, lwd = 0.5, xpd = NA),
    text = graphics::text(Re(place), Im(place), shape$label, cex = shape$points / points,
                          col = shape$colour, font = shape$font, xpd = NA)
  )
}

# Each default that these give would cost a call of `par()` for every edge.
draw_line <- function(path, colour, lwd, lty) {
  graphics::plot.xy(list(x = Re(path), y = Im(path)), "l", pch = 1, lty = lty, col = colour,
                    cex = 1, lwd = lwd, lend = "butt", xpd = NA)
}

draw_polygon <- function(corners, fill) {
  graphics::polygon(Re(corners), Im(corners), col = fill, border = NA, lty = "solid", xpd = NA)
}
