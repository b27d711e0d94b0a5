#' @export
print.paralingam_edge_checks <- function(x, ...) {
  source <- source_of_checks(x)
  if (is.null(source)) {
    return(NextMethod())
  }
  warn_of_dots()
  table <- tidy(x)
  is_additive <- is_coded(source$models[[1]]$nodes)
  if (nrow(table) == 0) {
    say("There is no edge to check.")
    print_equation_findings(source$equations, is_additive)
    return(invisible(x))
  }
  shown <- utils::head(worst_first(table), 20)
  say("Checks of ", counted(nrow(table), "edge"),
      if (nrow(table) > 20) ", the most doubtful first (`tidy()` gives all)", ":")
  columns <- intersect(c("group", "from", "to", "visit", "lag", "oriented_by", "problem"), names(x))
  table$problem[is.na(table$problem)] <- "not tested"
  print_rows(table[if (nrow(table) > 20) shown else sort(shown), columns], 18)
  print_directions(table, source$alpha, is_additive)
  if (any(table$refuted)) {
    say("! Experiments speak against ", listed(edge_texts(table)[table$refuted], 3), ": ",
        "perturbing the cause did not move the effect. Suspect a hidden cause or the wrong ",
        "direction.")
  }
  print_recorded(table, source)
  print_problems(table, source$equations, is_additive)
  invisible(x)
}

print_recorded <- function(table, source) {
  is_recorded <- table$oriented_by == "nothing" & is_favoured(table, source$alpha) &
    !table$reverse_is_simpler
  if (any(is_recorded)) {
    ends <- c(table$from[is_recorded], table$to[is_recorded])
    coarse <- unlist(lapply(unname(source$models), function(model) {
      coarse_columns(model$data, which(model$data$variables %in% ends))
    }))
    say("! What favours ", listed(edge_texts(table)[is_recorded], 3), " may be only the limit or ",
        "the short scale of ", coarse_text(coarse[!duplicated(names(coarse))]), ".",
        limits_advice(source$models[[1]]))
  }
}

least_p_values <- function(table) {
  do.call(pmin, c(unname(table[paste0("p.", problem_kinds)]), na.rm = TRUE))
}

worst_first <- function(table) {
  order(!table$problem %in% problem_kinds,
        table$problem %in% "none" & table$oriented_by != "nothing", least_p_values(table))
}

edge_texts <- function(table, from = quoted(table$from), to = quoted(table$to)) {
  lag <- table$lag %||% 0
  paste0(from, " -> ", to, ifelse(lag > 0, paste(" at lag", lag), ""),
         if (!is.null(table$visit)) paste(" at visit", encodeString(as.character(table$visit))),
         if (!is.null(table$group)) paste(" in", quoted(table$group)))
}

print_directions <- function(table, alpha, is_additive) {
  reasons <- c(prior = "what was known beforehand", experiment = "experiments",
               structure = "the structure of the graph",
               noise = paste0("the shape of the noise", if (is_additive) " or of the equations"))
  counts <- tabulate(match(table$oriented_by, names(reasons)), length(reasons))
  if (any(counts > 0)) {
    say("Directions: ", listed(paste(count_text(counts), "from", reasons)[counts > 0]), ".")
  }
  texts <- edge_texts(table)
  is_guess <- table$oriented_by == "nothing"
  if (any(is_guess)) {
    say("! Nothing settles the direction of ", listed(texts[is_guess], 3),
        if (is_additive) ": the reverse fits almost as well, or better", ". Report ",
        ngettext(sum(is_guess), "it", "these"), " as undirected, or give a prior.")
  }
  is_opposed <- (table$log_ratio < 0 & table$p.direction <= alpha / nrow(table)) %in% TRUE
  if (any(table$reverse_is_simpler)) {
    say("! Turned round, ", listed(texts[table$reverse_is_simpler], 3), " would have one problem ",
        "in place of two, and that one is named.")
  }
  if (any(is_opposed)) say("! The noise favours the reverse of ", listed(texts[is_opposed], 3), ".")
}

problem_texts <- c(
  curvature = "The relation is curved in %s.",
  spread = "The spread of the noise changes with the cause in %s.",
  dependence = "The noise depends on the cause in another way in %s."
)

problem_advice <- function(kind, is_additive) {
  switch(kind,
    curvature = if (is_additive) {
      "Its term misses some of the bend. In `edge_curves()` of a bootstrap, lines may bend too."
    } else {
      "Try `additive_lingam()`, which fits curves, or a transform of either end, such as a log."
    },
    spread = paste0("Try ", if (!is_additive) "`additive_lingam()`, a log of the effect, or ",
                    "a covariate that splits the subjects."),
    dependence = "Try adding a covariate."
  )
}

print_problems <- function(table, equations, is_additive) {
  table <- table[!(table$problem %in% "dependence" & is_changing(table, equations)), ]
  texts <- edge_texts(table)
  found <- intersect(problem_kinds, table$problem)
  print_equation_findings(equations, is_additive)
  for (kind in found) {
    say("! ", sprintf(problem_texts[[kind]], listed(texts[table$problem == kind], 3)), " ",
        problem_advice(kind, is_additive))
  }
  if (length(found) > 0) {
    say("A hidden common cause or a wrong direction can produce any such problem, so doubt those ",
        "edges and their directions. `plot()` shows the residuals, and `confounded_lingam()` ",
        "allows for hidden causes.")
  } else if ("none" %in% table$problem && !any(equations$found, table$refuted)) {
    say("No problem was found. That cannot rule out a hidden common cause.")
  }
}
