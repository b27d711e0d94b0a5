# Reads an outcome into a data set. `outcome` is a matrix of its values, and `response` has the
# `type` of its equations, and the `name` and `parameters` of each of its vertices.

with_outcome_values <- function(data, formula, sources, input) {
  check_outcome_apart(input$options, names(input$taken$columns))
  term <- formula[[2]]
  if (rlang::is_call(term, "Surv")) term[[1]] <- quote(Surv)
  name <- if (is.name(term)) as.character(term) else deparse1(term)
  if (name %in% data$variables) {
    fail("names", paste0("The outcome and a column are both named ", quoted(name), "."),
         "Rename the column.", columns = name)
  }
  values <- evaluated(outcome_values(formula, sources), formula, "outcome", sources,
                      input$taken$known)
  if (NROW(values) != nrow(sources)) {
    fail("outcome", paste0("The outcome has ", counted(NROW(values), "row"), ", and `X` has ",
                           count_text(nrow(sources)), "."))
  }
  outcome <- read_by_some_kind(plain_column(values), name)
  data$outcome <- outcome$values[data$position, , drop = FALSE]
  check_time_apart(data)
  frozen <- frozen_summaries(formula[[2]], sources, environment(formula))
  if (!identical(frozen, formula[[2]])) data$formulas$outcome$frozen <- frozen
  check_vertex_names(names(outcome$vertices),
                     c(data$variables, all.vars(input$options$covariates)))
  data$response <- list(name = names(outcome$vertices) %||% name, type = outcome$type,
                        parameters = unname(outcome$vertices) %||% list(outcome$parameters))
  if (!is.null(outcome$levels)) data$levels[[name]] <- outcome$levels
  data
}

check_vertex_names <- function(names, columns) {
  both <- intersect(names, columns)
  if (length(both) > 0) {
    fail("names",
         paste0("A level of the outcome and a column are both named ", quoted(both[1]), "."),
         "Each cause is a vertex, so rename the level or the column.", columns = both)
  }
}

check_outcome_apart <- function(formulas, columns) {
  both <- intersect(intersect(all.vars(formulas$covariates), all.vars(formulas$outcome)), columns)
  # Age at entry may be both a covariate and the start of the time at risk.
  events <- formulas$outcome[[2]]
  if (rlang::is_call(events, "Surv") && length(events) == 4) events <- events[-2]
  both <- intersect(both, all.vars(events))
  if (length(both) > 0) {
    fail("covariates", paste(columns_that(both), "in both `covariates` and `outcome`."),
         "An outcome cannot be adjusted for itself.", columns = both)
  }
}

# A column that is the time of a survival outcome, in any units, foretells every event.
check_time_apart <- function(data) {
  times <- data$outcome
  rows <- which(stats::complete.cases(times))
  if (ncol(times) == 1 || length(rows) < 12) {
    return(invisible())
  }
  rows <- rows[spread_over(length(rows), 200)]
  given <- Filter(function(column) is.numeric(column) && NCOL(column) == 1, as.list(data$frame))
  values <- cbind(data$values[rows, , drop = FALSE], do.call(cbind, lapply(given, `[`, rows)))
  exit <- times[rows, ncol(times) - 1]
  clocks <- if (ncol(times) == 3) list(exit, exit - times[rows, 1]) else list(exit)
  found <- lapply(clocks, function(time) {
    near <- suppressWarnings(abs(stats::cor(values, cbind(time, rank(time)), "pairwise")) > 0.5)
    Filter(function(k) goes_with(time, values[, k]), which(rowSums(near, TRUE) > 0))
  })
  columns <- c(data$variables, names(given))[unique(unlist(found))]
  if (length(columns) > 0) {
    fail("outcome_determined", paste(columns_that(columns), "the outcome's own follow-up time."),
         "It cannot be a cause of the outcome. Drop it.", columns = columns)
  }
}

goes_with <- function(time, x) {
  is_known <- !is.na(x)
  if (length(unique(x[is_known])) < 8 || length(unique(time[is_known])) < 8) {
    return(FALSE)
  }
  x <- x[is_known][order(time[is_known])]
  agreement <- abs(stats::cor(rank(x), seq_along(x)))
  length(x) >= 12 && (!is.unsorted(x) || !is.unsorted(-x) || agreement > 0.995)
}

# `Surv()` only warns of numbers that it cannot read as a status, and makes them missing.
outcome_values <- function(formula, sources) {
  fail_status <- function(cause) {
    fail("outcome", "`outcome` could not be read as it stands.",
         "If a status has several codes, say which is the event: `Surv(time, status == 2)`.",
         "For competing causes, use `Surv(time, factor(status))`, whose first level is censoring.",
         parent = cause)
  }
  withCallingHandlers({
    values <- eval(formula[[2]], sources, environment(formula))
    if (is.function(values)) stop("It is a function.")
    values
  }, error = function(error) {
    if (grepl("Invalid status", conditionMessage(error), fixed = TRUE)) fail_status(error)
  }, warning = fail_status)
}

read_by_some_kind <- function(column, name) {
  for (type in names(declared("equation"))) {
    outcome <- declaration("equation", type)$read(column, name)
    if (!is.null(outcome)) return(c(outcome, type = type))
  }
  distinct <- if (is.atomic(column)) unique(column[!is.na(column)])
  fail("outcome",
       paste0("The outcome ", quoted(name), " must have two values, and has ",
              count_text(length(distinct)),
              if (length(distinct) %in% 1:6) paste0(": ", name_list(as.character(distinct), 6)),
              "."),
       "Say which is the event, as in `outcome = ~ status == 2`, or give a `Surv()` time.",
       "For a measurement, keep it as a variable and name it in `prior_knowledge(sinks = )`.",
       columns = name)
}

# That of new rows.
new_outcome <- function(model, newdata) {
  plain <- outcome_formula_for(model, newdata)
  if (!is.list(plain)) fail_saved_without("the formula of its outcome")
  sources <- new_sources(plain, newdata, "It needs the outcome.")
  formula <- formula_of(plain)
  formula[[2]] <- with_status_labels(plain$frozen %||% formula[[2]])
  values <- evaluated(outcome_values(formula, sources), formula, "outcome", sources, NULL)
  equation <- new_equation(model$nodes, model$outcome[1])
  if (!has_traits(equation, "one_number")) {
    return(kind_of(equation)$read_again(equation, values))
  }
  table <- new_frame(rlang::set_names(list(plain_column(values)), equation$name), nrow(sources))
  parent_dataset(equation$name, table, 1, model$levels)$values
}

# A table from `simulate()` has the outcome itself, under its name, in place of its sources.
outcome_formula_for <- function(model, table) {
  plain <- model$specification$outcome
  name <- outcome_name(model)
  is_made <- is.data.frame(table) && any(name %in% names(table)) &&
    !(is.list(plain) && all(plain$sources %in% names(table)))
  if (is_made) plain_formula(formula_of_columns(name, "outcome"), table[name]) else plain
}

# The outcome's node, if it is one number and `newdata` has all that it is made from.
outcome_found_in <- function(newdata, model) {
  plain <- outcome_formula_for(model, newdata)
  is_found <- is.list(plain) && has_traits(model$nodes, "one_number")[model$outcome[1]] &&
    all(plain$sources %in% names(take_columns(newdata, plain$sources, plain$sources)$columns))
  if (is_found) model$outcome
}

stored_outcome <- function(model) {
  if (!is.null(model$outcome)) {
    equation <- new_equation(model$nodes, model$outcome[1])
    rlang::set_names(list(kind_of(equation)$as_column(equation, model$data$outcome)),
                     outcome_name(model))
  }
}
