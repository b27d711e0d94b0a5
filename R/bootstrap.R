#' How stable is the graph?
#'
#' Refits resamples of the rows, with the fit's own settings and prior. Groups are resampled each
#' within itself. Time series are rebuilt from resampled residuals.
#'
#' # Running in parallel
#' The replicates go through [future.apply::future_lapply()], so [future::plan()] takes them to
#' other processes, a cluster or a scheduler. The package must be installed there. After
#' `set.seed()`, the result is the same for any plan and any number of threads. For a progress bar,
#' wrap the call in [progressr::with_progress()].
#'
#' # Degenerate resamples
#' A resample with a constant column, or with more determined variables than the fit has, cannot be
#' compared with it. Such resamples are counted, reported in one warning, and left out. A resample
#' holds only about 63% of the distinct rows, so a table with nearly that many variables is refused.
#'
#' @param fit A fit from [paralingam()] or one of its variants, with its edges and its rows.
#' @param replicates The number of resamples.
#' @param ... Must be empty.
#' @param threads Threads in each process. By default, one if the plan has several workers, and
#'   otherwise as for the fit.
#' @return An object of class `paralingam_bootstrap`, for [tidy()][tidy.paralingam_bootstrap],
#'   [path_probabilities()], [order_positions()], [edge_differences()], [total_effects()],
#'   [plot()][plot.paralingam_bootstrap] and [as_bn_strength()]. It holds the data, and of each
#'   replicate the order and the edges that were found.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(300, 5)$data)
#' boot <- bootstrap_lingam(fit, replicates = 100)
#' boot
#' plot(boot)
#' @export
bootstrap_lingam <- function(fit, replicates = 200, ..., threads = NULL) {
  check_no_dots()
  models <- models_of(fit)
  replicates <- check_count(replicates, "replicates")
  if (!is.null(threads)) threads <- check_count(threads, "threads")
  check_resamplable(models)
  seeds <- sample.int(.Machine$integer.max, replicates)
  results <- distribute(seeds, models, threads)
  is_usable <- !vapply(results, is.null, logical(1))
  report_degenerate(sum(!is_usable), replicates)
  results <- results[is_usable]
  structure(
    list(format_version = format_version, models = models, seeds = seeds[is_usable],
         degenerate = sum(!is_usable), orders = do.call(cbind, lapply(results, `[[`, "order")),
         edges = lapply(seq_along(models), stack_edges, results)),
    class = "paralingam_bootstrap"
  )
}

check_resamplable <- function(models) {
  if (!identical(names(models), models[[1]]$groups)) {
    fail("one_group", "The groups share their order, so the bootstrap needs them all.",
         "Pass the whole result of `multigroup_lingam()`.")
  }
  for (model in models) {
    edges_of(model)
    data_of(model)
    # The number of distinct rows has mean 0.632 n and deviation 0.312 sqrt(n).
    distinct <- 0.632 * model$n
    free <- sum(!model$determined)
    if (model$lags == 0 && free + 1 > distinct - 3 * 0.312 * sqrt(model$n)) {
      fail("too_few_rows",
           paste0("A resample of the ", counted(model$n, "row"),
                  if (!is.null(model$group)) paste(" in group", quoted(model$group)),
                  " has only about ", round(distinct), " distinct ones, too few for ",
                  counted(free, "variable"), "."),
           "Use fewer variables.")
    }
  }
}

distribute <- function(seeds, models, threads) {
  workers <- min(future::nbrOfWorkers(), 256)
  settings <- models[[1]]$settings
  settings$threads <- threads %||% if (workers > 1) 1L else settings$threads %||% default_threads()
  if (models[[1]]$stats$backend == "cpu") settings$backend <- "cpu"
  # Enough chunks for a progress bar, each long enough to keep the threads busy.
  size <- min(ceiling(length(seeds) / workers), max(8 * settings$threads, length(seeds) %/% 20))
  chunks <- unname(split(seeds, (seq_along(seeds) - 1) %/% size))
  advance <- progressr::progressor(length(seeds))
  done <- tryCatch(
    future.apply::future_lapply(deal_to_cards(chunks), run_on_card, run_chunk, models = models,
                                settings = settings, advance = advance,
                                future.globals = FALSE, future.packages = "paralingam"),
    FutureError = function(error) {
      fail("worker_lost", "A worker was lost, so the bootstrap is incomplete and was discarded.",
           "It may have run out of memory or time. Set the `future::plan()` again, and retry.",
           parent = error)
    }
  )
  warn_of_fallback(Find(Negate(is.null), lapply(done, `[[`, "fallback")))
  do.call(c, lapply(done, `[[`, "replicates"))
}

# Runs on a worker. A degenerate replicate is NULL.
run_chunk <- function(seeds, models, settings, advance) {
  model <- models[[1]]
  flags <- prior_flags(model$prior, model$variables)
  result <- if (model$method %in% c("direct", "group")) {
    matrices <- lapply(models, data_of)
    core_replicates(matrices, seeds, core_options(matrices, settings, flags))
  } else {
    refit_each(seeds, model, settings, flags)
  }
  stop_on_failure(result)
  result$replicates <- lapply(result$replicates, function(replicate) {
    if (!is.null(replicate) && is_comparable(replicate, model, flags)) replicate
  })
  advance(amount = length(seeds))
  result
}

is_comparable <- function(replicate, model, flags) {
  if (replicate$determined > sum(model$determined)) {
    return(FALSE)
  }
  # Only a determined variable's exact combination can go against the prior.
  is.null(flags) || replicate$determined == 0 || all(vapply(replicate$edges, function(edges) {
    used <- flags[cbind(edges$from, edges$to)[edges$from <= nrow(flags), , drop = FALSE]]
    !any(has_flag(used, "forbidden")) &&
      sum(has_flag(used, "required")) == sum(has_flag(flags, "required"))
  }, logical(1)))
}

# A function from a seed to the rows of that replicate.
resampler <- function(model, group = 1L) {
  if (model$lags > 0) {
    return(series_resampler(model))
  }
  function(seed) model$data[core_resample_rows(seed, group, model$n), , drop = FALSE]
}

# For the variants whose fits are put together in R.
refit_each <- function(seeds, model, settings, flags) {
  draw <- resampler(model)
  own <- seq_along(model$variables)
  refit <- function(seed) {
    table <- complete_rows(new_table(draw(seed), model$variables, NULL), "fail")
    check_estimable(table)
    found <- switch(model$method,
      ica = fit_ica(table$values, model$variables, settings),
      var = fit_series(table$values, time_windows(model$previous, model$lags), model$variables,
                       settings, flags)
    )$found
    edges <- edges_in_units(found, length(own))
    list(order = intersect(found$order, own), determined = sum(!own %in% found$free),
         edges = list(list(from = edges$from, to = edges$to, coefficient = edges$estimate)))
  }
  degenerate <- paste0("paralingam_error_", c("constant_column", "collinear", "no_innovation",
                                              "infinite_values", "missing_values", "extreme_units"))
  list(replicates = lapply(seeds, function(seed) {
    tryCatch(refit(seed), paralingam_error = function(error) {
      if (!inherits(error, degenerate)) stop(error)
    })
  }))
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

stack_edges <- function(group, results) {
  edges <- lapply(results, function(result) result$edges[[group]])
  field <- function(name) lapply(edges, `[[`, name)
  list2DF(list(replicate = rep(seq_along(edges), lengths(field("to"))),
               from = unlist(field("from")), to = unlist(field("to")),
               estimate = unlist(field("coefficient"))))
}

checked_bootstrap <- function(boot) {
  if (!inherits(boot, "paralingam_bootstrap")) {
    fail_argument("boot", "the result of `bootstrap_lingam()`", boot)
  }
  check_format(boot)
}

# A list of `use(edges, order, seed)` for each replicate of one group.
each_replicate <- function(boot, group, use) {
  edges <- as.list(boot$edges[[group]])
  rows <- edges_into(edges$replicate, length(boot$seeds))
  lapply(seq_along(rows), function(k) {
    use(lapply(edges, `[`, rows[[k]]), boot$orders[, k], boot$seeds[k])
  })
}
