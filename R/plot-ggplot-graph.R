# A graph in a ggplot. Its scales choose the colours, and the layout waits until it is drawn, when
# the size of the panel is known.

graph_ggplot <- function(figure) {
  key <- figure$key
  signs <- key[!key$is_node & !is.na(key$colour), ]
  groups <- key[key$is_node, ]
  # The layer's rows carry each colour of the key to each panel.
  levels_of <- function(key) if (nrow(key) > 0) factor(key$label, key$label) else NA
  rows <- expand.grid(panel = factor(seq_along(figure$panels)), sign = levels_of(signs),
                      group = levels_of(groups))
  mapping <- ggplot2::aes(picture = as.integer(.data$panel), sign_name = as.character(.data$sign),
                          group_name = as.character(.data$group), colour = .data$sign,
                          fill = .data$group)
  mapping[c("colour", "fill")[c(nrow(signs), nrow(groups)) == 0]] <- NULL
  ggplot2::ggplot(rows) +
    ggplot2::layer(graph_geom(), "identity", mapping = mapping, position = "identity",
                   params = list(pictures = figure$panels)) +
    list(if (nrow(signs) > 0) ggplot2::scale_colour_manual(NULL, values = signs$colour),
         if (nrow(groups) > 0) ggplot2::scale_fill_manual(NULL, values = groups$colour)) +
    ggplot2::guides(colour = ggplot2::guide_legend(order = 1),
                    fill = ggplot2::guide_legend(order = 2, ncol = min(4, max(1, nrow(groups))),
                                                 byrow = TRUE)) +
    ggplot2::coord_cartesian(clip = "off") + facets_of(figure) + ggplot2::theme_void(9) +
    ggplot2::theme(strip.text = ggplot2::element_text(size = 9, face = "bold",
                                                      margin = ggplot2::margin(2, 0, 3, 0)),
                   plot.margin = ggplot2::margin(3, 3, 3, 3),
                   plot.background = ggplot2::element_rect(fill = "white", colour = NA))
}

graph_geom <- function() {
  ggplot2::ggproto(
    "GeomCausalGraph", ggplot2::Geom, required_aes = c("picture", "sign_name", "group_name"),
    default_aes = ggplot2::aes(colour = NA, fill = NA),
    handle_na = function(data, params) data,
    draw_key = function(data, params, size) {
      if (is.na(data$fill)) {
        grid::segmentsGrob(0.1, 0.5, 0.9, 0.5, gp = grid::gpar(col = data$colour, lwd = 3))
      } else {
        grid::rectGrob(width = 0.8, height = 0.75,
                       gp = grid::gpar(fill = data$fill, col = "grey40", lwd = 0.6))
      }
    },
    draw_panel = function(data, panel_params, coord, pictures) {
      palette <- list(signs = rlang::set_names(as.character(data$colour), data$sign_name),
                      groups = rlang::set_names(as.character(data$fill), data$group_name))
      grid::gTree(picture = pictures[[data$picture[1]]], palette = palette, cl = "paralingam_graph")
    }
  )
}

#' @importFrom grid makeContent
#' @export
makeContent.paralingam_graph <- function(x) {
  inches <- function(convert, length) convert(length, "inches", valueOnly = TRUE)
  whole <- grid::unit(1, "npc")
  em <- grid::get.gpar("fontsize")$fontsize / 72
  page <- list(size = c(inches(grid::convertWidth, whole), inches(grid::convertHeight, whole)),
               points = 11,
               measure = function(text) inches(grid::convertWidth, grid::stringWidth(text)) / em)
  shapes <- if (all(page$size > 0.3)) graph_shapes(x$picture, page, x$palette)
  grid::setChildren(x, do.call(grid::gList, lapply(shapes, shape_grob)))
}

shape_grob <- function(shape) {
  inches <- function(value) grid::unit(value, "inches")
  x <- inches(Re(unlist(shape$place)))
  y <- inches(Im(unlist(shape$place)))
  switch(
    shape$type,
    lines = grid::polylineGrob(x, y, id.lengths = lengths(shape$place), gp = grid::gpar(
      col = shape$colour, lwd = shape$lwd, lty = shape$lty, lineend = "butt"
    )),
    polygons = grid::polygonGrob(x, y, id.lengths = lengths(shape$place),
                                 gp = grid::gpar(fill = shape$fill, col = NA)),
    boxes = grid::rectGrob(x, y, inches(Re(shape$size)), inches(Im(shape$size)), gp = grid::gpar(
      fill = shape$fill, col = shape$border, lty = shape$lty, lwd = shape$lwd
    )),
    discs = grid::circleGrob(x, y, inches(shape$radius),
                             gp = grid::gpar(fill = shape$fill, col = shape$border, lwd = 0.5)),
    text = grid::textGrob(shape$label, x, y, gp = grid::gpar(
      fontsize = shape$points, col = shape$colour, font = as.integer(shape$font), lineheight = 1
    ))
  )
}
