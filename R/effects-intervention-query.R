# What `intervention_effects()` is asked, as far as that does not depend on the subjects:
#   set, versus         the two *sides* that are compared
#   targets, measures   nodes, and whether each gives a "mean", a "probability" or a "risk"
#   causes              if a risk is asked for, all the nodes that compete for it
#   through             the mediators' nodes
#   by, times           a formula and numbers, or NULL
#   columns             the result's names for the `settings` and for `by`
# A side has the `positions` of the nodes that it sets and the covariates' `sources`. By name, it
# has the `choices` of a value or a function. Its `grid` and `labels` have a row for each setting,
# with the numbers and the labels of those choices.

intervention_query <- function(model, set, to, versus, through, by, times) {
  check_no_times(model)
  edges_of(model)
  query <- list(set = checked_side(set, model, "set"),
                versus = checked_side(versus, model, "versus"),
                targets = checked_targets(to, model), by = checked_by(by),
                through = if (length(through) > 0) locate_caused(through, model, "through"))
  check_one_reference(query$versus)
  check_parts_differ(query, model$nodes)
  query$measures <- measures_of(model$nodes, query$targets)
  if (any(query$measures == "risk")) query$causes <- which(has_field(model$nodes, "risks"))
  query$times <- risk_times(times, query)
  query$columns <- result_columns(query, model)
  query
}

check_no_times <- function(model) {
  if (has_times(model$nodes)) {
    fail("time_series",
         paste("`intervention_effects()` needs a row for each subject, and this fit is over time,",
               "where a setting also needs a start and a length."),
         "Its equations are linear, so `total_effects()` gives the effect of a shift at each lag.",
         "`simulate()` with `intervene` holds a variable at a value.")
  }
}

checked_side <- function(side, model, argument) {
  if (length(side) == 0 && argument == "versus") {
    return(list(positions = integer(), grid = matrix(0L, 1, 0), labels = new_frame(list(), 1)))
  }
  if (length(side) == 0 || !rlang::is_vector(side) || !rlang::is_dictionaryish(side)) {
    fail_argument(argument, "a list with each variable named once, such as `list(dose = 1)`", side)
  }
  check_not_dropped(names(side), model, argument)
  places <- locate(names(side), c(variables_of(model), model$covariates$sources), argument)
  is_given <- places > nrow(model$nodes)
  choices <- Map(checked_choices, as.list(side), names(side), list(model), argument)
  grid <- settings_grid(side, choices)
  labels <- Map(function(own, k) choice_labels(own)[grid[, k]], choices, seq_along(choices))
  list(argument = argument, positions = places[!is_given], sources = names(side)[is_given],
       choices = choices, grid = `colnames<-`(grid, names(side)),
       labels = new_frame(labels, nrow(grid)))
}

# Every combination, or else the rows of a data frame.
settings_grid <- function(side, choices) {
  if (is.data.frame(side)) {
    numbers <- lapply(side, function(x) if (is.list(x)) seq_along(x) else match(x, unique(x)))
    return(unique(do.call(cbind, unname(numbers))))
  }
  check_memory(100 * prod(lengths(choices)), "Use fewer settings.")
  as.matrix(rev(expand.grid(rev(lapply(unname(choices), seq_along)))))
}

# A list of single values and functions.
checked_choices <- function(given, name, model, argument) {
  check_not_by_subject(given, name, model, argument)
  choices <- if (is.function(given) || rlang::is_formula(given)) list(given) else
    if (is.list(given)) given else if (is.atomic(given)) single_values(given)
  choices <- lapply(choices, function(choice) {
    if (rlang::is_formula(choice, lhs = FALSE)) rlang::as_function(choice) else choice
  })
  is_usable <- vapply(choices, function(choice) {
    is.function(choice) || is.atomic(choice) && length(choice) == 1 && !is.na(choice)
  }, logical(1))
  if (length(choices) == 0 || !all(is_usable)) {
    fail("argument",
         paste0("In `", argument, "`, ", quoted(name), " needs values without NA, a function, or ",
                "a list of single values and functions."), columns = name)
  }
  choices
}

# They keep their class, as a date must.
single_values <- function(values) {
  lapply(which(!duplicated(c(values))), function(k) unname(values[k]))
}

check_not_by_subject <- function(given, name, model, argument) {
  is_column <- is.atomic(given) && length(given) > 20 &&
    length(given) %in% c(model$n, model$data$table_rows, model$n + model$omitted) &&
    !isFALSE(is.unsorted(given, strictly = TRUE))
  if (is_column) {
    fail("argument",
         paste0("In `", argument, "`, ", quoted(name), " has a value for each row, but each value ",
                "would be a setting for all subjects."),
         "To change each subject's own value, give a function, such as `function(x) x - 1`.",
         columns = name)
  }
}

# Plain values stand for themselves, so that numbers stay numbers.
choice_labels <- function(choices) {
  given <- rlang::names2(choices)
  choices <- lapply(unname(choices), function(one) if (is.factor(one)) as.character(one) else one)
  if (!any(nzchar(given), vapply(choices, is.function, logical(1)))) {
    return(do.call(c, choices))
  }
  texts <- vapply(choices, function(choice) {
    if (!is.function(choice)) format(choice) else function_text(choice)
  }, character(1))
  make.unique(ifelse(nzchar(given), given, texts), " ")
}

function_text <- function(f) {
  if (is.primitive(f)) {
    return(paste0(rlang::prim_name(f), "(x)"))
  }
  code <- body(f)
  if (rlang::is_call(code, "{", 1)) code <- code[[2]]
  if (rlang::is_call(code, "UseMethod")) code <- call(code[[2]], quote(x))
  text <- gsub(" +", " ", deparse1(code))
  if (nchar(text) > 40) paste0(substr(text, 1, 37), "...") else text
}

# As in "dose = 1 and arm = drug".
setting_text <- function(side, k) {
  values <- vapply(side$labels, function(column) format(column[k]), character(1))
  listed(encodeString(paste(names(side$labels), "=", values)))
}

check_one_reference <- function(versus) {
  if (nrow(versus$grid) > 1) {
    fail("argument",
         paste0("`versus` must be one setting, not ", count_text(nrow(versus$grid)), "."),
         "Put the others in `set`.")
  }
}

checked_targets <- function(to, model) {
  if (length(to) > 0) {
    return(locate_caused(to, model, "to"))
  }
  model$outcome %||% fail("argument", "`to` must name a variable, since the fit has no outcome.",
                          paste0("The variables are ", name_list(variables_of(model)), "."))
}

locate_caused <- function(names, model, argument) {
  given <- intersect(check_names(names, argument),
                     setdiff(model$covariates$sources, variables_of(model)))
  if (length(given) > 0) {
    fail("argument", paste0("`", argument, "` names the covariate ", name_list(given),
                            ", on which nothing in the fit acts."),
         "Fit again with it as a variable.", columns = given)
  }
  locate_nodes(names, model, argument)
}

set_nodes <- function(query) union(query$set$positions, query$versus$positions)

sets_covariates <- function(query) length(c(query$set$sources, query$versus$sources)) > 0

check_parts_differ <- function(query, nodes) {
  causes <- c(set_nodes(query), query$through)
  named <- c(causes, query$targets)
  twice <- nodes$name[unique(named[duplicated(named)])]
  if (length(twice) > 0) {
    fail("argument", paste(columns_that(twice, "has", "have"), "more than one part in this call."),
         "A variable can be set, or be in `through`, or be in `to`.", columns = twice)
  }
  unfit <- nodes$name[causes[!has_traits(nodes, "one_number")[causes]]]
  if (length(unfit) > 0) {
    fail("argument", paste0(name_list(unfit), " can only be in `to`."),
         "It causes nothing in the graph.", columns = unfit)
  }
}

measures_of <- function(nodes, targets) {
  measures <- rep("mean", nrow(nodes))
  measures[has_field(nodes, "probabilities")] <- "probability"
  measures[has_field(nodes, "risks")] <- "risk"
  rlang::set_names(measures, nodes$name)[targets]
}

risk_times <- function(times, query) {
  if (!is.null(query$causes)) {
    return(checked_times(times))
  }
  if (!is.null(times)) fail("argument", "`times` is for a survival outcome in `to`.")
  NULL
}

checked_by <- function(by) {
  if (is.character(by) || is.factor(by)) {
    by <- check_names(by, "by")
    if (all(nzchar(by))) by <- formula_of_columns(by, "by")
  }
  if (!is.null(by) && (!rlang::is_formula(by, lhs = FALSE) || "." %in% all.vars(by))) {
    fail_argument("by", "names of columns, or a one-sided formula such as `~ sex + I(age > 60)`",
                  by)
  }
  if (length(all.vars(by)) > 0) by
}

by_terms <- function(by) if (!is.null(by)) as.list(attr(stats::terms(by), "variables"))[-1]

result_columns <- function(query, model) {
  taken <- c(if (!is.null(model$group)) "group", names(outputs_of(model, query))[-1], "effect",
             "mean", "reference", "estimate", "conf.low", "conf.high")
  by <- vapply(by_terms(query$by), function(term) {
    if (rlang::is_call(term, "I", 1)) term <- term[[2]]
    if (is.name(term)) as.character(term) else deparse1(term)
  }, character(1))
  names <- make.unique(c(taken, names(query$set$labels), by))[-seq_along(taken)]
  is_set <- seq_along(names) <= ncol(query$set$labels)
  list(settings = names[is_set], by = names[!is_set])
}

# A row for each number that a world gives for a subgroup: its `node`, `to`, `level` and `time`.
outputs_of <- function(model, query) {
  parts <- Map(function(node, measure) {
    labels <- if (measure == "probability") level_labels(model, node)
    data.frame(node, to = model$nodes$name[node],
               level = if (length(labels) > 2) labels else NA_character_,
               time = if (measure == "risk") query$times else NA_real_)
  }, query$targets, unname(query$measures))
  outputs <- if (length(parts) == 1) parts[[1]] else do.call(rbind, parts)
  if (all(is.na(outputs$level))) outputs$level <- NULL
  outputs
}
