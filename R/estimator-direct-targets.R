# DirectLiNGAM on experiments: the order of the unperturbed rows, and each variable's edges from all
# the rows that did not target it.

fit_direct <- function(data, settings, prior) {
  if (!has_targets(data)) {
    return(searched_models(list(data), settings, prior)[[1]])
  }
  units <- column_units(data$values)
  data$values <- data$unadjusted %||% data$values
  flags <- prior_flags(prior, data$variables)
  usual <- unperturbed_values(data, settings)
  search <- search_order(list(usual), data$variables,
                         replace(settings, c("edges", "priced_rows"), list("none", NULL)), flags)
  regressions <- search$groups[[1]]
  if (settings$edges != "none") {
    started <- Sys.time()
    regressions <- regressed_in_own_rows(regressions, data, settings, flags)
    search$stats$edge_seconds <- as.double(Sys.time() - started, "secs")
  }
  regressions[c("center", "scale")] <- units[c("center", "scale")]
  model <- linear_model(new_nodes(data$variables), regressions, nrow(data$values), settings, flags,
                        stats = search$stats, fallback = search$fallback)
  model$nodes$shifts <- regressions$shifts
  model
}

# Without the covariates, and the mean of each condition among them.
unperturbed_values <- function(data, settings) {
  part <- take_rows(data, unperturbed_rows(data))
  others <- unique(part$condition)[-1]
  given <- cbind(part$covariates, outer(part$condition, others, `==`) + 0)
  check_rows_for_order(nrow(part$values) - ncol(given), data)
  where <- " in the unperturbed rows"
  check_columns_vary(part, where, settings$tolerance)
  if (ncol(given) == 0) {
    return(part$values)
  }
  adjustment <- adjust(part$values, given)
  check_left_by_covariates(adjustment, data$variables, where, settings$tolerance)
  adjustment$residuals
}

check_rows_for_order <- function(rows, data) {
  if (rows <= length(data$variables) + 1) {
    fail("too_few_rows",
         paste0("The order comes from the unperturbed rows, and ",
                counted(length(unperturbed_rows(data)), "is", "are"), " too few for ",
                counted(length(data$variables), "variable"), "."),
         "`sparse_lingam()` takes `targets` too, and learns from every row.")
  }
}

# Renews the `regressions` of the order's search, and adds the nodes' `shifts`.
regressed_in_own_rows <- function(regressions, data, settings, flags) {
  count <- length(data$variables)
  order <- regressions$order
  perturbed <- perturbed_rows(data)
  indicators <- label_indicators(data, settings$shifting)
  regress <- function(nodes, before, left_out) {
    regress_nodes(data, indicators, nodes, before, left_out, settings, flags)
  }
  targets <- which(lengths(perturbed) > 0)
  fits <- lapply(targets, function(node) {
    regress(node, order[seq_len(match(node, order) - 1)], perturbed[[node]])
  })
  if (length(targets) < count) {
    whole <- regress(order, integer(), NULL)
    fits <- c(fits, list(only_into(whole, setdiff(order, targets))))
  }
  across <- function(field) lapply(fits, `[[`, field)
  nodes <- unlist(across("nodes"))
  for (field in by_node_fields) regressions[[field]][nodes] <- unlist(across(field))
  regressions$determined <- as.integer(unlist(across("determined")))
  for (field in arc_fields) {
    arcs <- do.call(Map, c(list(c), across(field)))
    parts <- parted_edges(lapply(arcs, `[`, order(arcs$to, arcs$from)), count, settings$shifting)
    regressions[[field]] <- parts$edges
    if (field == "edges") regressions$shifts <- parts$shifts
  }
  regressions
}

by_node_fields <- c("unexplained", "skewness", "kurtosis")
arc_fields <- c("edges", "dependences", "banned")

# Each of `nodes` on those before it, on the variables `before` them all, and on the indicators.
regress_nodes <- function(data, indicators, nodes, before, left_out, settings, flags) {
  rows <- without_rows(seq_len(nrow(data$values)), left_out)
  values <- cbind(data$values[rows, c(nodes, before), drop = FALSE],
                  indicators[rows, , drop = FALSE])
  numbers <- c(nodes, before, length(data$variables) + seq_len(ncol(indicators)))
  if (!is.null(data$covariates)) {
    values <- adjust(values, data$covariates[rows, , drop = FALSE])$residuals
  }
  varies <- !core_column_facts(values)$constant
  numbers <- numbers[varies]
  if (!is.null(flags)) {
    flags <- rbind(flags, matrix(as.raw(0), ncol(indicators), ncol(flags)))
    flags <- flags[numbers, nodes, drop = FALSE]
  }
  settings$priced_rows <- round(settings$priced_rows * length(rows) / nrow(data$values))
  fit <- regress_in_order(values[, varies, drop = FALSE], seq_along(nodes), settings, flags)
  fit <- fit$groups[[1]]
  renumbered <- lapply(fit[arc_fields], function(arcs) {
    replace(arcs, c("from", "to"), list(numbers[arcs$from], numbers[arcs$to]))
  })
  c(renumbered, lapply(fit[by_node_fields], `[`, seq_along(nodes)),
    list(nodes = nodes, determined = intersect(numbers[fit$determined], nodes)))
}

only_into <- function(fit, nodes) {
  for (field in arc_fields) fit[[field]] <- lapply(fit[[field]], `[`, fit[[field]]$to %in% nodes)
  for (field in by_node_fields) fit[[field]] <- fit[[field]][match(nodes, fit$nodes)]
  replace(fit, c("nodes", "determined"), list(nodes, intersect(fit$determined, nodes)))
}
