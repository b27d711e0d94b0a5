# Total effects by regression on the source, an adjustment set and the covariates.

# `is_reached` has a row for each source and a column for each node. `links` are those of
# `confounding_links()`. An effect `is_aliased` if its adjustment set determines its source.
adjusted_effects <- function(data, graph, query, is_reached, links) {
  has_path <- is_reached[, query$targets, drop = FALSE]
  blank <- list(estimate = 0 * has_path, std.error = NA_real_ * has_path,
                freedom = Inf + has_path, is_aliased = has_path & FALSE)
  if (!any(has_path)) {
    return(blank)
  }
  sets <- adjustment_sets(graph, query, is_reached, which(rowSums(has_path) > 0), links)
  pooled(lapply(tables_of(data), function(table) {
    effects <- blank
    for (part in effect_blocks(query, table, has_path, sets)) {
      is_outcome <- rep(query$targets %in% query$outcome, each = nrow(has_path))
      effects <- with_linear_effects(effects, part$block, query, sets, part$is_wanted & !is_outcome)
      effects <- with_outcome_effects(effects, part$block, query, sets, part$is_wanted & is_outcome)
    }
    effects
  }))
}

adjustment_sets <- function(graph, query, is_reached, active, links) {
  into <- edges_into(graph$edges$to, graph$size)
  at_source_time <- query$shifted[, ncol(query$shifted)]
  if (!is.null(links)) links[1:2] <- lapply(links[1:2], function(ends) at_source_time[ends])
  sets <- vector("list", length(query$sources))
  sets[active] <- lapply(active, function(k) {
    if (is.null(links)) {
      return(graph$edges$from[into[[query$sources[k]]]])
    }
    district <- district_of(query$sources[k], links, is_reached[k, ])
    setdiff(c(district, graph$edges$from[unlist(into[district])]), query$sources[k])
  })
  sets
}

# Each `block` of rows, with the effects that are wanted of it. It has the covariates of the
# sources' time, and across visits the subjects that were seen at all that are needed.
effect_blocks <- function(query, data, has_path, sets) {
  nodes <- query$nodes
  if (!has_visits(nodes)) {
    windows <- if (has_past(nodes)) all_windows(data, greatest_lag(nodes))
    block <- if (has_past(nodes)) series_block(nodes, data, windows, query$lag) else
      observed_of(nodes, data)
    return(list(list(block = with_span(c(block, lost = 0L)), is_wanted = has_path)))
  }
  observed <- observed_of(nodes, data)
  visits <- list(from = nodes$visit[query$sources], to = nodes$visit[query$targets])
  pairs <- unique(cbind(visits$from[row(has_path)[has_path]], visits$to[col(has_path)[has_path]]))
  lapply(seq_len(nrow(pairs)), function(k) {
    is_wanted <- has_path & outer(visits$from == pairs[k, 1], visits$to == pairs[k, 2])
    also_at <- unique(c(pairs[k, 2], nodes$visit[unlist(sets[rowSums(is_wanted) > 0])]))
    list(block = with_span(visit_block(pairs[k, 1], observed, data, also_at)),
         is_wanted = is_wanted)
  })
}

series_block <- function(nodes, data, windows, lag) {
  at_source <- take_cells(data$covariates, windows[, lag + 1])
  is_usable <- stats::complete.cases(windows, at_source)
  list(design = lagged_design(data$values, windows[is_usable, , drop = FALSE]),
       covariates = take_cells(at_source, which(is_usable)))
}

with_linear_effects <- function(effects, block, query, sets, is_wanted) {
  active <- which(rowSums(is_wanted) > 0)
  if (length(active) == 0) {
    return(effects)
  }
  used <- unique(c(query$sources[active], unlist(sets[active]),
                   query$targets[colSums(is_wanted) > 0]))
  rows <- nrow(block$design) - block$lost
  if (rows <= max(lengths(sets[active])) + 2) {
    fail("too_few_rows", "Too few rows are left to adjust this effect.",
         if (ncol(query$shifted) > 1) "Use a smaller `lag`." else "Use `method = \"path\"`.")
  }
  design <- adjusted_columns(block, used)
  scale <- query$scale[used]
  cells <- which(is_wanted)
  regression <- match(row(is_wanted)[cells], active)
  response <- match(query$targets, used)[col(is_wanted)[cells]]
  place <- replace(integer(max(used)), used, seq_along(used))
  predictors <- lapply(active, function(k) place[c(sets[[k]], query$sources[k])])
  slopes <- checked_result(core_last_slopes(standardized(design, colMeans(design), scale),
                                            predictors, regression, response, algebra_options()))
  units <- scale[response] / query$scale[query$sources[active]][regression]
  freedom <- (rows - lengths(predictors) - 1)[regression]
  is_known <- (slopes$share >= determined_share)[regression]
  effects$is_aliased[cells[!is_known]] <- TRUE
  cells <- cells[is_known]
  effects$freedom[cells] <- freedom[is_known]
  effects$estimate[cells] <- (units * slopes$estimate)[is_known]
  effects$std.error[cells] <- (units * slopes$spread / sqrt(freedom))[is_known]
  effects
}

with_outcome_effects <- function(effects, block, query, sets, is_wanted) {
  for (k in which(rowSums(is_wanted) > 0)) {
    fit <- regress_node(query$nodes, query$outcome, c(sets[[k]], query$sources[k]), block)
    last <- length(fit$estimate)
    effects$is_aliased[k, is_wanted[k, ]] <- is.na(fit$estimate[last])
    if (is.na(fit$estimate[last])) next
    effects$estimate[k, is_wanted[k, ]] <- fit$estimate[last]
    effects$std.error[k, is_wanted[k, ]] <- fit$std.error[last]
  }
  effects
}

# The source, and those that links join it to without passing a descendant. Adjusting for one of
# these opens paths through its own parents and links, so the whole district and its parents are
# needed (Tian and Pearl's rule). Further out, links that may be chance would spread without end.
district_of <- function(source, links, is_descendant) {
  is_usable <- (links$is_clear | links$first == source | links$second == source) &
    !is_descendant[links$first] & !is_descendant[links$second]
  linked_to(source, links$first[is_usable], links$second[is_usable])
}
