# Causes above their effects. An edge that spans several layers gets a waypoint in each one that it
# crosses, so it does not pass behind a label.

layered_layout <- function(picture, page) {
  arcs <- picture$arcs
  downward <- list(from = pmin(arcs$from, arcs$to), to = pmax(arcs$from, arcs$to))
  sizes <- picture$nodes$size
  route <- routed(downward, layers_of(downward, Re(sizes), page))
  placed <- place_layers(downward, sizes, route, page, lane = if (picture$has_tags) 1 else 0.55)
  paths <- layered_paths(route, placed)
  is_upward <- arcs$from > arcs$to
  paths[is_upward] <- lapply(paths[is_upward], rev)
  named <- seq_along(sizes)
  list(points = placed$points, paths = paths,
       boxes = data.frame(place = placed$place[named], size = placed$size[named],
                          label = picture$nodes$label))
}

# Each node goes to the first layer below its parents that still has room.
layers_of <- function(arcs, widths, page) {
  em <- page$points / 72
  widths <- em * (0.7 * widths + 0.5)
  room <- max(page$size[1], sqrt(sum(widths) * 2.5 * em))
  parents <- edges_into(arcs$to, length(widths))
  layer <- integer(length(widths))
  used <- numeric(length(widths) + 1)
  for (node in seq_along(widths)) {
    first <- max(0, layer[arcs$from[parents[[node]]]]) + 1
    has_room <- seq_along(used) >= first & (used == 0 | used + widths[node] <= room)
    layer[node] <- which(has_room)[1]
    used[layer[node]] <- used[layer[node]] + widths[node]
  }
  layer
}

# More waypoints could not be told apart on a page, and a dense graph would have millions.
most_waypoints <- 1e5

# Adds the waypoints as further nodes. Each link belongs to an `arc`, and joins adjacent layers,
# unless the graph is too large for any waypoints.
routed <- function(arcs, layer) {
  spans <- layer[arcs$to] - layer[arcs$from]
  if (sum(spans - 1) > most_waypoints) spans[] <- 1
  arc <- rep(seq_along(spans), spans)
  step <- sequence(spans)
  is_last <- step == spans[arc]
  lower <- ifelse(is_last, arcs$to[arc], length(layer) + cumsum(!is_last))
  upper <- ifelse(step == 1, arcs$from[arc], c(0, lower)[seq_along(lower)])
  list(layer = c(layer, (layer[arcs$from][arc] + step)[!is_last]), upper = upper, lower = lower,
       arc = arc)
}

# A waypoint is a `lane` wide, in ems.
place_layers <- function(arcs, sizes, route, page, lane) {
  count <- length(sizes)
  waypoints <- numeric(length(route$layer) - count)
  degree <- pmax(tabulate(arcs$from, count), tabulate(arcs$to, count))
  width <- c(pmax(Re(sizes), 0.6 * degree), waypoints)
  slot <- width + ifelse(width > 0, 0.8, lane)
  widest <- max(rowsum(slot, route$layer))
  depth <- max(route$layer)
  tallest <- max(Im(sizes))
  points <- max(1, floor(min(page$points, 72 * page$size[1] / widest,
                             72 * page$size[2] / (tallest * depth + 2.2 * (depth - 1)))))
  em <- points / 72
  # Spare room goes into the gaps.
  slot <- em * slot + min(3 * em, 0.7 * (page$size[1] - em * widest) / max(table(route$layer)))
  pitch <- min(1.3, (page$size[2] - em * tallest) / max(1, depth - 1))
  list(points = points,
       size = em * complex(real = width, imaginary = c(Im(sizes), waypoints + tallest)),
       place = complex(real = spread_out(route, slot, page$size[1]),
                       imaginary = page$size[2] / 2 + pitch * ((depth + 1) / 2 - route$layer)))
}

# igraph cannot be interrupted while it orders the layers, which takes a second for 12,000 nodes.
most_ordered_by_igraph <- 5000

# By Sugiyama's method, or else by one pass down, with each node under the middle of its parents.
ranks_in_layers <- function(route) {
  count <- length(route$layer)
  skipped <- sum(route$layer[route$lower] - route$layer[route$upper] - 1)
  if (count + skipped <= most_ordered_by_igraph) {
    graph <- graph_of_arcs(list(from = route$upper, to = route$lower), count)
    return(igraph::layout_with_sugiyama(graph, layers = route$layer)$layout[, 1])
  }
  incoming <- edges_into(route$lower, count)
  ranks <- numeric(count)
  for (row in split(seq_len(count), route$layer)) {
    middles <- vapply(incoming[row], function(links) mean(ranks[route$upper[links]]), numeric(1))
    ranks[row] <- rank(middles, ties.method = "first") / length(row)
  }
  ranks
}

# Each node moves towards its neighbours, as far as the others in its layer allow, which is an
# isotonic regression.
spread_out <- function(route, slot, room) {
  rank <- ranks_in_layers(route)
  rows <- lapply(split(seq_along(slot), route$layer), function(row) row[order(rank[row])])
  neighbours <- split(c(seq_along(slot), route$upper, route$lower),
                      c(seq_along(slot), route$lower, route$upper))
  x <- numeric(length(slot))
  for (row in rows) x[row] <- cumsum(slot[row]) - slot[row] / 2 + (room - sum(slot[row])) / 2
  for (row in rep(c(rows, rev(rows)), 10)) {
    counts <- lengths(neighbours[row])
    sums <- cumsum(x[unlist(neighbours[row], use.names = FALSE)])[cumsum(counts)]
    wanted <- diff(c(0, sums)) / counts
    offset <- cumsum(slot[row]) - slot[row] / 2
    x[row] <- offset + pmax(0, pmin(stats::isoreg(wanted - offset)$yf, room - sum(slot[row])))
  }
  x + (room - max(x + slot / 2) - min(x - slot / 2)) / 2
}

# Where each link meets its node: side by side along the box, in the order of the other ends.
ports <- function(node, other, placed) {
  share <- stats::ave(Re(placed$place[other]), node, FUN = function(x) {
    (rank(x, ties.method = "first") - 0.5) / length(x) - 0.5
  })
  placed$place[node] + 0.95 * share * Re(placed$size[node])
}

# Each link leaves and arrives upright, so that heads stand square on the boxes.
layered_paths <- function(route, placed) {
  if (length(route$arc) == 0) {
    return(list())
  }
  start <- ports(route$upper, route$lower, placed) - 0.5i * Im(placed$size[route$upper])
  end <- ports(route$lower, route$upper, placed) + 0.5i * Im(placed$size[route$lower])
  stub <- 1i * pmin(head_length(placed$points), 0.3 * Im(start - end))
  top <- start - 0.4 * stub
  bottom <- end + stub * !duplicated(route$arc, fromLast = TRUE)
  along <- seq(0, 1, length.out = 16)
  curves <- outer((1 - cos(pi * along)) / 2, Re(bottom - top)) +
    1i * outer(along, Im(bottom - top)) + rep(top, each = 16)
  unname(split(c(rbind(start, curves, end)), rep(route$arc, each = 18)))
}
