# Total effects by regression on the source, an adjustment set and the covariates.

# `is_reached` has a row for each source and a column for each node. `correlated` is from
# `confounding_correlations()`. An effect `is_aliased` if its adjustment set determines its source.
adjusted_effects <- function(data, graph, query, is_reached, correlated) {
  has_path <- is_reached[, query$targets, drop = FALSE]
  blank <- list(estimate = 0 * has_path, std.error = NA_real_ * has_path,
                freedom = Inf + has_path, is_aliased = has_path & FALSE)
  if (!any(has_path)) {
    return(blank)
  }
  sets <- adjustment_sets(graph, query, is_reached, which(rowSums(has_path) > 0), correlated)
  # Odds and hazard ratios shrink when a cause is left out, even one that confounds nothing.
  own_set <- function(k, target) {
    causes <- graph$edges$from[graph$edges$to == target]
    union(sets[[k]], setdiff(causes[!is_reached[k, causes]], query$sources[k]))
  }
  pooled(lapply(tables_of(data), function(table) {
    effects <- blank
    for (part in timing(query$nodes)$effect_samples(query, table, has_path, sets)) {
      is_own <- part$is_wanted & rep(query$targets %in% query$conditional, each = nrow(has_path))
      effects <- with_linear_effects(effects, part$sample, query, sets, part$is_wanted & !is_own)
      effects <- with_conditional_effects(effects, part$sample, query, own_set, is_own)
    }
    effects
  }))
}

adjustment_sets <- function(graph, query, is_reached, active, correlated) {
  into <- edges_into(graph$edges$to, graph$size)
  at_source_time <- query$shifted[, ncol(query$shifted)]
  if (!is.null(correlated)) {
    correlated[1:2] <- lapply(correlated[1:2], function(ends) at_source_time[ends])
  }
  sets <- vector("list", length(query$sources))
  sets[active] <- lapply(active, function(k) {
    if (is.null(correlated)) {
      return(graph$edges$from[into[[query$sources[k]]]])
    }
    district <- district_of(query$sources[k], correlated, is_reached[k, ])
    setdiff(c(district, graph$edges$from[unlist(into[district])]), query$sources[k])
  })
  sets
}

# Each `sample`, with the effects that are wanted of it. In a row where some equation does not hold,
# a path could be broken.
table_effect_samples <- function(query, data, has_path, sets) {
  observed <- observed_of(query$nodes, data)
  sample <- sample_of(shared_sets(query$nodes, data, observed)[[1]], observed)
  list(list(sample = with_aliasing(sample), is_wanted = has_path))
}

with_linear_effects <- function(effects, sample, query, sets, is_wanted) {
  active <- which(rowSums(is_wanted) > 0)
  if (length(active) == 0) {
    return(effects)
  }
  used <- unique(c(query$sources[active], unlist(sets[active]),
                   query$targets[colSums(is_wanted) > 0]))
  rows <- nrow(sample$design) - sample$lost
  if (rows <= max(lengths(sets[active])) + 2) {
    fail("too_few_rows", "Too few rows are left to adjust this effect.",
         if (ncol(query$shifted) > 1) "Use a smaller `lag`." else "Use `method = \"path\"`.")
  }
  design <- adjusted_columns(sample, used)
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

# `set_of(k, target)` adjusts the effect of source number `k`.
with_conditional_effects <- function(effects, sample, query, set_of, is_wanted) {
  for (cell in which(is_wanted)) {
    at <- arrayInd(cell, dim(is_wanted))
    target <- query$targets[at[2]]
    fit <- regress_node(query$nodes, target, c(set_of(at[1], target), query$sources[at[1]]), sample)
    last <- length(fit$estimate)
    effects$is_aliased[cell] <- is.na(fit$estimate[last])
    if (is.na(fit$estimate[last])) next
    effects$estimate[cell] <- fit$estimate[last]
    effects$std.error[cell] <- fit$std.error[last]
    effects$freedom[cell] <- fit$freedom
  }
  effects
}

# The source, and those that correlated errors join it to without passing a descendant. Adjusting
# for one of these opens paths through its own parents and errors, so the whole district and its
# parents are needed (Tian and Pearl's rule). Further out, chance ones would spread without end.
district_of <- function(source, correlated, is_descendant) {
  is_usable <- (correlated$is_clear | correlated$first == source | correlated$second == source) &
    !is_descendant[correlated$first] & !is_descendant[correlated$second]
  joined_to(source, correlated$first[is_usable], correlated$second[is_usable])
}
