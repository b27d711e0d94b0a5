# Nodes on a circle, where forces leave them, or where users put them.

free_layout <- function(picture, page) {
  nodes <- picture$nodes
  count <- nrow(nodes)
  degree <- tabulate(c(picture$arcs$from, picture$arcs$to), count)
  priority <- order(!nodes$is_focus, -degree)
  is_movable <- !is.null(picture$places) && picture$layout != "given"
  place_at <- function(sizes) {
    places <- on_page(picture$places %||% circle_places(sizes), sizes, page$size,
                      most_ratio = if (picture$layout == "given") Inf else 1.5)
    if (is_movable) pushed_apart(places, sizes, page$size) else places
  }
  # Edges need most of the page.
  room <- prod(page$size) * if (is_movable) 0.2 else Inf
  for (points in seq(floor(page$points), min(least_points, floor(page$points)))) {
    sizes <- nodes$size * points / 72
    if (sum(Re(sizes) * Im(sizes)) > room) next
    places <- place_at(sizes)
    if (!any(overlaps(places, sizes, gap = points / 72))) break
  }
  is_named <- nzchar(nodes$label)
  is_named[priority[cumsum((Re(sizes) * Im(sizes) * is_named)[priority]) > room]] <- FALSE
  dot <- dot_size * points / 72 * min(1, sqrt(150 / count))
  places <- place_at(ifelse(is_named | nodes$is_focus, sizes, dot))
  is_named <- clear_labels(places, sizes, is_named | nodes$is_focus, priority)
  boxes <- data.frame(place = places, size = ifelse(is_named, sizes, dot),
                      label = ifelse(is_named, nodes$label, ""))
  list(points = points, boxes = boxes, paths = free_paths(picture$arcs, boxes, page$size))
}

# Clockwise from the top. Wide boxes need more of the circle where it runs level.
circle_places <- function(sizes) {
  angles <- pi / 2 - seq(0, 2 * pi, length.out = 721)
  height <- mean(Im(sizes))
  need <- pmin(mean(Re(sizes)) / abs(sin(angles)), height / abs(cos(angles))) + 2 * height
  share <- c(0, cumsum(1 / need[-1])) / sum(1 / need[-1])
  exp(1i * stats::approx(share, angles, (seq_along(sizes) - 1) / length(sizes))$y)
}

# A hidden node holds the components together.
force_places <- function(arcs, count) {
  members <- igraph::components(graph_of_arcs(arcs, count), "weak")$membership
  by_degree <- order(-tabulate(c(arcs$from, arcs$to), count))
  anchors <- if (max(0, members) > 1) by_degree[!duplicated(members[by_degree])]
  graph <- graph_of_arcs(list(from = c(arcs$from, anchors),
                              to = c(arcs$to, rep(count + 1, length(anchors)))),
                         count + (length(anchors) > 0))
  places <- withr::with_seed(1, .rng_kind = "Mersenne-Twister", {
    start <- igraph::layout_with_fr(graph)
    if (count > 1 && count <= 500) igraph::layout_with_kk(graph, start) else start
  })
  places <- places_in(places)[seq_len(count)]
  if (count <= 100) {
    return(places)
  }
  # A few far nodes would squeeze the rest together, so all are spread evenly over a disc.
  offsets <- places - mean(places)
  complex(modulus = sqrt(rank(Mod(offsets))), argument = Arg(offsets))
}

# Hubs stand in a ring, next to those with which they share most neighbours. Shared neighbours are
# inside it, and the others fan out.
hub_places <- function(arcs, is_hub) {
  hubs <- which(is_hub)
  if (length(hubs) < 3) {
    return(force_places(arcs, length(is_hub)))
  }
  ends <- cbind(c(arcs$from, arcs$to), match(c(arcs$to, arcs$from), hubs))
  is_joined <- matrix(FALSE, length(is_hub), length(hubs))
  is_joined[ends[!is.na(ends[, 2]), ]] <- TRUE
  turn <- stats::hclust(stats::dist(t(is_joined), "binary"), "average")$order
  is_joined <- is_joined[, turn]
  hubs <- hubs[turn]
  directions <- exp(1i * (pi / 2 - 2 * pi * seq_along(hubs) / length(hubs)))
  counts <- rowSums(is_joined)
  places <- 0.62 * drop(is_joined %*% directions) / pmax(1, counts) +
    0.05 * exp(2.4i * seq_along(counts))
  for (k in seq_along(hubs)) {
    own <- which(is_joined[, k] & counts == 1 & !is_hub)
    fan <- (seq_along(own) - (length(own) + 1) / 2) * min(0.1, 5.6 / length(hubs) / length(own))
    places[own] <- directions[k] * exp(1i * fan) * (1 - 0.07 * seq_along(own) %% 2)
  }
  replace(places, hubs, 0.7 * directions)
}

# Fills the page, with no side drawn out over `most_ratio` times as much as the other.
on_page <- function(places, sizes, size, most_ratio) {
  centred <- places - complex(real = mean(range(Re(places))), imaginary = mean(range(Im(places))))
  factor <- unlist(Map(function(side, length) {
    min(pmax(0, length - side(sizes) - 0.02) / 2 / pmax(abs(side(centred)), 1e-12))
  }, c(Re, Im), size))
  if (is.finite(most_ratio)) factor <- pmin(factor, most_ratio * min(factor))
  complex(real = size[1] / 2 + factor[1] * Re(centred),
          imaginary = size[2] / 2 + factor[2] * Im(centred))
}

overlaps <- function(places, sizes, gap = 0) {
  if (length(places) > most_boxes) {
    return(TRUE)
  }
  is_inside(outer(places, places, `-`), outer(sizes, sizes, `+`) + gap * (1 + 1i)) &
    !diag(length(places))
}

# Comparing all pairs of more boxes than this would take seconds.
most_boxes <- 400

# Each pair that is too close parts along the side where that takes least.
pushed_apart <- function(places, sizes, size) {
  movers <- seq_along(places)
  pushers <- utils::head(order(-Re(sizes)), most_boxes^2 %/% 4 %/% length(places))
  reach <- outer(sizes, sizes[pushers], `+`) / 2 +
    outer(Im(sizes), Im(sizes[pushers]), pmin) * (1 + 1i)
  reach_across <- Re(reach)
  rows <- c(row(reach))
  columns <- pushers[col(reach)]
  # Breaks the tie between nodes at one place.
  places <- places + 1e-6 * movers * (1 + 1i)
  for (round in 1:60) {
    # Few pairs are close enough across to need a look at their heights.
    near <- which(abs(Re(places) - Re(places)[columns]) < reach_across)
    offset <- places[rows[near]] - places[columns[near]]
    across <- reach_across[near] - abs(Re(offset))
    up <- pmax(Im(reach[near]) - abs(Im(offset)), 0)
    pushes <- cbind(across * (across < up) * sign(Re(offset)),
                    up * (up <= across) * sign(Im(offset)))
    sums <- rowsum(pushes, rows[near], reorder = FALSE)
    moves <- replace(0i * movers, unique(rows[near]), sums[, 1] + 1i * sums[, 2])
    if (max(Mod(moves)) < 1e-3) break
    places <- places + 0.5 * moves
    places <- complex(real = pmin(pmax(Re(places), Re(sizes) / 2), size[1] - Re(sizes) / 2),
                      imaginary = pmin(pmax(Im(places), Im(sizes) / 2), size[2] - Im(sizes) / 2))
  }
  places
}

# A label stays if none of higher priority is in its way.
clear_labels <- function(places, sizes, is_wanted, priority) {
  kept <- integer()
  for (node in priority[is_wanted[priority]]) {
    is_covered <- is_inside(places[kept] - places[node], sizes[kept] + sizes[node])
    if (!any(is_covered)) kept <- c(kept, node)
  }
  seq_along(places) %in% kept
}

# Each arc takes the gentlest bend that passes fewest boxes.
free_paths <- function(arcs, boxes, size) {
  if (nrow(arcs) == 0) {
    return(list())
  }
  start <- aim_at(boxes[arcs$from, ], boxes$place[arcs$to])
  end <- aim_at(boxes[arcs$to, ], boxes$place[arcs$from])
  bends <- c(0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4, 0.6, -0.6)
  controls <- (start + end) / 2 + outer(1i * (end - start) * sign(arcs$to - arcs$from), bends)
  costs <- matrix(abs(bends), nrow(arcs), length(bends), byrow = TRUE)
  named <- which(nzchar(boxes$label))
  if (nrow(arcs) * length(named) <= 10000) {
    costs <- costs + apply(controls, 2, boxes_passed, start, end, arcs, boxes, named, size)
  }
  # Arcs between the same two nodes go by different sides.
  pair <- row_numbers(pmin(arcs$from, arcs$to), pmax(arcs$from, arcs$to))
  costs[duplicated(pair, fromLast = TRUE), bends < 0] <- Inf
  costs[duplicated(pair), bends >= 0] <- Inf
  control <- controls[cbind(seq_along(start), max.col(-costs, "first"))]
  first <- exit_from(boxes[arcs$from, ], start, control, end)
  last <- 1 - exit_from(boxes[arcs$to, ], end, control, start)
  along <- first + outer(pmax(last - first, 1e-3), seq(0, 1, length.out = 24))
  points <- on_curve(start, control, end, along)
  lapply(seq_along(start), function(arc) points[arc, ])
}

# Edges spread along a wide box, so that their heads do not hide each other.
aim_at <- function(boxes, other) {
  offset <- other - boxes$place
  boxes$place + 0.4 * (Re(boxes$size) - Im(boxes$size)) * Re(offset) / pmax(Mod(offset), 1e-9)
}

boxes_passed <- function(control, start, end, arcs, boxes, named, size) {
  points <- on_curve(start, control, end, matrix(1:29 / 30, length(start), 29, byrow = TRUE))
  page <- size[1] + 1i * size[2]
  passed <- 3 * (rowSums(!is_inside(points - page / 2, page)) > 0)
  for (node in named) {
    is_near <- is_inside(points - boxes$place[node], boxes$size[node] + 0.07 + 0.07i)
    passed <- passed + (rowSums(is_near) > 0 & arcs$from != node & arcs$to != node)
  }
  passed
}

# The share of its way at which each curve leaves the box that it starts in.
exit_from <- function(boxes, start, control, end) {
  share <- numeric(length(start))
  for (step in 2^-(1:12)) {
    offset <- on_curve(start, control, end, share + step) - boxes$place
    share <- share + step * is_inside(offset, boxes$size)
  }
  share
}
