# A determined variable's parents are its exact combination, which no prior can change.

# The `forbidden` arcs among those combinations, and the required ones that they leave `unmet`.
prior_conflicts <- function(edges, determined, flags) {
  if (is.null(flags) || length(determined) == 0) {
    return(list())
  }
  exact <- cbind(edges$from, edges$to)[edges$to %in% determined, , drop = FALSE]
  is_unmet <- has_flag(flags, "required") &
    (row(flags) %in% determined | col(flags) %in% determined)
  is_unmet[exact] <- FALSE
  list(forbidden = exact[has_flag(flags[exact], "forbidden"), , drop = FALSE],
       unmet = which(is_unmet, arr.ind = TRUE))
}

check_prior_allows <- function(edges, determined, flags, nodes) {
  conflicts <- prior_conflicts(edges, determined, flags)
  if (length(unlist(conflicts)) == 0) {
    return(invisible())
  }
  labels <- node_labels(nodes)
  culprits <- intersect(determined, unlist(conflicts))
  sentence <- function(start, arcs) {
    if (nrow(arcs) > 0) paste0(start, listed(arc_text(labels[arcs[, 1]], labels[arcs[, 2]])), ".")
  }
  fail_prior_determined(labels[culprits],
                        sentence("The data need the forbidden ", conflicts$forbidden),
                        sentence("There is no room for the required ", conflicts$unmet),
                        columns = unique(nodes$name[culprits]))
}

fail_prior_determined <- function(labels, ..., columns = labels) {
  fail("prior_determined",
       paste(columns_that(labels),
             "exactly determined by others, in a way that conflicts with the prior."),
       ..., "Drop the derived columns, or change the prior.", columns = columns)
}
