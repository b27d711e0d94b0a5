# Visits side by side, with each variable on the same line in all.

# For the nodes that are `shown`: their `visit`, `line` and `label`; and the visits' `titles`.
visit_grid <- function(model, shown, style) {
  nodes <- model$nodes
  variable <- match(nodes$base_name, unique(nodes$base_name))
  line <- rank(rowsum(nodes$place, variable), ties.method = "first")[variable]
  titles <- abridged(as.character(model$visits$visit), 16)
  labels <- ifelse(is.na(style$own_labels), abridged(nodes$base_name, 24), style$own_labels)
  list(visit = nodes$visit[shown], line = line[shown], label = labels[shown],
       titles = if (is.numeric(model$visits$visit)) paste("Visit", titles) else titles)
}

visits_layout <- function(picture, page) {
  grid <- picture$visits
  size <- page$size
  lines <- max(grid$line)
  pitch <- c(size[1] / length(grid$titles), min(1.1, (size[2] - 2 * page$points / 72) / lines))
  sizes <- box_sizes(grid$label, page)
  box <- max(Re(sizes)) + 1i * max(Im(sizes))
  points <- max(1, floor(min(page$points, 72 * 0.55 * pitch[1] / Re(box),
                             72 * pitch[2] / (Im(box) + 1))))
  box <- box * points / 72
  top <- (size[2] + pitch[2] * lines) / 2 - page$points / 72
  places <- complex(real = pitch[1] * (grid$visit - 0.5),
                    imaginary = top - pitch[2] * (grid$line - 0.5))
  arcs <- picture$arcs
  lags <- grid$visit[arcs$to] - grid$visit[arcs$from]
  paths <- Map(visit_path, places[arcs$from], places[arcs$to], lags, box, list(pitch))
  centres <- pitch[1] * (seq_along(grid$titles) - 0.5)
  title_points <- min(0.9 * page$points, 72 * 0.85 * pitch[1] / max(page$measure(grid$titles)))
  list(points = points, paths = paths, depth = ifelse(lags > 0, 0.55, 1),
       boxes = data.frame(place = places, size = box, label = grid$label),
       backdrop = list(
         box_shapes(centres + 1i * (top - pitch[2] * lines / 2),
                    Re(box) + 0.1 + 1i * pitch[2] * lines, "grey92", NA),
         text_shapes(centres + 1i * (top + 0.8 * page$points / 72), grid$titles,
                     max(1, floor(title_points)), font = 2)
       ))
}

# A curve bends round the boxes that lie in its way.
visit_path <- function(start, end, lag, box, pitch) {
  along <- seq(0, 1, length.out = 40)
  rise <- sign(Im(end - start))
  if (lag > 0) {
    side <- Re(box) / 2 + 1i * rise * Im(box) / 4
    bend <- if (lag > 1) 1i * pitch[2] * (0.9 - 0.5 * (rise != 0)) else 0
    return(on_curve(start + side, (start + end) / 2 + bend, end - side, along))
  }
  lines <- round(abs(Im(end - start)) / pitch[2])
  side <- if (lines == 1) 0 else if (lines %% 2 == 0) -1 else 1
  reach <- min(0.9 * pitch[1] - 0.4 * Re(box), 0.9 * Re(box) + 0.1 * lines)
  inset <- 0.4 * side * Re(box)
  on_curve(start + inset + 0.5i * rise * Im(box), (start + end) / 2 + side * reach,
           end + inset - 0.5i * rise * Im(box), along)
}
