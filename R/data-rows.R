# The rows that each equation is fitted to, and what they are worth. Roles decide that: a fit has a
# table for each imputation, a table has a *row set* for each group of equations that share their
# rows, and a *sample* is the data of one row set.

# The `design`, with a column for each node and a row for each of `windows`, and the `covariates`,
# `outcome` and `subject` that go with it. If nodes have shifts, their indicators follow the
# covariates, and each node has its columns among them as `shifted`.
observed_of <- function(nodes, data, windows = windows_of(nodes, data)) {
  observed <- timing(nodes)$observed(data, windows)
  # An outcome may have several vertices.
  spare <- if (!is.null(data$outcome)) length(nodes$name) - ncol(observed$design) else 0
  if (spare > 0) {
    observed$design <- observed$design[, pmin(seq_along(nodes$name), ncol(observed$design)),
                                       drop = FALSE]
  }
  labels <- shifting_labels(nodes)
  if (length(labels) > 0) {
    observed$covariates <- cbind(observed$covariates, label_indicators(data, labels))
    observed$shifted <- shifted_columns(nodes, covariate_count(data))
  }
  observed
}

shifted_columns <- function(nodes, covariates) {
  columns <- covariates + match(names(unlist(unname(nodes$shifts))), shifting_labels(nodes))
  owners <- rep(seq_along(nodes$shifts), lengths(nodes$shifts))
  unname(lapply(edges_into(owners, length(nodes$shifts)), function(own) columns[own]))
}

windows_of <- function(nodes, data) timing(nodes)$windows(data, nodes)

observed_table <- function(data, windows = NULL) {
  design <- data$values
  if (!is.null(data$outcome)) design <- cbind(design, data$outcome[, ncol(data$outcome)])
  list(design = design, covariates = data$covariates, outcome = data$outcome,
       is_imputed = !is.null(data$imputed_shares))
}

# The covariates are those of the rows `present`.
observed_windows <- function(data, windows, present) {
  list(design = unname(lagged_design(data$values, windows)), subject = data$subject[windows[, 1]],
       covariates = if (!is.null(data$covariates)) lagged_design(data$covariates, present))
}

# A row set has the `nodes` whose equations are fitted to these `rows` of `observed`, the nodes of
# their `past`, and their `covariates`, which are its columns `given`. A set that is one of many in
# its period has `shifted`: the further columns of its node, if any.
row_sets <- function(nodes, data, observed) {
  sets <- list(list(nodes = variable_nodes(nodes), past = which(nodes$role == "past"),
                    rows = seq_len(nrow(observed$design)), given = seq_len(covariate_count(data)),
                    covariates = if (is.null(observed$shifted)) observed$covariates else
                      data$covariates))
  for (role in roles_in(data)) if (!is.null(role$rows)) sets <- role$rows(sets, data, observed)
  sets
}

# For what compares equations: one set for each period, with the rows that all of them hold in.
shared_sets <- function(nodes, data, observed) {
  sets <- row_sets(nodes, data, observed)
  if (length(sets) == 1) {
    return(sets)
  }
  periods <- period_numbers(nodes)[vapply(sets, function(set) set$nodes[1], numeric(1))]
  lapply(unname(split(sets, periods)), function(own) {
    across <- function(field) lapply(own, `[[`, field)
    rows <- which(tabulate(unlist(across("rows"))) == length(own))
    if (length(rows) < least_rows && has_targets(data)) {
      fail("too_few_rows", paste0("This needs at least ", least_rows, " rows in which no variable ",
                                  "was perturbed, and there are ", length(rows), "."))
    }
    replace(own[[1]], c("nodes", "rows", "shifted"),
            list(sort(unlist(across("nodes"))), rows, NULL))
  })
}

# The row set or sample of `node`.
set_with <- function(node, sets) {
  members <- lapply(sets, `[[`, "nodes")
  opened(sets[[rep(seq_along(sets), lengths(members))[match(node, unlist(members))]]])
}

# Each variable may have a sample of its own. Such a sample is made only when it is opened.
opened <- function(sample) if (is.null(sample$open)) sample else sample$open()

# A row set with its rows of `observed`, and the degrees of freedom `lost` so far.
sample_of <- function(set, observed) {
  cells <- list(design = observed$design, covariates = set$covariates, outcome = observed$outcome,
                subject = observed$subject)
  if (length(set$rows) < nrow(observed$design)) cells <- lapply(cells, take_cells, set$rows)
  c(cells, set[c("nodes", "past", "rows", "given")],
    list(lost = 0L, is_imputed = observed$is_imputed))
}

# Of one completed table. They hold no subject effects, and an aliased covariate only in
# `all_covariates`.
samples_of <- function(nodes, data, sets_of = row_sets) {
  observed <- observed_of(nodes, data)
  delayedAssign("aliasing", if (!is.null(data$covariates)) aliasing_of(data$covariates))
  lapply(sets_of(nodes, data, observed), function(set) {
    if (!is.null(set$shifted)) {
      return(list(nodes = set$nodes, open = function() narrow_sample(set, observed, aliasing)))
    }
    sample <- sample_of(set, observed)
    with_aliasing(if (isTRUE(data$has_subject_effects)) within_subjects(sample) else sample)
  })
}

# It copies no column that is not read. It has the whole table's `aliasing`, and its covariates end
# with the indicators `shifted`.
narrow_sample <- function(set, observed, aliasing) {
  used <- c(set$given[!as.logical(aliasing$is_aliased)], set$shifted)
  c(set[c("nodes", "past", "rows", "given", "shifted")],
    list(design = row_view(observed$design, set$rows), aliasing = aliasing, lost = length(used),
         covariates = if (length(used) > 0) observed$covariates[set$rows, used, drop = FALSE],
         is_imputed = FALSE))
}

# Some rows of a matrix, which are copied as their columns are taken.
row_view <- function(values, rows) structure(list(values, rows), class = "paralingam_row_view")

#' @export
`[.paralingam_row_view` <- function(x, i, j, drop = TRUE) {
  rows <- .subset2(x, 2)
  .subset2(x, 1)[if (missing(i)) rows else rows[i], j, drop = drop]
}

#' @export
dim.paralingam_row_view <- function(x) c(length(.subset2(x, 2)), ncol(.subset2(x, 1)))

with_aliasing <- function(sample) {
  if (!is.null(sample$covariates)) {
    sample$aliasing <- aliasing_of(sample$covariates)
    is_aliased <- sample$aliasing$is_aliased
    if (any(is_aliased)) {
      sample$all_covariates <- sample$covariates
      sample$covariates <- sample$covariates[, !is_aliased, drop = FALSE]
    }
    sample$lost <- sample$lost + ncol(sample$covariates)
  }
  sample
}

# Some columns of a sample's design, with the covariates regressed out.
adjusted_columns <- function(sample, columns) {
  design <- sample$design[, columns, drop = FALSE]
  if (is.null(sample$covariates)) design else adjust(design, sample$covariates)$residuals
}

# The shared samples of every completed table, for what looks at residuals. Covariates and subject
# effects are gone from the `design`. With codings it is on their scales, and also as `recorded`.
adjusted_samples <- function(model, data = data_of(model)) {
  samples <- lapply(tables_of(data), samples_of, nodes = model$nodes, sets_of = shared_sets)
  lapply(unlist(samples, recursive = FALSE), function(sample) {
    if (is_coded(model$nodes)) {
      sample$recorded <- sample$design
      sample$design <- on_scales(model$nodes, sample$design)
    }
    if (!is.null(sample$covariates)) {
      whole <- which(!is.na(colSums(sample$design)))
      sample$design[, whole] <- adjusted_columns(sample, whole)
    }
    if (isTRUE(data$has_subject_effects)) sample <- differenced_sample(sample)
    sample[names(sample) %in% c("nodes", "design", "recorded", "covariates", "lost")]
  })
}

# The same, for what compares the residuals of equations. With targets those share few rows or
# none, so the one sample has their `noise` ready.
residual_samples <- function(nodes, edges, data) {
  if (has_targets(data)) list(noise_sample(nodes, edges, data)) else
    adjusted_samples(list(nodes = nodes), data)
}

edges_within <- function(edges, sample) lapply(edges, `[`, edges$to %in% sample$nodes)

# Where equations have rows of their own, each node notes how many.
with_row_counts <- function(model, data) {
  if (all(lengths(lapply(roles_in(data), `[[`, "rows")) == 0)) {
    return(model)
  }
  data <- completed_table(1, data)
  counts <- rep(model$n, nrow(model$nodes))
  for (set in row_sets(model$nodes, data, observed_of(model$nodes, data))) {
    counts[set$nodes] <- length(set$rows)
  }
  model$nodes$rows <- counts
  model
}

# The number of rows behind each node's equation.
node_rows <- function(model) model$nodes$rows %||% rep(model$n, nrow(model$nodes))

# The degrees of freedom that covariates and subject effects take from each node's equation.
lost_freedom <- function(model) {
  ranks <- vapply(model$covariates$aliasing, function(own) sum(!own$is_aliased), integer(1))
  by_covariates <- if (length(ranks) > 0) ranks[period_numbers(model$nodes)] else 0L
  (model$subjects %||% 1L) - 1L + rep_len(by_covariates, nrow(model$nodes))
}

# The independent rows that a search prices its edges at. A stack of imputations is worth one table.
effective_rows <- function(data) {
  rows <- table_size(data) - (data$adjustment$lost %||% 0L)
  if (is.null(data$worth)) rows else min(rows, max(least_rows, round(data$worth * rows)))
}

# What a resample draws: NULL for single rows, or else the rows of each cluster.
independent_units <- function(data) {
  if (!is.null(data$clusters)) edges_into(data$cluster, data$clusters$count)
}
