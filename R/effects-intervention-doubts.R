# Where the data cannot vouch for the effect of an intervention.

# NULL, or the nodes `from` and `to` of the effects that it needs and that `pairs` leave unknown.
unidentified_arcs <- function(model, query, edges, pairs) {
  if (length(pairs$first) == 0) {
    return(NULL)
  }
  ends <- list(sources = c(set_nodes(query), query$through),
               targets = unique(c(query$targets, query$causes, query$through)))
  is_open <- unidentified_effects(model, ends, edges, pairs)
  is_open[ends$sources %in% query$through, ends$targets %in% query$through] <- FALSE
  open <- which(is_open, arr.ind = TRUE)
  if (nrow(open) > 0) list(from = ends$sources[open[, 1]], to = ends$targets[open[, 2]])
}

check_identified <- function(model, query) {
  arcs <- unidentified_arcs(model, query, edges_of(model), pairs_of(model))
  if (!is.null(arcs)) {
    arcs <- lapply(arcs, function(nodes) model$nodes$name[nodes])
    fail("unidentified_effect",
         paste0("The effect is not known, because a pair that no edge explains may lie on the ",
                "way: ", listed(arc_text(arcs$from, arcs$to), 3), "."),
         "A hidden common cause may come with an edge, and the data cannot tell the two apart.",
         "`confounded_pairs()` lists the pairs. Add the cause to the table, or try a transform.",
         columns = union(arcs$from, arcs$to))
  }
}

# Whether each replicate's own pairs leave the effect known.
identified_replicates <- function(boot, group, query) {
  if (is.null(boot$pairs)) {
    return(rep(TRUE, length(boot$seeds)))
  }
  is_known <- unlist(each_replicate(boot, group, function(edges, order, seed) {
    pairs <- boot$pairs[[match(seed, boot$seeds)]]
    is.null(unidentified_arcs(boot$models[[group]], query, edges, pairs))
  }))
  share <- mean(!is_known)
  problem <- paste0("In ", percent_up(share), "% of the replicates, a pair that no edge explains ",
                    "leaves the effect unknown.")
  advice <- "`consensus_graph()` shows such pairs."
  if (share > 0.5) fail("unidentified_effect", problem, advice)
  if (share > (1 - query$level) / 2) {
    caution("unidentified_replicates", problem, "The intervals are from the others.", advice)
  }
  is_known
}

# Such a variable acts as under the setting on the target, and as under the reference on the
# mediator. No subject shows both.
warn_of_induced_confounders <- function(model, query) {
  if (length(query$through) == 0) {
    return(invisible())
  }
  edges <- edges_of(model)
  edges <- edges[!edges$to %in% query$set$positions, ]
  targets <- c(query$targets, query$causes)
  mediators <- intersect(query$through, followed(targets, edges$to, edges$from))
  around <- edges[!edges$to %in% query$through, ]
  common <- Reduce(intersect, list(moved_nodes(query, around, order_of(model)),
                                   followed(mediators, edges$to, edges$from),
                                   followed(targets, around$to, around$from)))
  names <- model$nodes$name[setdiff(common, c(set_nodes(query), query$through, targets))]
  if (length(names) > 0) {
    caution("induced_confounder",
            paste0("The setting changes ", name_list(names), ", which ",
                   ngettext(length(names), "acts", "act"), " on both a mediator and the target",
                   in_group(model$group), "."),
            "The direct and indirect effects then rest on the equations' form. The total does not.",
            "Add such variables to `through`, to take all their paths together.", columns = names)
  }
}

most_unsupported_share <- 0.2
least_level_probability <- 0.01

warn_of_no_support <- function(model, query, subjects) {
  if (is.null(model$data)) {
    return(invisible())
  }
  sides <- subjects[c("set", "versus")]
  shares <- lapply(sides, unsupported_shares, model, subjects)
  texts <- unlist(Map(function(side, own) {
    vapply(which(own > most_unsupported_share), setting_text, character(1), side = side)
  }, sides, shares))
  if (length(texts) > 0) {
    whole <- if (nrow(subjects$subgroups) > 1) "a subgroup" else "the subjects"
    caution("no_support",
            paste0("Up to ", percent_up(max(unlist(shares))), "% of ", whole, in_group(model$group),
                   " would lie outside what such subjects were seen to have, with ",
                   listed(unique(texts), 3, "; and with "), "."),
            "The effect there rests on the equations' form, which the interval does not doubt.",
            "Try a value nearer to the subjects' own, or a smaller change in it.",
            columns = unique(unlist(lapply(sides, function(side) names(side$labels)))))
  }
}

# For each setting, the greatest share of a subgroup that it takes outside.
unsupported_shares <- function(side, model, subjects) {
  if (length(side$inputs) == 0) {
    return(0)
  }
  fitted <- observed_of(model$nodes, model$data)
  tests <- lapply(equations_of(model, side$positions), function(equation) {
    is_outside <- if (is.null(kind_of(equation)$probabilities)) range_test(equation, fitted) else
      level_test(equation, model$nodes)
    function(world) {
      values <- world$design[, equation$node]
      values != subjects$design[, equation$node] &
        is_outside(values, signal_of(equation, world$design, world$covariates))
    }
  })
  if (length(side$columns) > 0) tests <- c(tests, covariate_test(model, side$columns, subjects))
  sizes <- tabulate(subjects$subgroup)
  unlist(interruptible_list(nrow(side$grid), function(k) {
    world <- with_setting(subjects, side, k)
    is_outside <- Reduce(`|`, lapply(tests, function(test) test(world)))
    max(tabulate(subjects$subgroup[which(is_outside)], length(sizes)) / sizes)
  }))
}

# Outside the variable's range, or needing noise outside the range of the noise. A value at a limit
# stands for all beyond it.
range_test <- function(equation, fitted) {
  coding <- equation$coding
  own <- fitted$design[, equation$node]
  ends <- range(own)
  noise <- range(on_scale(coding, own) - signal_of(equation, fitted$design, fitted$covariates))
  function(values, signal) {
    needed <- on_scale(coding, values) - signal
    values < ends[1] | values > ends[2] |
      needed < noise[1] & values < (coding$ceiling %||% Inf) |
      needed > noise[2] & values > (coding$floor %||% -Inf)
  }
}

level_test <- function(equation, nodes) {
  function(values, signal) {
    places <- cbind(seq_along(values), match(values, level_values(nodes, equation$node)))
    kind_of(equation)$probabilities(equation, signal)[places] < least_level_probability
  }
}

# Outside a column's range, or with more leverage than any fitted row.
covariate_test <- function(model, columns, subjects) {
  fitted <- model$data$covariates
  aliasing <- model$covariates$aliasing[[1]]
  kept <- which(!aliasing$is_aliased)
  standard <- function(covariates) {
    unit_scaled(covariates[, kept, drop = FALSE], lapply(aliasing[c("center", "scale")], `[`, kept))
  }
  inverse <- positive_inverse(cross_product(standard(fitted)))
  leverage <- function(covariates) {
    scaled <- standard(covariates)
    rowSums(matrix_product(scaled, inverse) * scaled)
  }
  greatest <- max(leverage(fitted))
  ends <- apply(fitted[, columns, drop = FALSE], 2, range)
  ends <- ends + c(-1e-8, 1e-8) * rep(ends[2, ] - ends[1, ], each = 2)
  function(world) {
    values <- t(world$covariates[, columns, drop = FALSE])
    is_changed <- colSums(values != t(subjects$covariates[, columns, drop = FALSE])) > 0
    # A level that is as common as its fellows can still have a little more.
    is_changed & (colSums(values < ends[1, ] | values > ends[2, ]) > 0 |
                    leverage(world$covariates) > 1.05 * greatest)
  }
}
