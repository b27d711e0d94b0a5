#' @export
print.paralingam <- function(x, ...) {
  warn_of_dots()
  model <- model_of(x)
  print_heading(model)
  print_order(model)
  if (isTRUE(edge_count(model) > 0)) {
    edges <- edge_table(model)
    strongest <- utils::head(order(-abs(edges$standardized)), 8)
    say(if (nrow(edges) > 8) "Strongest edges (`tidy()` gives all):" else "Edges:")
    print_rows(edges[strongest, ])
  }
  print_pairs(model)
  print_gaussian(model)
  print_caveats(list(model))
  invisible(x)
}

#' @export
print.paralingam_groups <- function(x, ...) {
  warn_of_dots()
  models <- models_of(x)
  model <- models[[1]]
  say(label_of(model), ": ", counted(length(models), "group"), ", ",
      counted(length(variables_of(model)), "variable"), ", ", counted(total_rows(models), "row"),
      omitted_text(model))
  print_roles(model)
  print_order(model)
  sizes <- glance(x)
  print_rows(utils::head(sizes[c("group", "nobs", "edges")], 10))
  if (length(models) > 10) say("... and ", length(models) - 10, " more (`glance()` gives all).")
  if (any(sizes$gaussian >= 2)) {
    say("! Two or more residuals look Gaussian in ", name_list(sizes$group[sizes$gaussian >= 2]),
        ". Their directions cannot be trusted unless other groups or a prior settle them.")
  }
  print_caveats(models)
  invisible(x)
}

omitted_text <- function(model) {
  if (model$omitted > 0) paste0(" (", count_text(model$omitted), " dropped for missing values)")
}

print_heading <- function(model) {
  edges <- if (is.null(model$edges)) "order only" else counted(edge_count(model), "edge")
  say(label_of(model), if (!is.null(model$group)) paste0(", ", quoted(model$group)),
      if (!is.null(model$settings$lags)) paste(" with", counted(model$settings$lags, "lag")),
      if (!is.null(model$prior)) ", given a prior", ": ",
      counted(length(column_names(model)), "variable"), ", ", edges, ", ", counted(model$n, "row"),
      if (!is.null(model$subjects)) paste(" of", counted(model$subjects, "subject")),
      if (is.null(model$group)) omitted_text(model))
  print_roles(model)
  print_variable_types(model)
}

print_roles <- function(model) {
  if (!is.null(model$dropped)) say("Dropped as constant: ", name_list(model$dropped, 3), ".")
  for (line in unlist(lapply(roles_of(model), function(role) role$describe(model)))) say(line)
}

print_order <- function(model) timing(model$nodes)$print_order(model)

print_one_order <- function(model) {
  names <- encodeString(model$nodes$name[order_of(model)])
  shown <- max(1, sum(cumsum(nchar(names, "width") + 2) <= 2.5 * getOption("width")))
  say("Causal order: ", paste(names[seq_len(shown)], collapse = ", "),
      if (shown < length(names)) paste0(", ... and ", count_text(length(names) - shown), " more"))
}

print_gaussian <- function(model) {
  gaussian <- unlist(gaussian_sets(normality_of(model)))
  if (length(gaussian) >= 2) {
    say("! The residuals of ", name_list(gaussian), " look Gaussian, so the directions among them ",
        "cannot be trusted", if (!is.null(model$prior)) " unless the prior sets them",
        if (took_targets(model)) experiments_clause, ".")
  }
}

experiments_clause <- ", except where experiments settle them, as `check_edges()` shows"
