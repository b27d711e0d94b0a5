# What experiments tell a search over orders, beyond the rows of each equation.

# The core's `Experiments`, or NULL. The data's values are without the covariates.
core_experiments <- function(data, settings) {
  if (!has_targets(data)) {
    return(NULL)
  }
  perturbed <- perturbed_rows(data)
  is_small <- lengths(perturbed) > 0 & !data$variables %in% settings$shifting
  outlying <- unlist(label_rows(data, setdiff(unlist(data$conditions), settings$shifting)))
  c(list(perturbed = perturbed, conditions = unname(label_rows(data, settings$shifting)),
         is_outlying = seq_len(nrow(data$values) * (length(outlying) > 0)) %in% outlying),
    experiment_prices(data, which(is_small), settings$penalty))
}

# A few rows add little to a correlation, however far they moved. So the edges from such `targets`
# are dearer by half. They get cheaper as their ends moved beyond two standard errors, until they
# are about free.
experiment_prices <- function(data, targets, penalty) {
  values <- data$values
  surcharges <- numeric(ncol(values))
  discounts <- list(list(from = integer(), to = integer(), amount = numeric()))
  if (length(targets) > 0) {
    # That of src/core/sparse/edge_penalty.h, with an edge for each variable.
    price <- penalty * (log(nrow(values)) / 4 + 2 + 2 * log(max(1, ncol(values) / 2)))
    surcharges[targets] <- price / 2 * pmin(1, (own_movements(data, targets) / 2)^2)
    screen <- movement_screen(data, perturbed_rows(data)[targets])
    discounts <- lapply(column_blocks(seq_len(ncol(values)), nrow(values)), function(columns) {
      amounts <- (price + surcharges[targets]) *
        pmin((screen(columns)^2 - 4) / max(5, 1.4 * price - 4), 1)
      cells <- which(amounts > 0, arr.ind = TRUE)
      list(from = targets[cells[, 1]], to = columns[cells[, 2]], amount = amounts[cells])
    })
  }
  list(surcharges = surcharges, discounts = do.call(Map, c(list(c), discounts)))
}

# Gives `search(lists, experiments)`, again with further bans for as long as experiments refute its
# edges. A hidden cause makes such edges, and each ban may bring up another.
search_experiments <- function(lists, data, settings, search) {
  experiments <- core_experiments(data, settings)
  model <- search(lists, experiments)
  # A further descendant moves too, and must pay enough that chance does not make it a child.
  explained <- explained_discounts(model, experiments)
  if (length(explained) > 0) {
    experiments$discounts$amount[explained] <- 0.6 * experiments$discounts$amount[explained]
    model <- search(lists, experiments)
  }
  affordable <- 2e10 %/% prod(dim(data$values), ncol(data$values))
  for (round in seq_len(if (has_targets(data)) max(1, min(8, affordable)) else 0)) {
    edges <- edges_of(model)
    is_refuted <- refuted_edges(model, data) & !is_among_arcs(edges, lists$required)
    if (sum(is_refuted) <= if (round == 1) refuted_by_chance(model, data, edges) else 0) break
    lists$banned <- Map(c, lists$banned, edges[is_refuted, c("from", "to")])
    model <- search(lists, experiments)
  }
  model
}

# The numbers of the discounts whose movement a longer path may explain, unless none made an edge.
# Siblings move together, so an edge from a target counts in such a path only if its end moved too.
explained_discounts <- function(model, experiments) {
  discounts <- experiments$discounts
  if (length(discounts$to) > 0) {
    edges <- edges_of(model)
    surcharges <- experiments$surcharges
    is_clear <- discounts$amount > 2 * surcharges[discounts$from]
    is_step <- surcharges[edges$from] == 0 | is_among_arcs(edges, lapply(discounts, `[`, is_clear))
    has_long_path <- long_path_finder(edges[is_step, ], order_of(model), nrow(model$nodes))
    blocks <- column_blocks(unique(discounts$to), nrow(model$nodes))
    found <- unlist(lapply(blocks, function(targets) {
      here <- which(discounts$to %in% targets)
      here[has_long_path(targets)[cbind(discounts$from[here], match(discounts$to[here], targets))]]
    }))
    if (any(is_among_arcs(lapply(discounts, `[`, found), edges))) found
  }
}

# A shift off target can undo a true edge, and about one in four has the sign and the size for that.
refuted_by_chance <- function(model, data, edges) {
  sizes <- lengths(label_rows(data))
  labels <- names(sizes)[sizes >= least_shifting_rows]
  shifts <- model$nodes$shifts
  is_beside_edge <- is_among_arcs(
    list(from = match(names(unlist(unname(shifts))), data$variables, length(shifts) + 1),
         to = rep(seq_along(shifts), lengths(shifts))), edges
  )
  rate <- sum(!is_beside_edge) / max(1, length(labels) * length(data$variables))
  stats::qpois(0.95, rate / 4 * sum(data$variables[edges$from] %in% labels))
}

is_among_arcs <- function(arcs, others) {
  is_among(arcs$from, arcs$to, list(first = others$from, second = others$to))
}

# For each edge: perturbing its cause left its effect where it was, and the equation has a shift
# that undoes the edge in those rows.
refuted_edges <- function(model, data, edges = edges_of(model)) {
  nodes <- model$nodes
  is_refuted <- logical(length(edges$to))
  perturbed <- perturbed_rows(data)
  usual <- baseline_rows(data)
  has_one_signal <- !has_traits(nodes, "signal_by_level")
  for (edge in which(lengths(nodes$shifts)[edges$to] > 0 & has_one_signal[edges$to])) {
    from <- edges$from[edge]
    to <- edges$to[edge]
    shift <- nodes$shifts[[to]][nodes$name[from]]
    if (is.na(shift)) next
    rows <- setdiff(perturbed[[from]], perturbed[[to]])
    reference <- setdiff(usual, c(perturbed[[from]], perturbed[[to]]))
    if (min(length(rows), length(reference)) < 2) next
    equation <- weighted_equations(nodes, edges_of(model), to)[[1]]
    x <- (if (is_coded(nodes)) data$unadjusted) %||% data$values
    term <- term_values(equation, match(from, equation$parents), x[, from], 0)
    is_refuted[edge] <- shift * (mean(term[rows]) - mean(term[reference])) < 0 &&
      abs(standard_difference(data$values[, to], rows, reference)) < 3
  }
  is_refuted
}
