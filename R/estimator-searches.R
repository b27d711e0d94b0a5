# What the estimators that search over orders share.

check_rows_for_search <- function(data) {
  rows <- table_size(data) - covariate_count(data)
  if (rows < least_rows) {
    fail("too_few_rows",
         paste0("There must be at least ", least_rows, " rows",
                if (!is.null(data$covariates)) " beyond the covariates", ", not ", rows, "."),
         turning_advice(data), if (length(data$missing) > 0) emptiest_advice(data$missing))
  }
}

# It goes by the shape alone, so that a sparse Matrix is refused before it is made dense.
# `bytes_for(rows, variables, sinks)` is what the search needs.
check_search_memory <- function(X, prior, bytes_for, targets = NULL) {
  shape <- if (is_experiment(X)) rev(dim(X)) else dim(X)
  if (length(shape) == 2 && shape[2] <= most_variables) {
    bytes <- bytes_for(shape[1], shape[2], length(prior$sinks))
    # The perturbed rows are copied, and some correlations of each target's equation remembered.
    if (!is.null(targets)) bytes <- bytes + 8 * prod(shape) + min(bytes, 2^28)
    check_memory(bytes, search_memory_advice)
  }
}

search_memory_advice <- "Use fewer variables, or name those that cause nothing as `sinks`."

most_parents <- function(data, settings, lists) {
  most <- min(settings$max_parents, effective_rows(data) %/% 2)
  check_room_for_required(lists$required, most, data$variables)
  most
}

# A determined variable cannot be a required parent, nor do without parents.
check_none_determined <- function(data, lists, unexplained) {
  culprits <- intersect(lists$required$from, which(unexplained < determined_share))
  exogenous <- which(lists$is_exogenous)
  if (length(exogenous) > 1 && length(exogenous) < nrow(data$values) / 2) {
    values <- data$values[, exogenous]
    varies <- !core_column_facts(values)$constant
    aliased <- aliased_columns(unit_scaled(values[, varies, drop = FALSE]), determined_share)
    culprits <- c(culprits, exogenous[varies][aliased])
  }
  if (length(culprits) > 0) fail_prior_determined(data$variables[culprits])
}

check_room_for_required <- function(required, most, variables) {
  crowded <- variables[tabulate(required$to, length(variables)) > most]
  if (length(crowded) > 0) {
    fail("prior_conflict",
         paste0("The prior requires more than ", counted(most, "parent"), " for ",
                name_list(crowded), "."),
         "The limit is `max_parents`, and at most half the rows.", columns = crowded)
  }
}

separation_caveats <- function(model) {
  columns <- model$diagnostics$separated
  if (length(columns) > 0) {
    problem <- paste(columns_that(columns), "separated by the parents, so the size of those",
                     "weights is not known.")
    list(new_caveat("separation", problem, columns = columns, c(
      problem, "They have been shrunk. The usual cause is a rare value, or a cut-off on a parent."
    )))
  }
}
