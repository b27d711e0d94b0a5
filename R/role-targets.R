# Experiments. A row's *labels* name what was done to it. One that names a variable is a *target*,
# and that variable's equation leaves the row out. Any label may *shift* other variables: their
# equations then have its indicator beside the covariates. A data set has
#   conditions   the distinct sets of labels. That of the controls is empty
#   condition    each row's number among those
# and a model's nodes have their `shifts`, by label.

role_targets <- function() {
  new_role(
    is_in = has_targets, is_given = function(X, options) !is.null(options[["targets"]]),
    read = read_targets, refuse = refuse_targets,
    by_row = "condition", kept = c("condition", "conditions"),
    rows = unperturbed_sets, finish = with_own_intercepts, store = with_target_summary,
    columns = stored_targets,
    arguments = function(models, changed) {
      list(targets = models[[1]]$data$conditions[models[[1]]$data$condition])
    },
    describe = targets_text, caveats = target_caveats, rank = 4.5
  )
}

has_targets <- function(data) !is.null(data[["condition"]])

took_targets <- function(model) "targets" %in% model$roles

# By label, the numbers of its rows.
label_rows <- function(data, labels = sort(unique(unlist(data$conditions)), method = "radix")) {
  counts <- lengths(data$conditions)[data$condition]
  label <- match(unlist(data$conditions), labels)
  first <- cumsum(c(1L, lengths(data$conditions)))[data$condition]
  rows <- rep.int(seq_along(counts), counts)
  places <- edges_into(label[sequence(counts, first)], length(labels))
  rlang::set_names(lapply(places, function(own) rows[own]), as.character(labels))
}

# By variable, the rows that perturbed it.
perturbed_rows <- function(data) unname(label_rows(data, data$variables))

# Those that target no variable.
unperturbed_rows <- function(data) {
  owners <- rep(seq_along(data$conditions), lengths(data$conditions))
  which(!data$condition %in% owners[unlist(data$conditions) %in% data$variables])
}

without_rows <- function(rows, left_out) if (length(left_out) > 0) rows[-left_out] else rows

# A label with fewer rows shifts nothing: its shift would fit any of its effects.
least_shifting_rows <- 5

# The labels that shift some variable. Their indicators follow the covariates, in this order.
shifting_labels <- function(nodes) unique(names(unlist(unname(nodes$shifts))))

label_indicators <- function(data, labels) {
  indicators <- matrix(0, nrow(data$values), length(labels))
  if (has_targets(data)) {
    rows <- label_rows(data, labels)
    indicators[cbind(unlist(rows, use.names = FALSE), rep(seq_along(rows), lengths(rows)))] <- 1
  }
  indicators
}

# One set for the variables that have every row and no shift, and one for each of the others.
unperturbed_sets <- function(sets, data, observed) {
  whole <- sets[[1]]
  left_out <- perturbed_rows(data)
  is_apart <- lengths(left_out) > 0
  is_apart[which(lengths(observed$shifted) > 0)] <- TRUE
  apart <- lapply(which(is_apart), function(node) {
    replace(whole, c("nodes", "rows", "shifted"),
            list(node, without_rows(whole$rows, left_out[[node]]),
                 as.integer(observed$shifted[[node]])))
  })
  whole$nodes <- setdiff(whole$nodes, which(is_apart))
  c(if (length(whole$nodes) > 0) list(whole), apart)
}

# NA in each variable's column of `cells`, for the rows that perturbed it.
without_perturbed <- function(cells, data, variables = data$variables) {
  if (has_targets(data)) {
    rows <- label_rows(data, variables)
    cells[cbind(unlist(rows, use.names = FALSE), rep(seq_along(rows), lengths(rows)))] <- NA
  }
  cells
}

# What a fit and its replicates share. A resample must not change which labels may shift.
with_experiment_settings <- function(data, settings) {
  if (!has_targets(data)) {
    return(settings)
  }
  sizes <- lengths(label_rows(data))
  check_own_rows(data, sizes)
  c(settings, list(shifting = names(sizes)[sizes >= least_shifting_rows]))
}

check_own_rows <- function(data, sizes) {
  left <- nrow(data$values) - covariate_count(data) - sizes
  starved <- intersect(names(sizes)[left < least_rows], data$variables)
  if (length(starved) > 0) {
    fail("too_few_rows",
         paste0(columns_that(starved), " a target in so many rows that under ", least_rows,
                " are left for ", ngettext(length(starved), "its equation.", "their equations.")),
         "Name a variable that was set in every row as `exogenous` in the prior instead.",
         columns = starved)
  }
}

# An estimator numbers the indicators of `labels` after its `count` variables. This parts its
# `edges` into those between variables, and the `shifts` of the nodes.
parted_edges <- function(edges, count, labels) {
  is_shift <- edges$from > count
  slopes <- edges$estimate[is_shift] %||% numeric(sum(is_shift))
  shifts <- lapply(unname(edges_into(edges$to[is_shift], count)), function(own) {
    rlang::set_names(slopes[own], labels[edges$from[is_shift][own] - count])
  })
  list(edges = lapply(edges, `[`, !is_shift), shifts = if (any(is_shift)) shifts)
}

# The searches give weights from each equation's own rows. Unless those are all the rows, without a
# shift, this fits the rest around them.
with_own_intercepts <- function(model, data, settings, prior) {
  model$diagnostics$log_likelihood <- NULL
  if (is.null(model$edges) || is_coded(model$nodes)) {
    return(model)
  }
  samples <- Filter(function(sample) !is.null(sample$open), samples_of(model$nodes, data))
  nodes <- vapply(samples, `[[`, integer(1), "nodes")
  are_straight <- is_linear(model$nodes)[nodes]
  equations <- Map(function(equation, sample, is_straight) {
    if (is_straight) completed_equations(list(equation), opened(sample))[[1]] else
      completed_by_offset(equation, opened(sample))
  }, weighted_equations(model$nodes, edges_of(model), nodes), samples, are_straight)
  if (length(equations) > 0) model <- with_equations(model, equations)
  model$nodes$sigma[model$nodes$determined] <- 0
  model
}

with_target_summary <- function(model, data) {
  sizes <- lengths(label_rows(data))
  is_target <- names(sizes) %in% data$variables
  model$targets <- list(
    variables = names(sizes)[is_target], others = names(sizes)[!is_target],
    controls = sum(lengths(data$conditions)[data$condition] == 0),
    unperturbed = length(unperturbed_rows(data)), unmoved = unmoved_targets(data)
  )
  perturbed <- perturbed_rows(data)
  model$nodes$own_spread <- spreads_of(model$nodes)
  for (node in which(lengths(perturbed) > 0)) {
    own <- on_scale(model$nodes$coding[[node]], data$values[-perturbed[[node]], node])
    model$nodes$own_spread[node] <- if (all(own == own[1])) 0 else column_units(cbind(own))$scale
  }
  model
}

condition_texts <- function(conditions) vapply(conditions, paste, character(1), collapse = ";")

stored_targets <- function(model) {
  name <- model$specification[["targets"]]
  if (!rlang::is_string(name)) name <- ".targets"
  if (!name %in% model$covariates$sources) {
    rlang::set_names(list(condition_texts(model$data$conditions)[model$data$condition]), name)
  }
}

targets_text <- function(model) {
  targets <- model$targets
  shifts <- sum(lengths(model$nodes$shifts))
  paste0("Experiments on ", counted(length(targets$variables), "variable"), ", with ",
         listed(c(counted(targets$controls, "control row"),
                  if (length(targets$others) > 0) {
                    counted(length(targets$others), "other condition")
                  })),
         ". Each equation leaves out the rows that perturbed it",
         if (shifts > 0) paste0(", and they allow for ", counted(shifts, "shift"), " off target"),
         ".")
}

target_caveats <- function(model) {
  unmoved <- model$targets$unmoved
  if (length(unmoved) > 0) {
    problem <- paste0(ngettext(length(unmoved), "The target ", "The targets "), name_list(unmoved),
                      " did not clearly move when perturbed.")
    list(new_caveat("unmoved_target", problem, columns = unmoved, c(
      problem, "Such an experiment says little about the target's effects.",
      "Check that the labels line up with the rows, and that the perturbation worked."
    )))
  }
}

# One of `adjusted_samples()` for the checks of independence, whose design is each variable's
# noise under `edges`. In the rows that perturbed it, that noise is borrowed from other rows, and
# so depends on nothing there.
noise_sample <- function(nodes, edges, data) {
  nodes <- with_terms(nodes, edges)
  samples <- samples_of(nodes, data)
  into <- edges_into(edges$to, length(nodes$name))
  count <- nrow(data$values)
  noise <- vapply(seq_along(nodes$name), function(node) {
    sample <- set_with(node, samples)
    if (node > length(data$variables)) return(sample$design[, node])
    equation <- new_equation(nodes, node, edges$from[into[[node]]])
    known <- scaled_predictors(known_columns(equation, sample))$values
    own <- residuals_on(cbind(1, known), on_scale(equation$coding, sample$design[, node]))
    lender <- 1 + floor(length(own) * ((node * 0.618034 + seq_len(count) / length(own)) %% 1))
    replace(own[lender], sample$rows, own)
  }, numeric(count))
  list(nodes = variable_nodes(nodes), design = noise, noise = noise, covariates = data$covariates,
       lost = covariate_count(data))
}
