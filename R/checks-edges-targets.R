# Checks of edges where each equation has rows of its own, and what experiments say of directions.

# As `edge_tests()`. An equation is tested in its own rows, and a direction in those of both ends.
own_edge_tests <- function(data, model, edges, is_given) {
  tests <- blank_edge_tests(nrow(edges))
  design <- experiment_design(data, model)
  for (node in setdiff(edges$to, which(model$nodes$determined))) {
    here <- which(edges$to == node)
    parents <- edges$from[here]
    own <- family_view(design, edges, node, node)
    if (is.null(own)) next
    tests[here, -(1:3)] <- all_problem_tests(own, match(node, own$members))
    is_same <- length(unlist(c(design$perturbed[parents], model$nodes$shifts[parents]))) == 0
    both <- if (is_same) own else family_view(design, edges, node, c(node, parents))
    if (!is.null(both)) tests[here, 1:3] <- all_direction_tests(both, match(node, both$members))
  }
  whole <- list(model = model, edges = as.list(edges),
                into = edges_into(edges$to, nrow(model$nodes)))
  c(as.list(as.data.frame(tests)),
    list(is_compelled = compelled_edges(whole, is_given, own_collider_evidence(design, whole))))
}

experiment_design <- function(data, model) {
  list(data = data, model = model, observed = observed_of(model$nodes, data),
       perturbed = perturbed_rows(data)[seq_len(nrow(model$nodes))])
}

# The `rows` in which the equations of all the `nodes` hold, and their `covariates` and shifts.
held_rows <- function(design, nodes) {
  rows <- without_rows(seq_len(nrow(design$data$values)), unlist(design$perturbed[nodes]))
  given <- c(seq_len(covariate_count(design$data)), unique(unlist(design$observed$shifted[nodes])))
  list(rows = rows,
       covariates = if (length(given) > 0) design$observed$covariates[rows, given, drop = FALSE])
}

# One of `edge_views()` of a model that has only the `members`: `node`, its parents and theirs. It
# has the rows in which the equations `held` hold, or is NULL if those are too few.
family_view <- function(design, edges, node, held) {
  edges <- edges[edges$to %in% c(node, edges$from[edges$to == node]), ]
  members <- sort(unique(c(edges$from, edges$to)))
  own <- held_rows(design, held)
  if (length(own$rows) < least_rows + length(members) + covariate_count(own)) {
    return(NULL)
  }
  model <- design$model[c("nodes", "settings")]
  model$nodes <- take_cells(model$nodes, members)
  model$nodes$column <- seq_along(members)
  model$nodes$shifts <- NULL
  edges[c("from", "to")] <- lapply(edges[c("from", "to")], match, members)
  model$nodes <- with_terms(model$nodes, edges)
  model$edges <- edges
  measured <- setdiff(members, design$model$outcome)
  data <- new_dataset(design$data$values[own$rows, measured, drop = FALSE],
                      design$data$variables[measured])
  data$covariates <- own$covariates
  if (node %in% design$model$outcome) {
    model$outcome <- length(members)
    data$outcome <- take_cells(design$data$outcome, own$rows)
  }
  c(edge_views(model, data, edges)[[1]], list(members = members, rows = own$rows))
}

# As `collider_evidence()`, in the rows in which the three equations hold.
own_collider_evidence <- function(design, whole) {
  nodes <- design$model$nodes
  values <- if (is_coded(nodes)) on_scales(nodes, design$observed$design) else
    design$observed$design
  function(first, second, middle) {
    later <- if (nodes$place[first] > nodes$place[second]) first else second
    columns <- c(first, second, middle, all_but(parents_in(whole, later), middle))
    own <- held_rows(design, columns[1:3])
    rows <- length(own$rows) - covariate_count(own)
    if (rows < least_rows + length(columns)) {
      return(0)
    }
    left <- adjusted_columns(list(design = values[own$rows, columns], covariates = own$covariates),
                             seq_along(columns))
    rows * core_collider_contrast(scaled_predictors(left)$values, seq_along(columns), FALSE)
  }
}

# For each edge, whether an experiment `orients` it, and whether one `refutes` it.
experiment_verdicts <- function(model, edges, alpha) {
  data <- adjusted_dataset(data_of(model), model$settings)
  perturbed <- perturbed_rows(data)
  usual <- baseline_rows(data)
  recorded <- data_of(model)$values
  orients <- logical(nrow(edges))
  is_tried <- !edges$to %in% model$outcome & !has_traits(model$nodes, "signal_by_level")[edges$to] &
    lengths(perturbed)[edges$from] + lengths(perturbed)[edges$to] > 0
  for (equation in equations_of(model, unique(edges$to[is_tried]))) {
    for (edge in which(is_tried & edges$to == equation$node)) {
      ends <- c(edges$from[edge], equation$node)
      # What each end's experiments did to the cause, to the effect, and to the edge's term.
      term <- term_values(equation, match(ends[1], equation$parents), recorded[, ends[1]], 0)
      moves <- lapply(list(ends, rev(ends)), function(pair) {
        rows <- all_but(perturbed[[pair[1]]], perturbed[[pair[2]]])
        reference <- all_but(usual, unlist(perturbed[ends]))
        apply(cbind(data$values[, ends], term), 2, standard_difference, rows, reference)
      })
      # With a row or two, the edge may have been chosen for that very movement.
      tries <- if (length(perturbed[[ends[1]]]) < least_shifting_rows) ncol(recorded) else 1
      both <- scaled_predictors(data$values[usual, ends])$values
      link <- min(abs(edges$standardized[edge]), abs(mean(both[, 1] * both[, 2])))
      orients[edge] <- follows_cause(moves[[1]], alpha / tries) ||
        spares_cause(moves[[2]], link, alpha)
    }
  }
  refutes <- refuted_edges(model, data, edges)
  list(orients = orients, refutes = refutes & sum(refutes) > refuted_by_chance(model, data, edges))
}

follows_cause <- function(moves, alpha) {
  moves[2] * sign(moves[3]) > stats::qnorm(1 - alpha / 2) && abs(moves[3]) > 2
}

# Turned round, the edge would have moved the cause by `link` times the effect's movement.
spares_cause <- function(moves, link, alpha) {
  isTRUE(abs(moves[1]) < 2 && link * abs(moves[2]) - abs(moves[1]) > stats::qnorm(1 - alpha / 2))
}
