# Turns a prior into the core's matrix of flags, [from, to]. See src/core/common/prior.h.

flag_bits <- c(precedes = 1L, forbidden = 2L, required = 4L)

has_flag <- function(flags, name) (flags & as.raw(flag_bits[[name]])) != 0

as_flags <- function(precedes, forbidden, required) {
  bits <- precedes * flag_bits[["precedes"]] + forbidden * flag_bits[["forbidden"]] +
    required * flag_bits[["required"]]
  matrix(as.raw(bits), nrow(precedes))
}

prior_flags <- function(prior, variables) {
  if (is.null(prior)) {
    return(NULL)
  }
  rules <- as_matrices(prior_lists(prior, variables))
  if (nrow(prior$blacklist) > 0) {
    rules$precedes <- rules$precedes | upstream_of(!rules$forbidden)
    waits <- which(rules$precedes, arr.ind = TRUE, useNames = FALSE)
    check_acyclic(list(from = waits[, 1], to = waits[, 2]), variables,
                  "A blacklist puts a before b if allowed arcs lead from a to b, and none back.")
  }
  as_flags(rules$precedes, rules$forbidden, rules$required)
}

# Adds a row for each of the nodes of the past.
with_lagged_flags <- function(flags, prior, nodes) {
  if (is.null(flags) || !has_past(nodes)) {
    return(flags)
  }
  arcs <- prior$lagged
  is_beyond <- arcs$lag > greatest_lag(nodes)
  if (any(is_beyond & arcs$required)) {
    fail("prior_lag",
         paste0("The prior requires ", listed(lagged_arc_text(arcs[is_beyond & arcs$required, ])),
                ", but the fit has ", counted(greatest_lag(nodes), "lag"), "."),
         "Set `lags` to at least that.")
  }
  arcs <- arcs[!is_beyond, ]
  flags <- rbind(flags, matrix(as.raw(0), length(nodes$name) - nrow(flags), ncol(flags)))
  from <- node_at(nodes, match(arcs$from, nodes$name), arcs$lag)
  flags[cbind(from, match(arcs$to, nodes$name))] <-
    as.raw(flag_bits[ifelse(arcs$required, "required", "forbidden")])
  flags
}

as_matrices <- function(lists) {
  marked <- function(arcs) {
    marks <- matrix(FALSE, length(lists$tier), length(lists$tier))
    marks[cbind(arcs$from, arcs$to)] <- TRUE
    marks
  }
  is_earlier <- outer(lists$tier, lists$tier, `<`) & lists$tier > 0
  required <- marked(lists$required)
  list(precedes = is_earlier | required | outer(lists$is_exogenous, !lists$is_exogenous, `&`) |
         outer(!lists$is_sink, lists$is_sink, `&`),
       forbidden = marked(lists$banned) | t(is_earlier) |
         outer(lists$is_sink, lists$is_exogenous, `|`),
       required = required)
}

# Between strongly connected components, whether an allowed arc leads from one to the other.
upstream_of <- function(allowed) {
  graph <- igraph::graph_from_adjacency_matrix(allowed + 0, diag = FALSE)
  component <- igraph::components(graph, mode = "strong")$membership
  linked <- t(rowsum(t(rowsum(allowed + 0L, component)), component)) > 0
  diag(linked) <- FALSE
  linked[component, component, drop = FALSE]
}
