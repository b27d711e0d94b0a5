#' The graph that the resamples agree on
#'
#' Joins the variables that at least `threshold` of the replicates join, in either direction. An
#' edge is directed if at least 90% of those replicates agree on its direction, and otherwise
#' undecided. For [confounded_lingam()] a pair counts as joined, and the edge is `"confounded"` if
#' most of those replicates have it as a pair. A half shows a hidden cause less often than the whole
#' table does, so the print names the fit's pairs that are plain edges here. Directed edges from
#' different replicates can form a cycle, which gets a warning.
#'
#' # False edges
#' With `sampling = "halves"`, Shah and Samworth's bound limits the expected number of false edges.
#' It grows with the square of the edges in a half, and falls with the number of pairs that could be
#' joined. It assumes that chance favours no false edge over another, and that how often two
#' complementary halves both have one is unimodal. It does not cover directions, nor the edges that
#' a wrong model gives in every sample, as with a hidden cause: see [check_edges()]. Other
#' resamples have no bound.
#'
#' @param boot The result of [bootstrap_lingam()].
#' @param threshold A share of the replicates, above 0 and at most 1. By default, the least from
#'   0.75 up at which the bound is one false edge, or 1 if there is none. Without halves, 0.9.
#' @param ... Must be empty.
#' @param group If the bootstrap has groups, the name of one.
#' @param x The result of `consensus_graph()`.
#' @inheritParams causal_order
#' @return An igraph. Its edges carry the `probability` that their ends are joined, the share
#'   `direction` of those replicates that have this direction, and their `kind`: `"directed"`,
#'   `"undecided"` or `"confounded"`. As in pcalg and bnlearn, an edge that is not directed is an
#'   arc each way. Lagged edges of a series are in the table and the plot, but not in the igraph.
#'   [graphml] lists its other attributes, and how to export them all.
#'
#'   `tidy()` gives one row for each joined pair, in its commoner direction. `glance()` gives the
#'   `threshold`, the numbers of `replicates` and `edges`, the bound `false_edges`, and `has_cycle`.
#'
#'   [as_dagitty()], [as_amat()] and [as_lavaan()] take it, and refuse what their form cannot hold.
#'   So does [as_prior_knowledge()], for a fit of its weights on other data.
#' @seealso [plot.paralingam_consensus()]
#' @references Shah RD, Samworth RJ (2013). Variable selection with error control: another look at
#'   stability selection. *Journal of the Royal Statistical Society B* 75, 55-80.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(400, 8, "random")$data)
#' consensus <- consensus_graph(bootstrap_lingam(fit, 100, sampling = "halves"))
#' consensus
#' plot(consensus)
#' @export
consensus_graph <- function(boot, threshold = NULL, ..., group = NULL) {
  check_no_dots()
  boot <- checked_bootstrap(boot)
  chosen <- locate(group, names(boot$models) %||% "", "group", "group")
  if (length(chosen) != 1) {
    groups <- listed(quoted(names(boot$models)), last = " or ")
    fail_argument("group", paste("one of", groups), group)
  }
  if (!is.null(threshold) && !(is_number(threshold) && threshold > 0 && threshold <= 1)) {
    fail_argument("threshold", "a number above 0 and at most 1", threshold)
  }
  model <- boot$models[[chosen]]
  joined <- joined_pairs(boot, chosen)
  bound_at <- false_edge_bound(boot, sum(joined$probability), open_pair_count(model))
  threshold <- threshold %||% default_threshold(bound_at)
  edges <- joined[joined$probability >= threshold - 1e-9, ]
  edges <- edges[in_causal_order(model$nodes, edges$from, edges$to), ]
  edges$estimate <- median_weights(boot$edges[[chosen]], edges$from, edges$to, edges$kind)
  edges$back_estimate <- median_weights(boot$edges[[chosen]], edges$to, edges$from, edges$kind)
  correlated <- if (!has_past(model$nodes)) prior_correlations(model)
  model["data"] <- list(NULL)
  consensus <- list(
    format_version = format_version, models = list(model), edges = edges, correlated = correlated,
    threshold = threshold, false_edges = bound_at(threshold), replicates = length(boot$seeds),
    drawn = sampling_text(boot), cycles = nodes_in_cycles(edges, nrow(model$nodes)),
    notes = c(bootstrap_caveats(boot)$inflated$note, missed_pairs_note(model, edges))
  )
  if (length(consensus$cycles) > 0) {
    caution("cycle", cycle_text(consensus), "No single replicate has it. Doubt those directions.",
            columns = model$nodes$name[consensus$cycles])
  }
  new_consensus(consensus)
}

# The share of the joining replicates that must agree on a direction.
least_direction <- 0.9

# A row for each pair of nodes that any replicate joins, in its commoner direction.
joined_pairs <- function(boot, group) {
  edges <- boot$edges[[group]]
  ends <- function(end) unlist(lapply(boot$pairs, `[[`, end))
  from <- c(integer(), edges$from, ends("first"))
  to <- c(integer(), edges$to, ends("second"))
  replicate <- c(edges$replicate,
                 rep(seq_along(boot$pairs), lengths(lapply(boot$pairs, `[[`, "first"))))
  pair <- row_numbers(pmin(from, to), pmax(from, to))
  # An edge that the prior requires can be a pair too.
  is_new <- !duplicated(row_numbers(pair, replicate))
  is_edge <- seq_along(pair) <= nrow(edges)
  first <- which(!duplicated(pair))
  tally <- function(is_counted) tabulate(pair[is_counted & is_new], length(first))
  count <- tally(TRUE)
  forward <- tally(is_edge & from == from[first][pair])
  backward <- tally(is_edge) - forward
  is_turned <- backward > forward
  direction <- pmax(forward, backward) / count
  kind <- c("undecided", "directed")[1 + (direction >= least_direction - 1e-9)]
  data.frame(from = replace(from[first], is_turned, to[first][is_turned]),
             to = replace(to[first], is_turned, from[first][is_turned]),
             kind = replace(kind, tally(!is_edge) > count / 2, "confounded"),
             probability = count / length(boot$seeds), direction = direction,
             reverse = pmin(forward, backward) / count)
}

# Among the replicates that have each arc. A pair has no weight.
median_weights <- function(sampled, from, to, kind) {
  arc <- row_numbers(c(from, sampled$from), c(to, sampled$to))[length(to) + seq_along(sampled$to)]
  weights <- split(as.double(sampled$estimate), factor(arc, seq_along(to)))
  replace(vapply(weights, stats::median, numeric(1), USE.NAMES = FALSE), kind == "confounded", NA)
}

# A function of the threshold. A half has `typical` edges on average, among `candidates`.
false_edge_bound <- function(boot, typical, candidates) {
  replicates <- length(boot$seeds)
  complements <- if (sampling_of(boot) == "halves") sum(duplicated(boot$seeds %/% 2L)) else 0
  function(threshold) {
    if (complements == 0) {
      return(NA_real_)
    }
    # A half whose complement is missing may have voted for the edge.
    votes <- ceiling(threshold * replicates - 1e-9) - (replicates - 2 * complements)
    share <- min(1, typical / max(1, candidates))
    factor <- stability_factor(votes / (2 * complements), complements, share)
    min(candidates, typical * share * factor)
  }
}

# Shah and Samworth's factor for unimodal votes where it applies, and otherwise for any.
stability_factor <- function(threshold, complements, share) {
  step <- 1 / (2 * complements)
  if (threshold <= 0.5) {
    return(.Machine$double.xmax)
  }
  is_covered <- share^2 <= 1 / 3 && threshold >= 0.5 + 2 * step &&
    threshold > 0.5 + min(share^2, step + 0.75 * share^2)
  if (!is_covered) {
    1 / (2 * threshold - 1)
  } else if (threshold <= 0.75) {
    1 / (2 * (2 * threshold - 1 - step))
  } else {
    4 * (1 - threshold + step) / (1 + 2 * step)
  }
}

default_threshold <- function(bound_at) {
  if (is.na(bound_at(1))) {
    return(0.9)
  }
  Find(function(threshold) bound_at(threshold) <= 1, 75:100 / 100) %||% 1
}

missed_pairs_note <- function(model, edges) {
  pairs <- pairs_of(model)
  edges <- edges[edges$kind != "confounded", ]
  is_missed <- is_among(pairs$first, pairs$second,
                        list(first = c(edges$from, edges$to), second = c(edges$to, edges$from)))
  if (any(is_missed)) {
    paste0("The fit itself, with twice the rows, has ", pair_text(model, is_missed),
           " where this has an edge.")
  }
}

# The correlated errors that the prior leaves, which are the same for every replicate.
prior_correlations <- function(model) {
  model$edges <- edges_of(model)
  clear_correlations(model)
}

directed_graph <- function(edges, count) {
  edges <- edges[edges$kind == "directed", ]
  igraph::add_edges(igraph::make_empty_graph(count), as.numeric(rbind(edges$from, edges$to)))
}

nodes_in_cycles <- function(edges, count) {
  components <- igraph::components(directed_graph(edges, count), mode = "strong")
  unname(which(components$csize[components$membership] > 1))
}

cycle_text <- function(consensus) {
  paste0("The consensus has a cycle among ",
         name_list(consensus$models[[1]]$nodes$name[consensus$cycles]), ".")
}

# Each edge that is not directed, both ways.
consensus_arcs <- function(consensus) {
  edges <- consensus$edges
  back <- edges[edges$kind != "directed", ]
  back[c("from", "to", "direction")] <- back[c("to", "from", "reverse")]
  back$estimate <- back$back_estimate
  rbind(edges, back)
}

# `detail` is as in `graph_of()`.
consensus_igraph <- function(consensus, detail) {
  model <- consensus$models[[1]]
  nodes <- model$nodes
  arcs <- if (detail == "full") consensus$edges else consensus_arcs(consensus)
  arcs <- arcs[detail == "full" | arcs$from %in% variable_nodes(nodes), ]
  vertices <- list(name = in_utf8(variables_of(model)))
  attributes <- as.list(arcs[c("probability", "direction", "kind")])
  if (detail != "plain") {
    vertices <- c(vertices, vertex_notes(model, consensus$edges))
    attributes$estimate <- arcs$estimate
    notes <- edge_notes(nodes, arcs, detail == "full")
    attributes[names(notes)] <- notes
  }
  graph <- graph_with(nodes, vertices, arcs, attributes)
  igraph::graph_attr(graph) <- c(consensus[c("threshold", "false_edges")],
                                 has_cycle = length(consensus$cycles) > 0)
  graph
}

new_consensus <- function(consensus) {
  graph <- consensus_igraph(consensus, "noted")
  attr(graph, "paralingam_consensus") <- consensus
  class(graph) <- c("paralingam_consensus", "igraph")
  graph
}

is_consensus <- function(x) !is.null(attr(x, "paralingam_consensus", exact = TRUE))

consensus_of <- function(x) {
  if (!is_consensus(x)) fail_argument("x", "the result of `consensus_graph()`", x)
  read_stored(attr(x, "paralingam_consensus", exact = TRUE), "consensus")
}
