#' What each perturbation did, beside what the graph predicts
#'
#' For each condition of an experiment, and each variable that it did not target, gives the change
#' from the controls, and the change that the graph predicts from how far the targets moved. This is
#' the best test of a graph that there is, above all on perturbations that the fit has not seen.
#'
#' # The observed change
#' It is a difference of means, with the covariates held fixed, and owes nothing to the graph. The
#' controls are the rows without a label. If there are none, they are the largest condition that
#' targets no variable, such as "non-targeting". Failing that, each condition is compared with all
#' the others. The standard error takes rows as independent. A condition with under five rows gets
#' the spread of the controls.
#'
#' # The prediction
#' The targets get the values that they had in the condition, and the change goes down the edges.
#' The shifts off target that the fit allowed for are left out, so they show as misses. Where `seen`
#' is `TRUE`, the graph was fitted to these very rows, and agreement flatters it. For an honest
#' test, fit without some targets' rows, and pass those and the controls as `newdata`.
#'
#' @param fit A fit from [paralingam()] or one of its variants, without times or groups. It needs
#'   `targets`, unless there is `newdata`.
#' @param ... Must be empty.
#' @param to Names of variables. By default, all but an outcome and unordered factors.
#' @param newdata A table with all the variables and covariates, and with its own controls. By
#'   default, the rows that were fitted.
#' @param targets For `newdata`, as in [sparse_lingam()]. By default, the column that the fit used.
#' @return A data frame of `target`, `to`, `observed`, `std.error`, `predicted` and `seen`, in the
#'   table's units. A factor counts by the number of its level. A condition with several targets is
#'   named with ";" between them.
#' @examples
#' set.seed(1)
#' target <- rep(c("", "a", "b"), each = 100)
#' a <- ifelse(target == "a", -3, rnorm(300))
#' b <- ifelse(target == "b", -3, a + rnorm(300))
#' X <- data.frame(a, b, c = rnorm(300) - b, target)
#'
#' fit <- sparse_lingam(X[target != "b", ], targets = "target")
#' effects <- perturbation_effects(fit, newdata = X)
#' effects
#' plot(effects)
#' @export
perturbation_effects <- function(fit, ..., to = NULL, newdata = NULL, targets = NULL) {
  check_no_dots()
  model <- model_of(fit)
  check_can_be_perturbed(model)
  has_mean <- setdiff(measured_nodes(model), which(has_traits(model$nodes, "signal_by_level")))
  check_not_dropped(to, model, "to")
  ends <- has_mean[locate(to, model$nodes$name[has_mean], "to")]
  data <- perturbed_dataset(model, newdata, targets)
  design <- compared_conditions(data)
  check_memory(100 * length(design$rows) * ncol(data$values), "Pass fewer conditions as `newdata`.")
  changes <- observed_changes(data, design)
  local_fixed_stream()
  predict <- if (is_linear_model(model$nodes)) changes_by_algebra else changes_by_pushing
  predicted <- predict(model, data, design, changes$observed)
  cells <- cbind(rep(seq_along(design$rows), each = length(ends)), ends)
  is_own <- is_among_arcs(list(from = cells[, 1], to = cells[, 2]), design$set)
  cells <- cells[!is_own, , drop = FALSE]
  table <- plain_frame(list(
    target = design$names[cells[, 1]], to = model$nodes$name[cells[, 2]],
    observed = changes$observed[cells], std.error = changes$std.error[cells],
    predicted = predicted[cells], seen = is_seen(model, data, design, is.null(newdata))[cells[, 1]]
  ))
  table <- with_note(table, "Changes from ", design$reference, ".")
  structure(table, class = c("paralingam_perturbations", class(table)))
}

check_can_be_perturbed <- function(model) {
  edges_of(model)
  if (has_times(model$nodes)) {
    fail("time_series", "A perturbation acts on later times too, which this does not follow.",
         "Use `total_effects()`, with a `lag`.")
  }
  if (has_pairs(model)) {
    fail("confounded", paste0("The fit does not say whether an edge joins ", pair_text(model), "."),
         "Fit the experiments themselves, with `targets` in `sparse_lingam()`.",
         columns = paired_columns(model))
  }
}

perturbed_dataset <- function(model, newdata, targets) {
  if (is.null(newdata) && !is.null(targets)) fail("argument", "`targets` is for `newdata`.")
  data <- if (is.null(newdata)) {
    if (took_targets(model)) data_of(model)
  } else {
    newdata <- with_one_assay(newdata, model$specification$assay)
    data <- new_dataset_for(model, newdata, measured_nodes(model), NULL, NULL)
    data$variables <- data$variables[measured_nodes(model)]
    data$values <- data$values[, measured_nodes(model), drop = FALSE]
    data <- with_new_targets(data, model, newdata, targets)
    take_rows(data, complete_subjects(list(design = data$values, covariates = data$covariates),
                                      measured_nodes(model), model))
  }
  if (!has_targets(data)) {
    fail("no_targets", "This needs rows in which variables were perturbed.",
         "Fit with `targets`, or pass such rows as `newdata`, with their `targets`.")
  }
  data
}

# The `rows` and `names` of the conditions, the arcs from each to what it `set`, the `controls`,
# which are NULL if there are none, and the `reference` in words.
compared_conditions <- function(data) {
  rows <- unname(edges_into(data$condition, length(data$conditions)))
  nodes <- lapply(data$conditions, function(labels) which(data$variables %in% labels))
  names <- condition_texts(data$conditions)
  idle <- which(lengths(nodes) == 0 & lengths(rows) >= 2)
  control <- idle[order(nzchar(names[idle]), -lengths(rows[idle]))][1]
  others <- setdiff(which(lengths(rows) > 0 & nzchar(names)), control)
  if (length(others) < 1 + is.na(control)) {
    fail("no_targets", "There are no two conditions to compare.",
         "The table needs perturbed rows, and controls, whose `targets` are \"\" or NA.")
  }
  list(rows = rows[others], names = names[others], controls = if (!is.na(control)) rows[[control]],
       set = list(from = rep(seq_along(others), lengths(nodes[others])),
                  to = as.integer(unlist(nodes[others]))),
       reference = if (is.na(control)) "the other conditions, since there are no controls" else
         if (nzchar(names[control])) quoted(names[control]) else "the controls")
}

# Matrices of conditions by variables: the change `observed`, and its `std.error`.
observed_changes <- function(data, design) {
  members <- unlist(design$rows)
  sizes <- lengths(design$rows)
  owner <- rep(seq_along(sizes), sizes)
  held <- covariate_holder(data, design)
  perturbed <- perturbed_rows(data)
  columns <- interruptible_list(ncol(data$values), function(node) {
    x <- scaled_predictors(data$values[, node, drop = FALSE])
    y <- held$left_of(drop(x$values))
    means <- drop(rowsum(y[members], owner)) / sizes
    spreads <- drop(rowsum((y[members] - means[owner])^2, owner)) / (sizes - 1)
    reference <- y[design$controls %||% without_rows(seq_along(y), perturbed[[node]])]
    # Without controls, a condition is no part of its own reference.
    is_within <- is.null(design$controls) &
      !seq_along(sizes) %in% design$set$from[design$set$to == node]
    count <- length(reference) - is_within * sizes
    spreads[sizes < least_shifting_rows] <- stats::var(reference)
    variances <- spreads / sizes + stats::var(reference) * (1 / count + held$leverages)
    x$scale * cbind(means - (sum(reference) - is_within * sizes * means) / count, sqrt(variances))
  })
  list(observed = do.call(cbind, lapply(columns, function(both) both[, 1])),
       std.error = do.call(cbind, lapply(columns, function(both) both[, 2])))
}

# `left_of(x)` takes the covariates out of a column, by their slopes within the conditions. The
# `leverages` are what those slopes add to the variance of each change.
covariate_holder <- function(data, design) {
  if (is.null(data$covariates)) {
    return(list(left_of = identity, leverages = 0))
  }
  given <- scaled_predictors(data$covariates)$values
  stratum <- match(data$condition, unique(data$condition))
  if (nrow(given) - max(stratum) < 2 * ncol(given) + 2) stratum[] <- 1L
  within <- given - (rowsum(given, stratum) / tabulate(stratum))[stratum, , drop = FALSE]
  # A covariate that is the same throughout each condition cannot be told from it.
  factors <- qr(within * rep(colMeans(within^2) > 1e-12, each = nrow(within)))
  kept <- factors$pivot[seq_len(factors$rank)]
  if (length(kept) == 0) {
    return(list(left_of = identity, leverages = 0))
  }
  given <- given[, kept, drop = FALSE]
  inverse <- chol2inv(factors$qr, length(kept))
  slopes_by <- within[, kept, drop = FALSE] %*% inverse
  mean_of_rows <- function(rows) colMeans(given[rows, , drop = FALSE])
  gaps <- do.call(cbind, lapply(design$rows, mean_of_rows)) -
    mean_of_rows(design$controls %||% seq_len(nrow(given)))
  list(left_of = function(x) x - drop(given %*% crossprod(slopes_by, x)),
       leverages = colSums(gaps * (inverse %*% gaps)))
}

changes_by_algebra <- function(model, data, design, observed) {
  edges <- as.list(edges_of(model))
  order <- order_of(model)
  sets <- split(design$set$to, factor(design$set$from, seq_along(design$rows)))
  do.call(rbind, interruptible_list(length(sets), function(k) {
    inputs <- replace(numeric(nrow(model$nodes)), sets[[k]], observed[k, sets[[k]]])
    propagate(t(inputs), lapply(edges, `[`, !edges$to %in% sets[[k]]), order)
  }))
}

# Controls keep their own noise, and get the targets' values of the condition's rows.
changes_by_pushing <- function(model, data, design, observed) {
  edges <- edges_of(model)
  order <- intersect(order_of(model), measured_nodes(model))
  equations <- lapply(equations_of(model, order), ready_to_push)
  whole <- observed_of(model$nodes, data)
  do.call(rbind, interruptible_list(length(design$rows), function(k) {
    set <- design$set$to[design$set$from == k]
    rows <- design$rows[[k]]
    controls <- design$controls %||% seq_len(nrow(data$values))[-rows]
    size <- min(1000, max(200, length(rows), length(controls)))
    taken <- function(rows) rep_len(rows[spread_over(length(rows), size)], size)
    own <- list(design = take_cells(whole$design, taken(controls)),
                covariates = take_cells(whole$covariates, taken(controls)))
    is_moved <- order %in% setdiff(followed(set, edges$from, edges$to), set)
    push <- noise_pusher(equations[is_moved], own, model$nodes, model$data)
    world <- own
    world$design[, set] <- data$values[taken(rows), set]
    colMeans(push(world, set)$design - push(own, set)$design)
  }))
}

# For each condition, whether the fit had its rows. New rows are known by their values.
is_seen <- function(model, data, design, is_own) {
  if (is_own || is.null(model$data)) {
    return(rep(is_own, length(design$rows)))
  }
  marks <- function(values) {
    Reduce(function(sum, k) sum + values[, k] * sqrt(k + 1) / model$nodes$scale[k],
           spread_over(ncol(values), 50), 0)
  }
  is_known <- marks(data$values) %in% marks(model$data$values)
  vapply(design$rows, function(rows) mean(is_known[rows]) > 0.5, logical(1))
}

#' @export
print.paralingam_perturbations <- function(x, ...) {
  needed <- c("target", "to", "observed", "std.error", "predicted", "seen")
  if (!all(needed %in% names(x)) || nrow(x) == 0) {
    return(NextMethod())
  }
  warn_of_dots()
  say("Effects of ", counted(length(unique(x$target)), "condition"), " on ",
      counted(length(unique(x$to)), "variable"), ". ", attr(x, "note"))
  if (nrow(x) > 20) say("The clearest (`as.data.frame()` gives all):")
  shown <- if (nrow(x) > 20) utils::head(order(-abs(x$observed / x$std.error)), 10) else TRUE
  print_rows(list2DF(c(x))[shown, ], 18)
  for (line in agreement_texts(x)) say(line)
  invisible(x)
}

# A change counts as clear at a false discovery rate of 5%.
is_clear_change <- function(changes, errors) {
  (stats::p.adjust(2 * stats::pnorm(-abs(changes / errors)), "BH") < 0.05) %in% TRUE
}

agreement_texts <- function(effects) {
  is_clear <- is_clear_change(effects$observed, effects$std.error)
  ratios <- effects$predicted / effects$observed
  is_met <- is_clear & (ratios > 0.5 & ratios < 2) %in% TRUE
  vapply(sort(unique(effects$seen)), function(seen) {
    is_here <- effects$seen == seen
    paste0("The graph predicts ", count_text(sum(is_met & is_here)), " of ",
           counted(sum(is_clear & is_here), "clear change"), " to within a factor of 2",
           if (seen) " in rows that it was fitted to, which flatters it." else
             " in rows that it had not seen.")
  }, character(1))
}
