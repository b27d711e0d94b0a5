# What a user must hear of a model: at once as warnings, and again whenever it is printed.

# `note` is for printing. `warning` holds the problem and then the advice, or is NULL.
new_caveat <- function(cause, note, warning, columns = NULL) {
  list(cause = cause, note = note, warning = warning, columns = columns)
}

warn_of_caveats <- function(models, estimator) {
  warn_of_dependences(models)
  warn_of_bans(models)
  warn_of_few_rows(models)
  for (caveat in caveats_of(models, estimator)) warn_of_caveat(caveat)
}

caveats_of <- function(models, estimator) {
  caveats <- lapply(unname(models), function(model) {
    c(estimator$caveats(model), rounding_caveats(model), repeat_caveats(model),
      influence_caveats(model), coarse_caveats(model), discarded_direction_caveats(model),
      from_roles(roles_of(model), "caveats", model))
  })
  unique(unlist(caveats, recursive = FALSE))
}

warn_of_caveat <- function(caveat) {
  if (!is.null(caveat$warning)) {
    caution(caveat$cause, caveat$warning[1], caveat$warning[-1], columns = caveat$columns)
  }
}

# Groups share their order, and so share these.
print_caveats <- function(models) {
  model <- models[[1]]
  nodes <- model$nodes
  if (rows_a_node(model, total_rows(models) - (length(models) - 1) * lost_freedom(model)[1]) < 10) {
    say("! With under ten rows a variable", if (has_past(nodes)) " and lag",
        ", the order is unreliable", if (!is.null(model$prior)) " unless the prior sets it", ".",
        if (is_plain_table(model)) " `sparse_lingam()` needs fewer.")
  }
  if (length(model$diagnostics$extreme) > 0) {
    say("! Extreme values that may be codes or errors were used as they are: ",
        name_list(model$diagnostics$extreme, 3), ".")
  }
  if (any(nodes$determined)) {
    say("! Exactly determined by others, so the graph around them cannot be trusted: ",
        name_list(nodes$name[nodes$determined], 3), ".",
        if (sum(nodes$determined) > 3) " `determined_variables()` says by what.")
  }
  near <- setdiff(dependent_nodes(models), which(nodes$determined))
  if (length(near) > 0) {
    say("! Nearly determined by others, so the graph around them cannot be trusted: ",
        name_list(nodes$name[near], 3), ".")
  }
  caveats <- caveats_of(models, find_estimator(model$method))
  for (note in unique(unlist(lapply(caveats, `[[`, "note")))) say("! ", note)
}

# Determined variables cost no rows, and one variable has no order to get wrong.
rows_a_node <- function(model, rows = model$n) {
  count <- searched_count(model) - sum(model$nodes$determined)
  is_exempt <- count < 2 || has_periods(model$nodes) ||
    !find_estimator(model$method)$needs_more_rows
  rows <- model$targets$unperturbed %||% rows
  if (is_exempt) Inf else (rows - lost_freedom(model)[1]) / count
}

# Those that DirectLiNGAM finds its order from.
ordering_rows <- function(model) model$targets$unperturbed %||% model$n

ordering_rows_text <- function(model) {
  counted(ordering_rows(model), if (took_targets(model)) "unperturbed row" else "row")
}

# The variables that were put in order, and their lags.
searched_count <- function(model) length(measured_nodes(model)) + sum(model$nodes$role == "past")

is_plain_table <- function(model) is.null(model$group) && !has_times(model$nodes)

warn_of_few_rows <- function(models) {
  shares <- vapply(models, rows_a_node, numeric(1))
  if (min(shares) < 2) {
    model <- models[[which.min(shares)]]
    caution("few_rows",
            paste0("There are only ", ordering_rows_text(model), in_group(model$group), " for ",
                   counted(searched_count(model), "variable"),
                   if (!is.null(model$covariates)) " and the covariates",
                   if (has_past(model$nodes)) ", lagged ones included", "."),
            "With under two rows a variable, even pure noise gives many edges.",
            "Use fewer variables. The order needs about ten rows for each.",
            if (is_plain_table(model)) wide_advice)
  }
}

warn_of_bans <- function(models) {
  ends <- function(end) unlist(lapply(models, function(model) model$diagnostics$banned[[end]]))
  if (length(ends("to")) > 0) {
    names <- models[[1]]$nodes$name
    banned <- unique(arc_text(names[ends("from")], names[ends("to")]))
    caution("banned_edge",
            paste0("The blacklist removed ", counted(length(banned), "edge"),
                   " that the data support: ", listed(banned), "."),
            "A ban on one direction does not bind the order, so such a pair may be misordered.",
            "If you know the direction, state it with `tiers` or `whitelist`.",
            columns = names[unique(c(ends("from"), ends("to")))])
  }
}
