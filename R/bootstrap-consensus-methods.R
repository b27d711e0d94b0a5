# Printing, tidying and converting a consensus graph.

#' @rdname consensus_graph
#' @export
tidy.paralingam_consensus <- function(x, ...) {
  warn_of_dots()
  consensus <- consensus_of(x)
  edges <- consensus$edges
  plain_frame(c(named_arcs(consensus$models[[1]]$nodes, edges$from, edges$to),
                edges[c("kind", "probability", "direction")]))
}

#' @rdname consensus_graph
#' @export
glance.paralingam_consensus <- function(x, ...) {
  warn_of_dots()
  consensus <- consensus_of(x)
  data.frame(consensus[c("threshold", "replicates")], edges = nrow(consensus$edges),
             false_edges = consensus$false_edges, has_cycle = length(consensus$cycles) > 0)
}

#' @rdname consensus_graph
#' @export
as.igraph.paralingam_consensus <- function(x, ..., full = FALSE) {
  check_no_dots()
  consensus_igraph(consensus_of(x), if (check_flag(full, "full")) "full" else "plain")
}

#' @export
print.paralingam_consensus <- function(x, ...) {
  warn_of_dots()
  consensus <- consensus_of(x)
  model <- consensus$models[[1]]
  table <- tidy(x)
  say("Consensus of ", label_of(model), in_group(model$group), ": ", counted(nrow(table), "edge"),
      " in at least ", 100 * consensus$threshold, "% of ",
      counted(consensus$replicates, "replicate"), consensus$drawn)
  print_roles(model)
  if (nrow(table) > 0) {
    say(if (nrow(table) > 12) "Most probable edges (`tidy()` gives all):" else "Edges:")
    print_rows(table[sort(utils::head(order(-table$probability), 12)), ], 18)
    say("`probability` is that of being joined either way, and `direction` the share of that ",
        "which runs this way.")
  }
  if (any(table$kind == "undecided")) {
    say("! The direction of ", counted(sum(table$kind == "undecided"), "edge"), " is undecided.")
  }
  if (is.na(consensus$false_edges)) {
    say("Only pairs of replicates from `sampling = \"halves\"` bound the number of false edges.")
  } else {
    say("If the model holds, the expected number of false edges is at most ",
        format(percent_up(consensus$false_edges) / 100), ".")
  }
  if (length(consensus$cycles) > 0) say("! ", cycle_text(consensus))
  for (note in consensus$notes) say("! ", note)
  invisible(x)
}

# The fit's model, in an order that as few directed edges as can be found run against.
ordered_model <- function(consensus) {
  model <- consensus$models[[1]]
  graph <- directed_graph(consensus$edges, nrow(model$nodes))
  if (length(consensus$cycles) > 0) {
    graph <- igraph::delete_edges(graph, igraph::feedback_arc_set(graph))
  }
  sorted <- intersect(as.integer(igraph::topo_sort(graph)), variable_nodes(model$nodes))
  model$nodes$place <- match(seq_len(nrow(model$nodes)), sorted)
  model
}

# The model that the converters of graphs read. That of a consensus has no weights, and its
# `undecided` edges are apart from the rest.
converted_model <- function(x, target) {
  if (!is_consensus(x)) {
    return(static_model(model_of(x)))
  }
  consensus <- consensus_of(x)
  model <- static_model(ordered_model(consensus))
  if (length(consensus$cycles) > 0) {
    fail("cycle", paste(cycle_text(consensus), target, "cannot hold that."),
         "Raise `threshold`, or settle a direction with a prior.",
         columns = model$nodes$name[consensus$cycles])
  }
  of_kind <- function(kind) consensus$edges[consensus$edges$kind == kind, c("from", "to", "kind")]
  model$edges <- of_kind("directed")
  model$edges$standardized <- model$edges$estimate <- rep(NA_real_, nrow(model$edges))
  model$undecided <- of_kind("undecided")
  ends <- list(c(of_kind("confounded")$from, consensus$correlated$first),
               c(of_kind("confounded")$to, consensus$correlated$second))
  order <- order_of(model)
  in_order <- function(choose) order[do.call(choose, lapply(ends, match, order))]
  model["prior"] <- list(NULL)
  with_pair_edges(model, list(first = in_order(pmin), second = in_order(pmax)))
}

# lavaan needs a direction for each edge, and a weight for any that is `fixed`.
check_settled <- function(model, fixed) {
  names <- model$nodes$name
  edges <- model$undecided
  if (NROW(edges) > 0) {
    fail("undecided",
         paste0("lavaan needs directions, and the consensus leaves ",
                listed(paste(quoted(names[edges$from]), "--", quoted(names[edges$to]))),
                " undecided."),
         "Settle that with a prior, or use `as_dagitty()` or `as_amat()`.",
         columns = names[union(edges$from, edges$to)])
  }
  if (!is.null(edges) && isTRUE(fixed)) fail_argument("fixed", "FALSE for a consensus", fixed)
}
