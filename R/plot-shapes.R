# A laid-out graph as plain shapes, from back to front, which base graphics and grid both draw.

box_shapes <- function(place, size, fill, border, lty = "solid", lwd = 1) {
  list(type = "boxes", place = place, size = size, fill = fill, border = border, lty = lty,
       lwd = lwd)
}

text_shapes <- function(place, label, points, colour = "black", font = 1) {
  list(type = "text", place = place, label = label, points = points, colour = colour, font = font)
}

disc_shapes <- function(place, radius, fill, border) {
  list(type = "discs", place = place, radius = radius, fill = fill, border = border)
}

# `palette` has the colours of the signs and of the groups of nodes.
graph_shapes <- function(picture, page, palette) {
  if (nrow(picture$nodes) == 0) {
    return(list(text_shapes(sum(page$size * c(1, 1i)) / 2, "Nothing to show", page$points)))
  }
  layout <- laid_out(picture, page)
  edges <- picture$edges
  edges <- edges[order(!edges$is_faint, edges$strength), ]
  colours <- replace(unname(palette$signs[edges$sign]), is.na(edges$sign), "grey25")
  depth <- ifelse(edges$is_faint, 0.25, layout$depth[edges$arc] %||% 1)
  edges$colour <- ifelse(depth == 1, colours, tinted(colours, depth))
  shapes <- c(layout$backdrop, edge_shapes(edges, layout),
              node_shapes(picture$nodes, layout, palette$groups),
              annotation_shapes(edges, layout, page))
  Filter(function(shape) length(shape$place) > 0, shapes)
}

edge_shapes <- function(edges, layout) {
  # Among hundreds of edges, those of the usual size would merge.
  scale <- min(1, sqrt(layout$points / 12), sqrt(60 / max(1, sum(!edges$is_faint))))
  widths <- ifelse(edges$is_faint, 0.6, pmax(0.4, (0.7 + 3.8 * edges$strength) * scale))
  head <- head_length(12 * scale^2) * ifelse(edges$is_faint, 0.65, 1)
  has_heads <- has_head(edges$kind)
  paths <- layout$paths[edges$arc]
  heads <- list()
  for (end in 2:1) {
    chosen <- which(has_heads[, end])
    turn <- if (end == 1) rev else identity
    cut <- Map(headed, lapply(paths[chosen], turn), head[chosen], widths[chosen])
    paths[chosen] <- lapply(lapply(cut, `[[`, "shaft"), turn)
    heads[[end]] <- list(type = "polygons", place = lapply(cut, `[[`, "head"),
                         fill = edges$colour[chosen])
  }
  c(list(list(type = "lines", place = paths, colour = edges$colour, lwd = widths,
              lty = ifelse(edges$kind == "confounded", "42", "solid"))), heads)
}

# The places at the shares `along` of a path's length.
along_path <- function(path, along) {
  walked <- c(0, cumsum(Mod(diff(path))))
  wanted <- along * walked[length(walked)]
  leg <- findInterval(wanted, walked, all.inside = TRUE)
  path[leg] + (path[leg + 1] - path[leg]) * (wanted - walked[leg]) /
    pmax(walked[leg + 1] - walked[leg], 1e-12)
}

headed <- function(path, head, width) {
  legs <- path[-1] - path[-length(path)]
  walked <- c(0, cumsum(Mod(legs)))
  total <- max(walked[length(walked)], 1e-12)
  shaft <- total - min(head, 0.45 * total)
  leg <- min(sum(walked < shaft), length(legs))
  base <- path[leg] + legs[leg] * (shaft - walked[leg]) / max(Mod(legs[leg]), 1e-12)
  tip <- path[length(path)]
  half <- 1i * (tip - base) / max(Mod(tip - base), 1e-12) * (0.28 * head + width / 192)
  list(shaft = c(path[seq_len(leg)], base), head = c(base + half, base - half, tip))
}

node_shapes <- function(nodes, layout, group_colours) {
  fills <- ifelse(is.na(nodes$group), nodes$fill, group_colours[nodes$group])
  is_dot <- !nzchar(layout$boxes$label)
  plain <- ifelse(nodes$is_focus & all(is.na(fills)), "#F0E442", ifelse(is_dot, "grey75", "grey96"))
  fills <- as.character(ifelse(is.na(fills), plain, fills))
  dots <- layout$boxes[is_dot, ]
  boxes <- layout$boxes[!is_dot, ]
  nodes <- nodes[!is_dot, ]
  list(disc_shapes(dots$place, Im(dots$size) / 2, fills[is_dot], "grey30"),
       box_shapes(boxes$place, boxes$size, fills[!is_dot], "grey30",
                  ifelse(nodes$is_lagged, "dotted", "solid"),
                  min(1, layout$points / 10) * (1 + nodes$is_focus)),
       text_shapes(boxes$place, boxes$label, layout$points, ink_on(fills[!is_dot]),
                   1 + nodes$is_focus))
}

ink_on <- function(fills) {
  c("black", "white")[1 + (colSums(grDevices::col2rgb(fills) * c(0.3, 0.59, 0.11)) < 125)]
}

# The number and the mark of each edge, in a tag of the edge's colour.
annotation_shapes <- function(edges, layout, page) {
  labels <- trimws(paste(ifelse(edges$is_faint, "", edges$text), edges$mark))
  chosen <- rev(which(nzchar(labels)))
  if (length(chosen) == 0) {
    return(NULL)
  }
  points <- max(min(layout$points, least_points), floor(0.75 * layout$points))
  sizes <- complex(real = page$measure(labels[chosen]) + 0.45, imaginary = 1.2) * points / 72
  places <- clear_places(edges$arc[chosen], sizes, layout, rev(edges$arc[!edges$is_faint]))
  list(box_shapes(places, sizes, "white", edges$colour[chosen], lwd = 0.6),
       text_shapes(places, labels[chosen], points, font = 1 + !nzchar(edges$text[chosen])))
}

# For each tag, the place on its path that hides least: no box or tag, and few other edges.
clear_places <- function(arcs, sizes, layout, strong_arcs) {
  # So many cannot all be clear, and the search is quadratic.
  if (length(arcs) > 200) {
    return(vapply(layout$paths[arcs], along_path, complex(1), 0.6))
  }
  shares <- seq(0.15, 0.8, length.out = 27)
  strong_arcs <- utils::head(strong_arcs, 150)
  ink <- c(complex(), unlist(lapply(layout$paths[strong_arcs], along_path, 0:39 / 39)))
  choices <- lapply(layout$paths[arcs], along_path, shares)
  costs <- Map(function(places, size, arc) {
    others <- ink[rep(strong_arcs != arc, each = 40)]
    abs(shares - 0.5) + 0.4 * rowSums(is_inside(outer(places, others, `-`), size)) +
      shared_area(places, size, layout$boxes$place, layout$boxes$size + 0.06i)
  }, choices, sizes, arcs)
  places <- rep(1e3 + 0i, length(arcs))
  # Later rounds let the first tags make room for the last.
  for (k in rep(seq_along(arcs), 3)) {
    cost <- costs[[k]] + shared_area(choices[[k]], sizes[k], places[-k], sizes[-k] + 0.02 + 0.02i)
    places[k] <- choices[[k]][which.min(cost)]
  }
  places
}

# A heavy cost for each box that a tag at `places` touches, and more for what it covers.
shared_area <- function(places, size, others, sizes) {
  offset <- outer(others, places, `-`)
  reach <- (sizes + size) / 2
  area <- pmax(Re(reach) - abs(Re(offset)), 0) * pmax(Im(reach) - abs(Im(offset)), 0)
  colSums(5 * (area > 0) + 30 * area / (Re(size) * Im(size)))
}
