# Total effects by regression on the source and an adjustment set.

# `is_reached` has a row for each source and a column for each node. `links` are those of
# `confounding_links()`. An effect `is_aliased` if its adjustment set determines its source.
adjusted_effects <- function(data, graph, query, is_reached, links) {
  has_path <- is_reached[, query$targets, drop = FALSE]
  effects <- list(estimate = 0 * has_path, std.error = NA_real_ * has_path,
                  freedom = Inf + has_path, is_aliased = has_path & FALSE)
  active <- which(rowSums(has_path) > 0)
  if (length(active) == 0) {
    return(effects)
  }
  into <- edges_into(graph$edges$to, graph$size)
  at_source_time <- query$shifted[, ncol(query$shifted)]
  if (!is.null(links)) links[1:2] <- lapply(links[1:2], function(ends) at_source_time[ends])
  sets <- lapply(active, function(k) {
    if (is.null(links)) {
      return(graph$edges$from[into[[query$sources[k]]]])
    }
    district <- district_of(query$sources[k], links, is_reached[k, ])
    setdiff(c(district, graph$edges$from[unlist(into[district])]), query$sources[k])
  })
  used <- unique(c(query$sources[active], unlist(sets), query$targets[colSums(has_path) > 0]))
  design <- design_of(query$nodes, data)[, used, drop = FALSE]
  if (nrow(design) <= max(lengths(sets)) + 2) {
    fail("too_few_rows", "Too few rows are left to adjust this effect.",
         if (ncol(query$shifted) > 1) "Use a smaller `lag`." else "Use `method = \"path\"`.")
  }
  scale <- query$scale[used]
  # The triangular factor stands in for the rows in every regression.
  triangle <- qr.R(qr(standardized(design, colMeans(design), scale), tol = 0))
  for (turn in seq_along(active)) {
    k <- active[turn]
    predictors <- match(c(sets[[turn]], query$sources[k]), used)
    responses <- match(query$targets[has_path[k, ]], used)
    units <- scale[responses] / scale[predictors[length(predictors)]]
    freedom <- nrow(design) - length(predictors) - 1
    effects$freedom[k, ] <- freedom
    slopes <- last_slopes(triangle[, predictors, drop = FALSE], triangle[, responses, drop = FALSE])
    if (slopes$share < 1e-9) {
      effects$is_aliased[k, ] <- has_path[k, ]
      next
    }
    effects$estimate[k, has_path[k, ]] <- units * slopes$estimate
    effects$std.error[k, has_path[k, ]] <- units * slopes$spread / sqrt(freedom)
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

# The least-squares coefficient of the last predictor, for each response.
last_slopes <- function(predictors, responses) {
  last <- ncol(predictors)
  decomposition <- qr(predictors, tol = 0)
  rotated <- qr.qty(decomposition, responses)
  pivot <- decomposition$qr[last, last]
  list(estimate = rotated[last, ] / pivot, share = abs(pivot) / sqrt(sum(predictors[, last]^2)),
       spread = sqrt(colSums(rotated[-seq_len(last), , drop = FALSE]^2)) / abs(pivot))
}
