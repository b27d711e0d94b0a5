# The signs of an edge that experiments give.

# As `edge_signs()`, given those `signs` too. A target is `alone` if it has too few rows for a
# shift. Its edges in the graph then rest on the same movements.
perturbation_signs <- function(model, data, design) {
  perturbed <- perturbed_rows(data)
  causes <- which(lengths(perturbed) > 0)
  data$values <- design
  screen <- if (length(causes) > 0) movement_screen(data, perturbed[causes]) else
    function(columns) matrix(0, 0, length(columns))
  size <- nrow(model$nodes)
  overview <- movement_overview(screen, causes, column_blocks(seq_len(size), nrow(design)))
  is_alone <- seq_len(size) %in% causes[lengths(perturbed[causes]) < least_shifting_rows]
  has_long_path <- long_path_finder(edges_of(model), order_of(model), size)
  function(targets, signs) {
    of_causes <- function(values) `[<-`(0 * signs$share, causes, , values)
    z <- abs(screen(targets))
    moved <- of_causes(log1p(z^2 / 4))
    own <- list(moved = moved, moved_by_path = moved * has_long_path(targets),
                moved_by_relay = moved * of_causes(log1p(relayed_movements(z, overview)^2 / 4)))
    alone <- lapply(c(own, signs["share"]), `*`, is_alone)
    c(own, rlang::set_names(alone, paste0(names(alone), "_alone")),
      list(moved_many = of_causes(overview$reach)))
  }
}

most_relays <- 10

# For each of the `causes`: its `reach`, which is the log of its mean squared movement over the
# median one. And the `relays`, those other causes that it moved most, with how far as `z`.
movement_overview <- function(screen, causes, blocks) {
  squares <- 0
  relays <- list(from = integer(), to = integer(), z = numeric())
  for (columns in blocks) {
    z <- abs(screen(columns))
    squares <- squares + rowSums(z^2)
    cells <- which(z > 2 & rep(columns %in% causes, each = nrow(z)), arr.ind = TRUE)
    relays <- Map(c, relays, list(cells[, 1], match(columns, causes)[cells[, 2]], z[cells]))
    relays <- lapply(relays, `[`, order(-relays$z))
    relays <- lapply(relays, `[`, position_within(relays$from) <= most_relays)
  }
  list(reach = log((1 + squares) / stats::median(1 + squares)), relays = relays)
}

# For each cause and column of `z`, the weaker step of the best way through a relay.
relayed_movements <- function(z, overview) {
  relays <- overview$relays
  best <- 0 * z + 2
  for (some in split(seq_along(relays$from), position_within(relays$from))) {
    from <- relays$from[some]
    best[from, ] <- pmax(best[from, ], pmin(z[relays$to[some], ], relays$z[some]))
  }
  best
}
