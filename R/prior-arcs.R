# Which arcs a model could not have had, whatever the data. `from` and `to` are nodes.

# By its prior, by time, or because an outcome causes nothing.
is_ruled_out <- function(model, from, to) {
  nodes <- model$nodes
  lags <- arc_lags(nodes, from, to) - nodes$lag[to]
  is_out <- lags < 0 | from %in% model$outcome
  if (is.null(model$prior)) {
    return(is_out)
  }
  # Those that are only last are no sinks to the outcome.
  is_open <- nodes$name[from] %in% model$prior$last & to %in% model$outcome
  periods <- periods_of(model)
  numbers <- period_numbers(nodes)[to]
  for (number in unique(numbers[lags == 0])) {
    here <- which(lags == 0 & numbers == number & !is_open)
    is_out[here] <- is_out[here] |
      is_forbidden(periods[[number]]$prior, base_names(nodes), from[here], to[here])
  }
  is_out
}

# `from` and `to` are positions among `names`.
is_forbidden <- function(prior, names, from, to) {
  known <- unique(c(names, prior_variables(prior)))
  prior$whitelist <- prior$whitelist[!prior$whitelist$from %in% prior$last, ]
  lists <- prior_lists(prior, known)
  from <- match(names[from], known)
  to <- match(names[to], known)
  is_listed <- function(first, second, arcs) {
    is_among(first, second, list(first = arcs$from, second = arcs$to))
  }
  lists$is_sink[from] | lists$is_exogenous[to] |
    lists$tier[to] > 0 & lists$tier[from] > lists$tier[to] |
    is_listed(from, to, lists$banned) | is_listed(to, from, lists$required)
}

# The number of pairs of nodes that an edge could join.
open_pair_count <- function(model) {
  count <- length(column_names(model))
  sum(vapply(periods_of(model), function(period) {
    prior <- without_names(period$prior, model$covariates$sources)
    lags <- greatest_lag(period$nodes)
    choose(count, 2) - closed_pair_count(prior, model$nodes$name[model$outcome]) +
      lags * count^2 - sum(prior$lagged$lag <= lags & prior$lagged$required %in% FALSE)
  }, numeric(1)))
}

closed_pair_count <- function(prior, outcome) {
  if (is.null(prior)) {
    return(choose(length(outcome), 2))
  }
  prior$sinks <- union(prior$sinks, outcome)
  names <- prior_variables(prior)
  from <- match(prior$blacklist$from, names)
  to <- match(prior$blacklist$to, names)
  are_both <- function(set) names[from] %in% set & names[to] %in% set
  is_closed <- is_forbidden(prior, names, to, from) & from != to &
    !are_both(prior$exogenous) & !are_both(prior$sinks)
  choose(length(prior$exogenous), 2) + choose(length(prior$sinks), 2) -
    length(prior$last) * length(outcome) +
    length(unique(row_numbers(pmin(from, to), pmax(from, to))[is_closed]))
}
