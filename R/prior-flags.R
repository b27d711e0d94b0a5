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
  locate(prior_variables(prior), variables, "prior")
  rules <- stated_constraints(prior, variables)
  if (nrow(prior$blacklist) > 0) {
    rules$precedes <- rules$precedes | upstream_of(!rules$forbidden)
    check_acyclic(rules$precedes, variables,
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

# What holds whichever other variables the table has.
stated_constraints <- function(prior, variables) {
  marked <- function(arcs) {
    marks <- matrix(FALSE, length(variables), length(variables))
    marks[cbind(match(arcs$from, variables), match(arcs$to, variables))] <- TRUE
    marks
  }
  tier <- rep(seq_along(prior$tiers), lengths(prior$tiers))[match(variables, unlist(prior$tiers))]
  is_earlier <- outer(tier, tier, `<`)
  is_earlier[is.na(is_earlier)] <- FALSE
  is_exogenous <- variables %in% prior$exogenous
  is_sink <- variables %in% prior$sinks
  required <- marked(prior$whitelist)
  forbidden <- marked(prior$blacklist) | t(is_earlier) | outer(is_sink, is_exogenous, `|`)
  check_compatible(required & forbidden, is_exogenous & is_sink, variables)
  precedes <- is_earlier | required | outer(is_exogenous, !is_exogenous, `&`) |
    outer(!is_sink, is_sink, `&`)
  check_acyclic(precedes, variables)
  list(precedes = precedes, forbidden = forbidden, required = required)
}

check_compatible <- function(clashes, is_first_and_last, variables) {
  if (any(is_first_and_last)) {
    fail("prior_conflict",
         paste0("The prior makes ", name_list(variables[is_first_and_last]),
                " both exogenous and a sink."),
         "A variable with neither parents nor children can be left out of the table.",
         columns = variables[is_first_and_last])
  }
  if (any(clashes)) {
    arcs <- which(clashes, arr.ind = TRUE)
    fail("prior_conflict",
         paste0("The prior both requires and forbids ",
                listed(arc_text(variables[arcs[, 1]], variables[arcs[, 2]])), "."),
         "Arcs are forbidden by the blacklist, and by `tiers`, `exogenous` and `sinks`.",
         columns = variables[unique(c(arcs))])
  }
}

# Between strongly connected components, whether an allowed arc leads from one to the other.
upstream_of <- function(allowed) {
  graph <- igraph::graph_from_adjacency_matrix(allowed + 0, diag = FALSE)
  component <- igraph::components(graph, mode = "strong")$membership
  linked <- t(rowsum(t(rowsum(allowed + 0L, component)), component)) > 0
  diag(linked) <- FALSE
  linked[component, component, drop = FALSE]
}

check_acyclic <- function(precedes, variables, explanation = NULL) {
  left <- seq_along(variables)
  awaited <- colSums(precedes)
  while (any(awaited[left] == 0)) {
    ready <- left[awaited[left] == 0]
    left <- setdiff(left, ready)
    awaited <- awaited - colSums(precedes[ready, , drop = FALSE])
  }
  if (length(left) == 0) {
    return(invisible())
  }
  # Each of those left waits for another of them, so walking back must come round.
  walk <- left[1]
  while (!anyDuplicated(walk)) walk <- c(left[precedes[left, walk[1]]][1], walk)
  cycle <- walk[seq_len(anyDuplicated(walk))]
  fail("prior_cycle",
       paste0("The prior has a cycle, in which each must come before the next: ",
              paste(quoted(variables[cycle]), collapse = " -> "), "."),
       "Required arcs and tiers set an order. Exogenous variables come first, and sinks last.",
       explanation, "Remove one of these constraints.", columns = variables[unique(cycle)])
}
