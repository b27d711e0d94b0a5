# What the core found that the user must hear of. `groups` holds its result for each group.

review_findings <- function(groups, variables, flags) {
  for (group in groups) check_prior_allows_dependences(group, variables, flags)
  warn_of_dependences(groups, variables)
  warn_of_bans(groups, variables)
}

determined_in <- function(group) setdiff(group$order, group$free)

check_prior_allows_dependences <- function(group, variables, flags) {
  determined <- determined_in(group)
  if (is.null(flags) || length(determined) == 0) {
    return(invisible())
  }
  exact <- cbind(group$dependences$from, group$dependences$to)
  exact <- exact[exact[, 2] %in% determined, , drop = FALSE]
  forbidden <- exact[has_flag(flags[exact], "forbidden"), , drop = FALSE]
  unmet <- has_flag(flags, "required")
  unmet[group$free, group$free] <- FALSE
  unmet[exact] <- FALSE
  unmet <- which(unmet, arr.ind = TRUE)
  arcs <- function(pairs) listed(arc_text(variables[pairs[, 1]], variables[pairs[, 2]]))
  if (nrow(forbidden) + nrow(unmet) > 0) {
    fail("prior_determined",
         paste(columns_that(variables[intersect(determined, c(forbidden, unmet))]),
               "exactly determined by others, in a way that conflicts with the prior."),
         if (nrow(forbidden) > 0) paste0("The data need the forbidden ", arcs(forbidden), "."),
         if (nrow(unmet) > 0) paste0("There is no room for the required ", arcs(unmet), "."),
         "Drop the derived columns, or change the prior.")
  }
}

warn_of_dependences <- function(groups, variables) {
  exact <- unique(unlist(lapply(groups, dependent_sets, variables, exact = TRUE)))
  near <- unique(unlist(lapply(groups, dependent_sets, variables, exact = FALSE)))
  advice <- paste("Which member of a set comes last can rest on the order of the columns, and the",
                  "graph around it is not to be trusted. Drop derived columns, such as totals.")
  some <- function(sets) {
    c(utils::head(sets, 8), if (length(sets) > 8) {
      paste0("... and ", length(sets) - 8, " more, which `summary()` lists.")
    })
  }
  if (length(exact) > 0) {
    count <- length(unique(unlist(lapply(groups, determined_in))))
    caution("collinear",
            paste(counted(count, "variable is an exact combination",
                          "variables are exact combinations"), "of others."),
            some(c(exact, near)), advice)
  } else if (length(near) > 0) {
    caution("near_collinear", "Some variables are nearly exact combinations of others.",
            some(near), advice)
  }
}

dependent_sets <- function(group, variables, exact) {
  is_wanted <- (group$dependences$to %in% group$free) != exact
  dependence_text(group$dependences$from[is_wanted], group$dependences$to[is_wanted], variables,
                  exact)
}

dependence_text <- function(from, to, variables, exact, most = 6) {
  if (length(to) == 0) {
    return(character())
  }
  sources <- split(variables[from], to)
  paste0(quoted(variables[as.integer(names(sources))]), " is ", if (!exact) "nearly ",
         "determined by ", vapply(sources, name_list, character(1), most), ".")
}

warn_of_bans <- function(groups, variables) {
  banned <- unique(unlist(lapply(groups, function(group) {
    arc_text(variables[group$banned$from], variables[group$banned$to])
  })))
  if (length(banned) > 0) {
    caution("banned_edge",
            paste0("The blacklist removed ", counted(length(banned), "edge"),
                   " that the data support: ", listed(banned), "."),
            "A ban on one direction does not bind the order, so such a pair may be misordered.",
            "If you know the direction, state it with `tiers` or `whitelist`.")
  }
}
