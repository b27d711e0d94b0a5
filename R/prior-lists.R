# A prior by the positions of variables, in lists that grow with what it says and not with the
# pairs of variables. See src/core/sparse/constraints.h.

# It refuses a prior that contradicts itself, whichever other variables the table has.
prior_lists <- function(prior, variables) {
  if (!is.null(prior)) locate(prior_variables(prior), variables, "prior")
  positions <- function(arcs) {
    list(from = match(arcs$from, variables), to = match(arcs$to, variables))
  }
  tiers <- c(0L, rep(seq_along(prior$tiers), lengths(prior$tiers)))
  lists <- list(tier = tiers[match(variables, unlist(prior$tiers), 0) + 1],
                is_exogenous = variables %in% prior$exogenous, is_sink = variables %in% prior$sinks,
                banned = positions(prior$blacklist), required = positions(prior$whitelist))
  check_compatible(lists, variables)
  lists$waits <- waits_of(lists)
  check_acyclic(lists$waits, variables)
  lists
}

check_compatible <- function(lists, variables) {
  first_and_last <- variables[lists$is_exogenous & lists$is_sink]
  if (length(first_and_last) > 0) {
    fail("prior_conflict",
         paste0("The prior makes ", name_list(first_and_last), " both exogenous and a sink."),
         "A variable with neither parents nor children can be left out of the table.",
         columns = first_and_last)
  }
  from <- lists$required$from
  to <- lists$required$to
  arcs <- row_numbers(c(from, lists$banned$from), c(to, lists$banned$to))
  is_banned <- duplicated(arcs, fromLast = TRUE)[seq_along(from)]
  clashes <- is_banned | lists$is_sink[from] | lists$is_exogenous[to] |
    lists$tier[to] > 0 & lists$tier[from] > lists$tier[to]
  if (any(clashes)) {
    fail("prior_conflict",
         paste0("The prior both requires and forbids ",
                listed(arc_text(variables[from[clashes]], variables[to[clashes]])), "."),
         "Arcs are forbidden by the blacklist, and by `tiers`, `exogenous` and `sinks`.",
         columns = variables[union(from[clashes], to[clashes])])
  }
}

# One set waits for another through a junction, which is numbered after the variables.
waits_of <- function(lists) {
  count <- length(lists$tier)
  tiers <- unname(split(which(lists$tier > 0), lists$tier[lists$tier > 0]))
  before <- c(tiers[-length(tiers)], list(which(lists$is_exogenous), which(!lists$is_sink)))
  after <- c(tiers[-1], list(which(!lists$is_exogenous), which(lists$is_sink)))
  junctions <- which(lengths(before) > 0 & lengths(after) > 0)
  list(from = c(lists$required$from, unlist(before[junctions]),
                rep(count + junctions, lengths(after[junctions]))),
       to = c(lists$required$to, rep(count + junctions, lengths(before[junctions])),
              unlist(after[junctions])))
}

check_acyclic <- function(waits, variables, explanation = NULL) {
  if (length(waits$from) == 0) {
    return(invisible())
  }
  component <- igraph::components(igraph::make_graph(c(rbind(waits$from, waits$to))),
                                  mode = "strong")$membership
  waits <- lapply(waits, `[`, component[waits$from] == component[waits$to])
  if (length(waits$from) == 0) {
    return(invisible())
  }
  # Each of those left waits for another of them, so walking back must come round.
  walk <- min(waits$to)
  while (!anyDuplicated(walk)) walk <- c(min(waits$from[waits$to == walk[1]]), walk)
  cycle <- walk[seq_len(anyDuplicated(walk) - 1)]
  cycle <- cycle[cycle <= length(variables)]
  cycle <- c(cycle, cycle[1])
  fail("prior_cycle",
       paste0("The prior has a cycle, in which each must come before the next: ",
              paste(quoted(variables[cycle]), collapse = " -> "), "."),
       "Required arcs and tiers set an order. Exogenous variables come first, and sinks last.",
       explanation, "Remove one of these constraints.", columns = variables[unique(cycle)])
}
