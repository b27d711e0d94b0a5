#' How stable is the graph?
#'
#' Refits resamples, with the fit's own settings, prior, covariates and outcome. Groups are
#' resampled each within itself.
#'
#' # What is drawn
#' | fit | by default |
#' | --- | --- |
#' | [paralingam()], [multigroup_lingam()], [ica_lingam()] | Rows, with replacement |
#' | [additive_lingam()], [sparse_lingam()], [confounded_lingam()] | Halves of the rows |
#' | [var_lingam()] | Residuals, from which the series are built again |
#' | [var_lingam()] with `subject_effects` | Subjects, with replacement |
#' | [longitudinal_lingam()] | Halves of the subjects |
#'
#' Halves are drawn without replacement, in complementary pairs. An estimate from half the rows
#' varies about as much as the whole fit's does about the truth, so intervals are read in the same
#' way. Weak edges are found less often in them. [confounded_lingam()] refuses `"rows"`, since
#' repeated rows look like dependence.
#'
#' Rows of one patient, family or centre are not independent, and drawing them one by one makes
#' intervals too narrow. `cluster` draws them together. Under 30 clusters get a warning, and under
#' four are refused. The fit's own edges were still priced as if its rows were independent. If
#' the fit found repeated rows, they are drawn together by default.
#'
#' With `targets`, each condition is resampled within itself, so every replicate has the whole
#' design. A condition's only row is in every replicate, and a warning says when many are.
#'
#' With imputations, each replicate draws from one of the completed tables, so the intervals carry
#' the doubt between them.
#'
#' # Running in parallel
#' The replicates run as futures, so [future::plan()] takes them to other
#' processes, a cluster or a scheduler. The package must be installed there. After
#' `set.seed()`, the result is the same for any plan and any number of threads. For a progress bar,
#' wrap the call in [progressr::with_progress()]. An interrupt stops the workers too.
#'
#' # Degenerate resamples
#' A resample with a constant column, or with more determined variables than the fit has, cannot be
#' compared with it. Such resamples are counted, reported in one warning, and left out.
#' [additive_lingam()] and [sparse_lingam()] keep them, and give a constant column no edges, so a
#' rare variable's edges have low probabilities. One that only lacks a level of a covariate is kept,
#' without that level's effect. A resample holds only about 63% of the distinct rows, so except for
#' those two a table with nearly that many variables is refused.
#'
#' # Other warnings
#' Repeated rows look like evidence, so with few rows a variable the resamples hold many edges that
#' the fit lacks. A warning says when the typical one has over twice the fit's edges, and five more.
#' Replicates of [ica_lingam()] that did not converge are kept, since leaving them out would
#' overstate the stability, and are counted in a warning.
#'
#' @param fit A fit from [paralingam()] or one of its variants, with its edges and its rows.
#' @param replicates The number of resamples.
#' @param ... Must be empty.
#' @param sampling `"rows"` draws with replacement, and `"halves"` without. Either draws whole
#'   subjects or clusters if there are any. `NULL` is the estimator's default.
#' @param cluster A value for each row of the original table, dropped rows included, that says which
#'   rows belong together.
#' @param threads Threads in each process. By default, one if the plan has several workers, and
#'   otherwise as for the fit.
#' @return An object of class `paralingam_bootstrap`, for [tidy()][tidy.paralingam_bootstrap],
#'   [path_probabilities()], [order_positions()], [edge_differences()], [total_effects()],
#'   [consensus_graph()], [plot()][plot.paralingam_bootstrap] and [as_bn_strength()]. It holds the
#'   data, and of each replicate the order and the edges that were found.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(300, 5)$data)
#' boot <- bootstrap_lingam(fit, replicates = 100)
#' boot
#' plot(boot)
#' @export
bootstrap_lingam <- function(fit, replicates = 200, ..., sampling = NULL, cluster = NULL,
                             threads = NULL) {
  check_no_dots()
  models <- models_of(fit)
  replicates <- check_count(replicates, "replicates")
  if (!is.null(threads)) threads <- check_count(threads, "threads")
  sampling <- checked_sampling(sampling, cluster, models[[1]])
  check_resamplable(models, sampling)
  check_memory(replicates * sum(vapply(models, replicate_bytes, numeric(1))),
               "Use fewer replicates.")
  models <- with_clusters(models, cluster, sampling)
  seeds <- resamplings[[sampling]]$seeds(replicates)
  results <- distribute(seeds, replicate_job(models, sampling), threads)
  is_usable <- lengths(results) > 0
  report_degenerate(sum(!is_usable), replicates)
  results <- results[is_usable]
  boot <- structure(
    list(format_version = format_version, models = models, seeds = seeds[is_usable],
         sampling = sampling, degenerate = sum(!is_usable),
         unconverged = sum(!as.logical(unlist(core_field_of_each(results, "converged")))),
         orders = do.call(cbind, core_field_of_each(results, "order")),
         edges = lapply(seq_along(models), stack_edges, results)),
    class = "paralingam_bootstrap"
  )
  if (!is.null(pairs_of(models[[1]]))) boot$pairs <- core_field_of_each(results, "pairs")
  for (caveat in bootstrap_caveats(boot)) warn_of_caveat(caveat)
  boot
}

# As a list while the others run, and then in the stacked table.
replicate_bytes <- function(model) 1000 + 8 * nrow(model$nodes) + 50 * edge_count(model)

checked_sampling <- function(sampling, cluster, model) {
  if (!is.null(sampling)) {
    if (!rlang::is_string(sampling)) fail_argument("sampling", "\"rows\" or \"halves\"", sampling)
    return(match_option(sampling, "sampling", c("rows", "halves")))
  }
  usual <- find_estimator(model$method)$resampling$name
  if (usual == "residuals" && !is.null(cluster)) "rows" else usual
}

check_resamplable <- function(models, sampling) {
  if (!identical(names(models), models[[1]]$groups)) {
    fail("one_group", "The groups share their order, so the bootstrap needs them all.",
         "Pass the whole result of `multigroup_lingam()`.")
  }
  estimator <- find_estimator(models[[1]]$method)
  for (package in estimator$packages) need_package(package, estimator$label)
  for (model in models) {
    edges_of(model)
    data_of(model)
    check_drawn_once(model, sampling)
    resamplings[[sampling]]$check_rows(model)
  }
}

report_degenerate <- function(count, replicates) {
  cause <- paste("In those, a column was constant or became a combination of others. The usual",
                 "cause is a column that is nearly constant, or too few rows.")
  if (count == replicates) fail("degenerate", "Every resample was degenerate.", cause)
  if (count > 0) {
    caution("degenerate", paste(count_text(count), "of", counted(replicates, "resample"),
                                ngettext(count, "was degenerate and is", "were degenerate and are"),
                                "left out."), cause)
  }
}

bootstrap_caveats <- function(boot) {
  replicates <- length(boot$seeds)
  fitted <- sum(vapply(boot$models, edge_count, integer(1)))
  typical <- stats::median(tabulate(unlist(lapply(boot$edges, `[[`, "replicate")), replicates))
  caveats <- as.list(c(cluster_caveats(boot$models), lone_row_caveats(boot$models[[1]])))
  if (typical > 2 * fitted + 5 * length(boot$models)) {
    problem <- paste0("A typical resample has ", counted(round(typical), "edge"),
                      ", and the fit has ", count_text(fitted), ", so probabilities are inflated.")
    caveats$inflated <- new_caveat("inflated_bootstrap", problem, c(
      problem, if (sampling_of(boot) == "rows") {
        paste("Repeated rows look like evidence when there are few rows a variable.",
              "`sampling = \"halves\"` repeats none.")
      },
      "Do not trust edges that the fit lacks. Fewer variables, or a larger `penalty`, will help."
    ))
  }
  if (boot$unconverged > 0) {
    problem <- paste(count_text(boot$unconverged), "of", counted(replicates, "replicate"),
                     "did not converge.")
    caveats$unconverged <- new_caveat("not_converged", problem, c(
      problem, "They are kept, since leaving them out would overstate the stability."
    ))
  }
  caveats
}

lone_row_caveats <- function(model) {
  sizes <- lengths(unit_strata(model$data))
  if (sum(sizes == 1) > sum(sizes) / 10 || isTRUE(mean(sizes == 1) > 0.5)) {
    noun <- model$data$clusters$noun %||% "row"
    problem <- paste0(counted(sum(sizes == 1), "condition has", "conditions have"), " only one ",
                      noun, ", which every replicate keeps, so what rests on it looks too sure.")
    list(new_caveat("lone_rows", problem, c(
      problem, "Use the probabilities to rank edges, as `rank_edges()` does, and not as chances."
    )))
  }
}

stack_edges <- function(group, results) {
  edges <- lapply(core_field_of_each(results, "edges"), `[[`, group)
  to <- core_field_of_each(edges, "to")
  stacked <- list2DF(list(replicate = rep.int(seq_along(edges), lengths(to)),
                          from = unlist(core_field_of_each(edges, "from")), to = unlist(to),
                          estimate = unlist(core_field_of_each(edges, "estimate"))))
  stacked$is_curved <- unlist(core_field_of_each(edges, "is_curved"))
  stacked
}

checked_bootstrap <- function(boot) {
  if (!inherits(boot, "paralingam_bootstrap")) {
    fail_argument("boot", "the result of `bootstrap_lingam()`", boot)
  }
  read_stored(boot, "bootstrap")
}

# A list of `use(edges, order, seed)` for each replicate of one group.
each_replicate <- function(boot, group, use) {
  edges <- as.list(boot$edges[[group]])
  rows <- edges_into(edges$replicate, length(boot$seeds))
  lapply(seq_along(rows), function(k) {
    use(lapply(edges, `[`, rows[[k]]), boot$orders[, k], boot$seeds[k])
  })
}
