#' What would happen to these subjects if
#'
#' Sets variables or covariates for every subject, follows the change through the fitted equations,
#' and averages (the g-formula). It gives means, probabilities and risks in the table's own units,
#' through every kind of equation. Pass a bootstrap to get intervals, which include doubt about the
#' graph.
#'
#' Each subject keeps its own covariates, and its own noise in every equation. Where a value does
#' not tell its noise exactly, as with a category or a value at a limit, noise that agrees with it
#' is drawn many times, the same for every setting. The same call always gives the same answer, and
#' leaves your random numbers alone. With `targets`, the subjects are the unperturbed rows. If there
#' are under ten, they are all the rows, and a perturbation counts as part of its row's noise.
#'
#' The estimate is the fit's own, averaged over any imputations. The interval has the percentiles of
#' the same calculation in each replicate, on that replicate's rows and graph, so it respects
#' clusters and imputations. A replicate without a path counts as no effect.
#'
#' # What the numbers assume
#' * **No hidden common cause** of what is set and the target, nor with `through` of a mediator and
#'   either. The data cannot prove that. [confounding_sensitivity()] says how strong one would have
#'   to be. If a pair of [confounded_lingam()] may lie on the way, the call is refused.
#' * **The edges point the right way, and the equations have the right form.** Their terms add up,
#'   so an effect differs between subjects only through a curve, a scale, a link, or an interaction
#'   among the covariates. In a linear fit, a shift has the same effect in every subgroup by
#'   construction, and a shift by 1 is the path effect of [total_effects()].
#' * **Setting a value acts as having it does**, and changes no equation but its own. A drug that
#'   lowers a marker may do other things too.
#' * **Such subjects could have had that value.** A warning says when a setting takes over a fifth
#'   of a subgroup beyond what was seen, given their own causes and covariates. The answer then
#'   rests on the equations alone.
#' * **Risks** need proportional hazards, and censoring that is unrelated to the outcome, given its
#'   parents and the covariates. With competing causes they are cumulative incidences, so a setting
#'   can lower one cause's risk by raising another's.
#' * A covariate that is set leaves the other covariates as they are, so none may be its effect.
#'
#' # Direct and indirect effects
#' The direct effect applies `set`, but holds the variables in `through` where they would be under
#' `versus`. The indirect effect is the rest. As differences the two add up to the total, and as
#' ratios they multiply to it. If the setting moves a common cause of a mediator and the target, no
#' experiment could check how they are parted, and a warning says so.
#'
#' @param x A fit, or its [bootstrap_lingam()]. Fits of series and visits are refused: use
#'   [total_effects()] or [simulate()][simulate.paralingam] for those.
#' @param set A named list of variables or covariates. Each has values or levels, as in
#'   `list(dose = c(0, 5, 10))`, or a function of the subjects' own observed values, as in
#'   `list(dose = function(x) x / 2)`, or a list of those, whose names label them. Every combination
#'   is a setting, or of a data frame every row. A function is called once, with all the subjects of
#'   a group.
#' @param to The names of the targets. If it is left out, the fit's outcome.
#' @param ... Must be empty.
#' @param versus What to compare with: a list like `set`, of one setting. `NULL` is the subjects as
#'   they were observed.
#' @param through The names of mediators, which are taken together.
#' @param by Subgroups: names of covariates, of variables that the setting does not act on, or of
#'   columns of `newdata`. Or a formula in those, such as `~ sex + I(age > 60)`.
#' @param times For a survival outcome, the times by which to give the risk.
#' @param scale Whether to compare by the `"difference"` or the `"ratio"`.
#' @param newdata Other subjects than the fitted ones. It needs the covariates, what is set, the
#'   variables on the way to the targets, and their parents, in any replicate too. A target that it
#'   lacks gets its expected value. Incomplete rows are left out. The intervals take these subjects
#'   as given.
#' @param level The coverage of the intervals.
#' @return A data frame for `plot()` and `autoplot()`, with a `group` column if there are groups:
#' * A column for each name in `set`.
#' * `to`, with the `level` if a target has more than two, and the `time` of a risk.
#' * A column for each term of `by`. A name that is taken gets a suffix, as in `dose.1`.
#' * `effect`: `"total"`, `"direct"` or `"indirect"`.
#' * `mean` and `reference`: the mean, probability or risk under the setting, and what it is
#'   compared with. For two levels it is the probability of the second. The direct effect's `mean`
#'   is the indirect effect's `reference`.
#' * `estimate`, `conf.low`, `conf.high`: their difference or ratio. A fit has no intervals.
#' @examples
#' set.seed(1)
#' X <- data.frame(age = runif(500, 40, 70))
#' X$dose <- 0.05 * X$age + runif(500, 0, 4)
#' X$marker <- -0.5 * X$dose + rexp(500)
#' X$relapse <- rbinom(500, 1, plogis(3 + X$marker - 0.6 * X$dose + 0.02 * X$age))
#' fit <- paralingam(X, covariates = ~ age, outcome = "relapse")
#'
#' intervention_effects(fit, list(dose = 4:6), "relapse", versus = list(dose = 4))
#' intervention_effects(bootstrap_lingam(fit, 20), list(dose = function(x) x + 0.5), "relapse",
#'                      through = "marker", by = ~ age > 55)
#' @export
intervention_effects <- function(x, set, to, ..., versus = NULL, through = NULL, by = NULL,
                                 times = NULL, scale = c("difference", "ratio"), newdata = NULL,
                                 level = 0.95) {
  check_no_dots()
  scale <- match_option(scale, "scale", c("difference", "ratio"))
  check_proportion(level, "level")
  boot <- if (inherits(x, "paralingam_bootstrap")) checked_bootstrap(x)
  models <- boot$models %||% models_of(x)
  query <- intervention_query(models[[1]], if (!missing(set)) set, if (!missing(to)) to, versus,
                              through, by, times)
  query[c("scale", "level")] <- list(scale, level)
  tables <- new_subject_tables(models, newdata)
  groups <- if (is.null(names(tables))) seq_along(models) else match(names(tables), names(models))
  local_fixed_stream()
  table <- by_group(models[groups], function(model, k) {
    intervention_table(model, query, tables[[k]]$table, boot, groups[k])
  })
  as_interventions(table, query, models[[1]], boot)
}

# A session without a seed still has its kinds of generator, which `withr::local_seed()` would lose.
local_fixed_stream <- function(frame = parent.frame()) {
  withr::local_preserve_seed(frame)
  kinds <- as.list(RNGkind())
  withr::defer(suppressWarnings(do.call(RNGkind, kinds)), frame)
  set.seed(20261230, "Mersenne-Twister", "Inversion", "Rejection")
}

intervention_table <- function(model, query, newdata, boot, group) {
  check_identified(model, query)
  query$outputs <- outputs_of(model, query)
  subjects <- subjects_of(model, query, newdata, boot, group)
  warn_of_induced_confounders(model, query)
  warn_of_no_support(model, query, subjects)
  cells <- intervention_cells(query, nrow(subjects$subgroups))
  means_under <- world_means(model, query, subjects)
  effects <- compared_means(fitted_means(model, means_under), cells, query$scale)
  warn_of_no_ratio(effects)
  bounds <- if (is.null(boot)) matrix(NA_real_, length(effects$estimate), 2) else
    intervention_bounds(boot, group, query, effects$estimate, means_under, cells)
  labels <- c(take_cells(query$set$labels, cells$setting),
              take_cells(query$outputs[-1], cells$output),
              take_cells(subjects$subgroups, cells$subgroup))
  names(labels) <- c(query$columns$settings, names(query$outputs)[-1], query$columns$by)
  new_frame(c(labels, list(effect = cells$effect), effects,
              list(conf.low = bounds[, 1], conf.high = bounds[, 2])), length(cells$effect))
}

# For each row of the result: what it is about, and where `world_means()` has its `mean` and its
# `reference`.
intervention_cells <- function(query, subgroups) {
  settings <- nrow(query$set$labels)
  effects <- if (length(query$through) > 0) c("total", "direct", "indirect") else "total"
  cells <- as.list(expand.grid(effect = effects, subgroup = seq_len(subgroups),
                               output = seq_len(nrow(query$outputs)), setting = seq_len(settings),
                               stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE))
  at <- function(world) cbind(cells$subgroup + subgroups * world, cells$output)
  held <- settings + cells$setting
  c(cells, list(mean = at(ifelse(cells$effect == "direct", held, cells$setting)),
                reference = at(ifelse(cells$effect == "indirect", held, 0))))
}

compared_means <- function(means, cells, scale) {
  changes <- list(mean = means$changes[cells$mean], reference = means$changes[cells$reference])
  origin <- if (is.null(means$origin)) 0 else means$origin[cbind(cells$subgroup, cells$output)]
  mean <- origin + changes$mean
  reference <- origin + changes$reference
  estimate <- if (scale == "difference") changes$mean - changes$reference else
    replace(mean / reference, which(mean < 0 | reference <= 0), NA)
  list(mean = mean, reference = reference, estimate = estimate)
}

warn_of_no_ratio <- function(effects) {
  count <- sum(is.na(effects$estimate) & !is.na(effects$mean + effects$reference))
  if (count > 0) {
    caution("no_ratio", paste(counted(count, "ratio is", "ratios are"),
                              "NA, because a mean is negative or its reference is not positive."),
            "Use `scale = \"difference\"`.")
  }
}

# Averaged over imputations, some of which may have nobody in a subgroup.
fitted_means <- function(model, means_under) {
  tables <- if (is.null(model$data)) list(NULL) else tables_of(model$data)
  imputation <- model$data$imputation %||% rep(1L, model$n)
  means <- lapply(seq_along(tables), function(k) {
    means_under(edges_of(model), order_of(model), which(imputation == k), tables[[k]],
                function(nodes) equations_of(model, nodes), fit_draws / length(tables))
  })
  lapply(rlang::set_names(names(means[[1]])), function(field) {
    stacked <- array(unlist(lapply(means, `[[`, field)), c(dim(means[[1]][[field]]), length(means)))
    rowMeans(stacked, na.rm = TRUE, dims = 2)
  })
}

# The least number of rows to push where noise is drawn. A replicate's error only widens the
# interval a little, so it needs fewer.
fit_draws <- 50000
replicate_draws <- 2000

intervention_bounds <- function(boot, group, query, fitted, means_under, cells) {
  model <- boot$models[[group]]
  check_memory(16 * length(fitted) * length(boot$seeds), "Use fewer settings, times or subgroups.")
  kept <- boot$seeds[identified_replicates(boot, group, query)]
  draw <- replicate_drawer(boot, group)
  rows_of <- replicate_rows(boot, group)
  estimates <- each_replicate(boot, group, function(edges, order, seed) {
    if (seed %in% kept) {
      # Linear paths need no more of a replicate than its weights, and which rows it drew.
      delayedAssign("data", draw(seed))
      means <- means_under(edges, order, rows_of(seed), data, function(nodes) {
        replicate_equations(model, data, edges, nodes)
      }, replicate_draws)
      compared_means(means, cells, query$scale)$estimate
    }
  })
  estimates <- estimates[lengths(estimates) > 0]
  summary <- core_summarize_effects(estimates, rep(1, length(fitted)),
                                    interval_probs(query$level)[-1])
  lost <- 1 - summary$size / length(estimates)
  warn_of_lost_replicates(lost[!is.na(fitted)], query)
  summary$quantiles[lost > 0.5 | is.na(fitted), ] <- NA
  summary$quantiles
}

warn_of_lost_replicates <- function(shares, query) {
  is_thinned <- shares > (1 - query$level) / 2
  if (any(is_thinned)) {
    caution("lost_replicates",
            paste0("Up to ", percent_up(max(shares)), "% of the replicates give no value for ",
                   counted(sum(is_thinned), "effect"), ", because they lack a subgroup or a level",
                   if (query$scale == "ratio") ", or a positive mean", "."),
            "The intervals are from the others, or NA if those are under half.",
            "Merge rare subgroups and levels.")
  }
}

as_interventions <- function(table, query, model, boot) {
  table <- with_note(table, measures_note(query, model), intervals_note(table, query, boot))
  attr(table, "paralingam_query") <- c(query$columns, query[c("scale", "level", "measures")], list(
    versus = if (ncol(query$versus$labels) == 0) "as observed" else setting_text(query$versus, 1)
  ))
  class(table) <- c("paralingam_interventions", class(table))
  table
}

measures_note <- function(query, model) {
  measures <- vapply(seq_along(query$targets), function(k) {
    name <- encodeString(names(query$measures)[k])
    labels <- if (query$measures[k] == "probability") level_labels(model, query$targets[k])
    if (length(labels) == 2) paste("the probability that", name, "is", quoted(labels[2])) else
      paste("the", query$measures[k], "of", if (length(labels) > 2) "each level of", name)
  }, character(1))
  reference <- if (ncol(query$versus$labels) == 0) "the subjects as observed" else
    setting_text(query$versus, 1)
  paste0(if (query$scale == "ratio") "Ratios of " else "Differences in ",
         listed(gsub("  ", " ", measures, fixed = TRUE), 3), ", against ", reference, ".")
}

intervals_note <- function(table, query, boot) {
  none <- as.double(query$scale == "ratio")
  if (is.null(boot)) {
    return(paste0(" For intervals, pass the result of `bootstrap_lingam()`.",
                  if (any(table$estimate %in% none)) no_path_note))
  }
  paste0(" ", 100 * query$level, "% intervals from ", counted(length(boot$seeds), "replicate"),
         " include doubt about the graph.",
         if (any(table$conf.low %in% none & table$conf.high %in% none)) no_path_note)
}

no_path_note <- paste(" Exactly no effect means that nothing was changed or no path was kept, and",
                      "a weak path may have been missed.")
