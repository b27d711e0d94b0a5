# Reads rows that a fit has not seen.

# For each group's model, or the only one: its `table`, and which `rows` of `newdata` those are.
tables_for <- function(models, newdata, group) {
  if (is.null(names(models))) {
    if (!is.null(group)) fail("argument", "`group` is for the result of `multigroup_lingam()`.")
    return(list(list(table = newdata)))
  }
  check_tabular(newdata, "newdata")
  group <- group %||% intersect(models[[1]]$specification[["group"]], colnames(newdata))
  if (length(group) == 0) {
    fail("missing_column", "`newdata` needs each row's group.",
         "Pass its column's name or its values as `group`, or choose one group's fit.")
  }
  labels <- respelt(with_missing_level(take_role(newdata, group, "group")$labels), names(models))
  if (anyNA(labels)) {
    fail("missing_values", "`group` is missing in some rows of `newdata`.", "Drop those rows.")
  }
  check_known_levels(labels, names(models), "group")
  lapply(split(seq_along(labels), factor(labels, names(models)), drop = TRUE), function(rows) {
    list(table = newdata[rows, , drop = FALSE], rows = rows)
  })
}

new_dataset_for <- function(model, newdata, needed, id, time) {
  table <- samples_in_rows(newdata)
  check_tabular(table, "newdata")
  data <- parent_dataset(column_names(model), table, needed, model$levels)
  check_fitted_levels(model, data$values)
  if (!is.null(model$covariates)) data$covariates <- new_covariates(model$covariates, newdata)
  if (took_targets(model)) data <- with_new_targets(data, model, newdata)
  c(data, if (has_times(model$nodes)) timing(model$nodes)$read_times(model, table, id, time))
}

# A data set with all the model's columns, of which only `needed` are filled in.
parent_dataset <- function(variables, newdata, needed, levels) {
  if (!is.data.frame(newdata)) newdata <- as.matrix(newdata)
  given <- colnames(newdata) %||% paste0("V", seq_len(ncol(newdata)))
  colnames(newdata) <- given
  needed <- variables[sort(unique(needed))]
  values <- matrix(NA_real_, nrow(newdata), length(variables))
  allow_interrupt()
  if (length(needed) == 0) {
    return(new_dataset(values, variables, rownames(newdata)))
  }
  # A matrix column "m" supplies "m.1", "m.2" and so on.
  is_wanted <- given %in% needed
  if (is.data.frame(newdata)) is_wanted <- is_wanted | vapply(newdata, NCOL, integer(1)) > 1
  if (is.data.frame(newdata)) newdata <- as.data.frame(newdata)
  checked_names(given[is_wanted], sum(is_wanted))
  data <- if (any(is_wanted)) {
    as_dataset(newdata[, is_wanted, drop = FALSE], "newdata", function(column, name) levels[[name]])
  }
  allow_interrupt()
  data <- with_numbers_coded(data, levels)
  lacking <- setdiff(needed, data$variables)
  if (length(lacking) > 0) {
    fail("missing_column", paste0("`newdata` lacks ", name_list(lacking), "."),
         "It needs every parent of the variables to predict, which `variables` can narrow.",
         columns = lacking)
  }
  values[, match(needed, variables)] <- data$values[, match(needed, data$variables)]
  allow_interrupt()
  new_dataset(values, variables, data$row_names)
}

# A data set with every variable, and any outcome.
new_observations <- function(model, newdata, id, time) {
  measured <- setdiff(seq_along(column_names(model)), model$outcome)
  data <- new_dataset_for(model, newdata, measured, id, time)
  if (!is.null(model$outcome)) {
    data$outcome <- new_outcome(model, newdata)
    data$values[, model$outcome] <- data$outcome[, ncol(data$outcome)]
  }
  check_possible(model, data$values)
  check_no_infinite(data$variables[colSums(is.infinite(data$values)) > 0])
  if (!is.null(model$outcome)) data$values <- data$values[, measured, drop = FALSE]
  data
}

# `values` has a column for each of the table's variables.
check_possible <- function(model, values) {
  nodes <- as.list(model$nodes)
  for (node in which(!is_linear(nodes["type"]))) {
    equation <- new_equation(nodes, node)
    kind_of(equation)$check_values(equation, values[, node])
  }
}

# A level may have gone with the incomplete rows.
check_fitted_levels <- function(model, values) {
  if (is_coded(model$nodes)) {
    for (node in intersect(match(names(model$levels), model$nodes$name), measured_nodes(model))) {
      check_known_levels(level_labels(model, node, unique(values[, node])),
                         level_labels(model, node), model$nodes$name[node])
    }
  }
}

# Of the parents of `targets`. A curve is less sure of its way than a line, so it is far out sooner.
warn_of_far_values <- function(model, design, targets) {
  nodes <- model$nodes
  if (!is_coded(nodes)) {
    return(invisible())
  }
  edges <- edges_of(model)
  parents <- sort(unique(edges$from[edges$to %in% targets]))
  distances <- vapply(parents, function(node) {
    max(0, spans_beyond(nodes$coding[[node]], design[!is.na(design[, node]), node]))
  }, numeric(1))
  is_off <- is.na(distances)
  is_far <- !is_off & distances > ifelse(parents %in% unlist(nodes$curved[targets]), 0.5, 1)
  ranges <- vapply(nodes$coding[parents], range_text, character(1))
  named <- paste0(quoted(nodes$name[parents]), " (fitted ", ranges, ")")
  if (any(is_off)) {
    caution("off_scale", paste0("Some predictions are NA, because there is no log or root of some ",
                                "values of ", listed(named[is_off], 3), "."),
            "To keep a variable on its own scale, leave it out of `scales`.",
            columns = nodes$name[parents[is_off]])
  }
  if (any(is_far)) {
    caution("extrapolation",
            paste0("Some values lie far outside what the fit saw, in ",
                   listed(named[is_far], 3), "."),
            "Each term goes on there as a line, which the data cannot vouch for. Check the units.",
            columns = nodes$name[parents[is_far]])
  }
}

# How far each of `x` lies outside the fitted values, in their range, on the variable's scale.
spans_beyond <- function(coding, x) {
  ends <- on_scale(coding, c(coding$least, coding$greatest))
  pmax(ends[1] - on_scale(coding, x), on_scale(coding, x) - ends[2]) / diff(ends)
}

range_text <- function(coding) {
  paste("from", format(coding$least, digits = 3), "to", format(coding$greatest, digits = 3))
}
