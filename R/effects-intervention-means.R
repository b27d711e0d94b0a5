# The subgroups' means in each *world*: under `versus`, under each setting, and then, if there are
# mediators, under each setting with those held as under `versus`.

# Gives a function for one graph, whose `rows` of the fitted data make up `data`. It gets the
# graph's equations from `equations_for(nodes)`, and pushes at least `draws` rows if noise is drawn.
# Its result has `changes`, with a row for each subgroup in each world and a column for each of the
# query's outputs. They are changes from the subgroups' `origin`, if it has one.
world_means <- function(model, query, subjects) {
  count <- nrow(subjects$design)
  is_quick <- is_linear_model(model$nodes) && length(subjects$predicted) == 0 &&
    !sets_covariates(query)
  delayedAssign("by_algebra", linear_means(query, subjects))
  lacking <- lacking_worlds(model, query, subjects)
  function(edges, order, rows, data, equations_for, draws) {
    weights <- if (subjects$is_new) rep(1, count) else tabulate(rows, count) * subjects$is_counted
    if (is_quick) {
      return(by_algebra(edges, order, weights))
    }
    plan <- intervention_plan(query, edges, order, subjects$predicted)
    delayedAssign("equations", lapply(equations_for(plan$evaluated), ready_to_push))
    is_straight <- is_linear_plan(plan, with_terms(model$nodes, edges))
    means <- if (is_straight && !sets_covariates(query)) {
      by_algebra(edges, order, weights)
    } else if (is_straight && !any(vapply(equations, has_new_aliases, logical(1), model))) {
      by_algebra(edges, order, weights, equations)
    } else {
      list(changes = pushed_means(model, query, subjects, plan, equations, weights, data, draws))
    }
    means$changes[lacking(rows), ] <- NA
    means
  }
}

# Whatever a replicate's edges are.
is_linear_model <- function(nodes) !is_coded(nodes) && all(is_linear(nodes))

is_linear_plan <- function(plan, nodes) {
  length(plan$expected) == 0 && all(is_linear(nodes)[plan$pushed])
}

moved_nodes <- function(query, edges, order) {
  if (sets_covariates(query)) order else
    followed(unique(edges$to[edges$from %in% set_nodes(query)]), edges$from, edges$to)
}

# In causal order: the nodes whose values are `pushed` from the subjects' own noise, and all whose
# equations are `evaluated`. Those include the targets that give an `expected` value. Every world
# pushes the same nodes, so that what a setting does not reach cancels exactly.
intervention_plan <- function(query, edges, order, predicted) {
  always_set <- intersect(query$set$positions, query$versus$positions)
  is_kept <- !edges$to %in% always_set
  from <- edges$from[is_kept]
  to <- edges$to[is_kept]
  own <- setdiff(query$targets[query$measures == "mean"], predicted)
  expected <- c(setdiff(query$targets, own), query$causes)
  read <- followed(unique(c(own, from[to %in% expected])), to, from)
  is_pushed <- order %in% moved_nodes(query, edges, order) & order %in% setdiff(read, always_set)
  list(pushed = order[is_pushed], expected = expected,
       evaluated = order[is_pushed | order %in% expected])
}

# Rounding would hide small changes. What is aliased in a replicate has no effect in it.
ready_to_push <- function(equation) {
  if (!is.null(equation$coding)) equation$coding$step <- 0
  equation$weights[is.na(equation$weights)] <- 0
  if (!is.null(equation$slopes)) equation$slopes[is.na(equation$slopes)] <- 0
  equation
}

has_new_aliases <- function(equation, model) {
  sum(equation$aliasing$is_aliased) > sum(model$covariates$aliasing[[1]]$is_aliased)
}

# Gives a function of a replicate's rows: which rows of `changes` set a level that those lack.
lacking_worlds <- function(model, query, subjects) {
  has_levels <- has_field(model$nodes, "probabilities")
  if (is.null(model$data) || !any(has_levels[set_nodes(query)])) {
    return(function(rows) FALSE)
  }
  in_side <- function(side) {
    chosen <- which(has_levels[side$positions])
    levels <- lapply(side$inputs[chosen], function(values) lapply(asplit(values, 2), unique))
    function(rows) {
      is_lacking <- logical(nrow(side$grid))
      for (j in seq_along(chosen)) {
        seen <- unique(model$data$values[rows, side$positions[chosen[j]]])
        is_lacking <- is_lacking | !vapply(levels[[j]], function(own) all(own %in% seen), TRUE)
      }
      is_lacking
    }
  }
  sides <- lapply(subjects[c("versus", "set", if (length(query$through) > 0) "set")], in_side)
  function(rows) {
    rep(unlist(lapply(sides, function(side) side(rows))), each = nrow(subjects$subgroups))
  }
}

# Linear equations turn the mean of a change into the mean of its effect, so no subject need be
# pushed. `equations` are needed only for the slopes of covariates that are set.
linear_means <- function(query, subjects) {
  shifts <- lapply(subjects[c("versus", "set")], function(side) {
    own <- cbind(subjects$design[, side$positions, drop = FALSE],
                 subjects$covariates[, side$columns, drop = FALSE])
    lapply(seq_along(side$inputs), function(j) side$inputs[[j]] - own[, j])
  })
  parts <- c(list(subjects$design[, query$targets, drop = FALSE]), shifts$versus, shifts$set)
  owner <- rep(rep(c("origin", "versus", "set"), c(1, lengths(shifts))), vapply(parts, ncol, 0L))
  average <- subgroup_averager(do.call(cbind, parts), subjects$subgroup)
  size <- ncol(subjects$design)
  function(edges, order, weights, equations = list()) {
    means <- average(weights)
    changes_under <- function(name, held = NULL) {
      side <- subjects[[name]]
      shifts <- matrix(means[, owner == name], nrow(means) * nrow(side$grid))
      is_set <- seq_len(ncol(shifts)) <= length(side$positions)
      inputs <- matrix(0, nrow(shifts), size)
      for (equation in equations) {
        inputs[, equation$node] <- shifts[, !is_set, drop = FALSE] %*% equation$slopes[side$columns]
      }
      inputs[, side$positions] <- shifts[, is_set]
      for (node in held) inputs[, node] <- reference[, node]
      is_kept <- !edges$to %in% c(side$positions, held)
      core_propagate(inputs, edges$from[is_kept], edges$to[is_kept], edges$estimate[is_kept], order)
    }
    reference <- changes_under("versus")
    changes <- rbind(reference, changes_under("set"),
                     if (length(query$through) > 0) changes_under("set", query$through))
    list(changes = changes[, query$targets, drop = FALSE],
         origin = means[, owner == "origin", drop = FALSE])
  }
}

# Gives a function of the rows' weights. A subgroup without weight has the mean NaN.
subgroup_averager <- function(values, subgroup) {
  if (max(subgroup) == 1) {
    return(function(weights) crossprod(weights, values) / sum(weights))
  }
  members <- edges_into(subgroup, max(subgroup))
  parts <- lapply(members, function(rows) values[rows, , drop = FALSE])
  function(weights) {
    means <- matrix(0, length(parts), ncol(values))
    for (k in seq_along(parts)) {
      own <- weights[members[[k]]]
      means[k, ] <- crossprod(own, parts[[k]]) / sum(own)
    }
    means
  }
}

# For any kinds of equation.
pushed_means <- function(model, query, subjects, plan, equations, weights, data, draws) {
  is_exact <- has_traits(model$nodes, "additive_noise") | has_traits(model$nodes, "noise_on_scale")
  room <- most_pushed_cells / (ncol(subjects$design) + NCOL(subjects$covariates))
  subgroups <- nrow(subjects$subgroups)
  # Subgroups share the draws, but none makes do with under a tenth.
  draws <- if (all(is_exact[plan$pushed])) 0 else min(draws / min(subgroups, 10), room / subgroups)
  copies <- copied_subjects(subjects, weights, draws)
  observed <- function(rows) {
    list(design = take_cells(subjects$design, rows),
         covariates = take_cells(subjects$covariates, rows))
  }
  own <- observed(copies$rows)
  push <- noise_pusher(equations[plan$evaluated %in% plan$pushed], own, model$nodes, data)
  read <- output_reader(model, query, subjects$predicted, equations, plan$evaluated, data)
  aliased <- Find(function(equation) has_new_aliases(equation, model), equations)
  average <- function(worlds) {
    values <- read(worlds)
    if (!is.null(aliased)) values[breaks_aliasing(worlds$covariates, aliased$aliasing), ] <- NA
    stacked_means(values, copies, subgroups)
  }
  reference <- push(with_setting(own, subjects$versus, 1, copies$rows), query$versus$positions)
  settings <- seq_len(nrow(query$set$grid))
  size <- max(1, min(batch_rows, room) %/% length(copies$rows))
  batches <- edges_into((settings - 1) %/% size + 1, ceiling(length(settings) / size))
  under_settings <- function(held) {
    lapply(batches, function(batch) {
      allow_interrupt()
      worlds <- with_setting(observed(rep(copies$rows, length(batch))), subjects$set, batch,
                             copies$rows)
      for (node in held) worlds$design[, node] <- reference$design[, node]
      average(push(worlds, c(query$set$positions, held)))
    })
  }
  do.call(rbind, c(list(average(reference)), under_settings(integer()),
                   if (length(query$through) > 0) under_settings(query$through)))
}

# Small worlds are stacked, up to so many rows, since each call of an equation has a fixed cost.
batch_rows <- 10000
most_pushed_cells <- 1e7

# The `rows` of the subjects that have weight, their `subgroup`, and their `shares` of it. They are
# repeated until each subgroup has so many `draws`.
copied_subjects <- function(subjects, weights, draws) {
  rows <- which(weights > 0)
  subgroup <- subjects$subgroup[rows]
  sizes <- tabulate(subgroup, nrow(subjects$subgroups))
  totals <- replace(sizes, sizes > 0, rowsum(weights[rows], subgroup))
  copies <- pmax(1, ceiling(draws / sizes[subgroup]))
  list(rows = rep(rows, copies), subgroup = rep(subgroup, copies),
       shares = rep(weights[rows] / totals[subgroup] / copies, copies))
}

# From a row for each of the `copies` in each world, to one for each subgroup in each.
stacked_means <- function(values, copies, subgroups) {
  sums <- rowsum(matrix(values * copies$shares, length(copies$rows)), copies$subgroup)
  means <- matrix(NA_real_, subgroups, ncol(sums))
  means[as.integer(rownames(sums)), ] <- sums
  matrix(means, ncol = ncol(values))
}

# Gives a function that completes stacked worlds, in which the nodes `fixed` keep their values.
noise_pusher <- function(equations, observed, nodes, data) {
  kinds <- lapply(equations, kind_of)
  noise <- Map(function(equation, kind) {
    signal <- signal_of(equation, observed$design, observed$covariates)
    kind$own_noise(equation, kind$noise_in(equation, signal, response_of(equation, observed)))
  }, equations, kinds)
  fitted_rows <- function(equation) {
    fitted <- observed_of(nodes, data)
    list(signal = signal_of(equation, fitted$design, fitted$covariates),
         response = response_of(equation, fitted))
  }
  function(world, fixed) {
    design <- world$design
    for (k in seq_along(equations)) {
      equation <- equations[[k]]
      if (equation$node %in% fixed) next
      signal <- signal_of(equation, design, world$covariates)
      own <- rep_len(noise[[k]], nrow(design))
      design[, equation$node] <- kinds[[k]]$respond(equation, signal, own, fitted_rows(equation))
    }
    replace(world, "design", list(design))
  }
}

# Gives a function of a world, with a row for each subject and a column for each output.
output_reader <- function(model, query, predicted, equations, evaluated, data) {
  if (!is.null(query$causes)) {
    risks_in <- risk_function(equations[match(query$causes, evaluated)],
                              model$nodes[query$causes, ], data %||% data_of(model))
  }
  function(world) {
    risks <- if (!is.null(query$causes)) risks_in(world$design, world$covariates, query$times)
    columns <- Map(function(node, measure) {
      if (measure == "risk") {
        return(matrix(risks[, , match(node, query$causes)], nrow(world$design)))
      }
      if (measure == "mean" && !node %in% predicted) {
        return(world$design[, node])
      }
      equation <- equations[[match(node, evaluated)]]
      expected_values(equation, signal_of(equation, world$design, world$covariates), measure)
    }, query$targets, query$measures)
    do.call(cbind, columns)
  }
}

expected_values <- function(equation, signal, measure) {
  if (measure == "mean") {
    return(kind_of(equation)$predict(equation, signal))
  }
  shares <- kind_of(equation)$probabilities(equation, signal)
  if (ncol(shares) == 2) shares[, 2] else shares
}
