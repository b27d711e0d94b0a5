#' Simulate from a fit, with or without an intervention
#'
#' Draws each variable's noise from its own residuals, independently of the others', and passes it
#' through the fitted equations. Exogenous variables are drawn together, as whole rows, so they keep
#' their joint distribution. So are the residuals of variables that a prior keeps apart although
#' they are clearly correlated, which is not looked for among over 1,000 sinks.
#'
#' Covariates are drawn as whole rows too. A time series has those of its first subject, and that
#' subject's own levels. With visits, a subject that left gets the later covariates of one that
#' stayed, with a warning if those differ. A survival outcome comes from the baseline hazard of
#' `survival::survfit()`, and is censored only at the last observed time of its stratum. Competing
#' causes come as one `Surv()` column, with the cause that struck first.
#'
#' **The rows are new subjects.** A vector in `intervene` is not paired with the fitted rows, so
#' `list(dose = X$dose - 1)` does not lower each patient's own dose: it gives those doses to others,
#' whatever their covariates. To change each subject's own value, use [intervention_effects()].
#'
#' Power that is worked out from these draws is too high. The fit's edges were chosen for being
#' clear in its own rows, so the weak ones are overstated, and those that it missed are absent.
#'
#' @param object A fit from [paralingam()] or one of its variants. With groups, one group's fit.
#' @param nsim The number of rows. By default, as many as were fitted. For a time series, they are
#'   consecutive times of one subject, which carry on from the first observed ones. With visits,
#'   it is the number of subjects, and none drops out.
#' @param seed If given, the draws start from this seed and the caller's own stream is left as it
#'   was.
#' @param intervene A named list or vector that fixes variables or covariates, each at one value or
#'   at `nsim` values. Their own equations are dropped. The noise stays as it is, so with the
#'   same `seed` only their descendants change. With visits, `dose` fixes that variable at all of
#'   them, and `dose.2` at one. A variable of categories takes only its own values, by name if
#'   it was a factor.
#' @param ... Must be empty.
#' @return A data frame with a column for each variable, and then those of the covariates. Variables
#'   that were factors come as 0 and 1, except from [additive_lingam()], whose draws have the
#'   table's factors, limits and units. With visits, it is a long table. Its attribute `seed` is as
#'   in [stats::simulate()].
#' @examples
#' set.seed(1)
#' dose <- runif(1000)
#' response <- 2 * dose + runif(1000)
#' fit <- paralingam(data.frame(dose, response))
#' colMeans(simulate(fit))
#' colMeans(simulate(fit, intervene = list(dose = 1)))
#' @export
simulate.paralingam <- function(object, nsim = nobs(object), seed = NULL, intervene = NULL, ...) {
  check_no_dots()
  model <- model_of(object)
  nodes <- model$nodes
  nsim <- check_count(if (missing(nsim)) max(node_rows(model)) else nsim, "nsim")
  fixed <- fixed_values(intervene, model, nsim)
  warn_of_hidden_edges(model, fixed$positions)
  check_memory(8 * 5 * nsim * (nrow(nodes) + covariate_count(model$data)), "Use a smaller `nsim`.")
  if (!is.null(seed)) withr::local_seed(check_count(seed, "seed", -.Machine$integer.max))
  start <- seed_attribute(seed)
  observed <- observed_of(nodes, data_of(model))
  equations <- drawing_equations(model)
  rows <- drawn_rows(model, observed, nsim)
  sources <- drawn_sources(model, nsim, fixed$sources)
  covariates <- drawn_covariates(model, sources, nsim)
  noise <- drawn_noise(model, equations, observed, rows, attr(sources, "rows"))
  columns <- push_noise(equations, noise, nodes, model$data, covariates, fixed)
  if (is_coded(nodes)) columns <- as_recorded(columns, model, fixed)
  columns <- timing(nodes)$as_table(rlang::set_names(columns, variables_of(model)), model)
  columns <- with_one_outcome(columns, model)
  table <- new_frame(c(columns, sources[!names(sources) %in% names(columns)]), NROW(columns[[1]]))
  `attr<-`(table, "seed", start)
}

# The vertices of competing causes make one column.
with_one_outcome <- function(columns, model) {
  if (is.null(model$outcome) || is.null(model$nodes$parameters[[model$outcome[1]]]$column)) {
    return(columns)
  }
  equation <- new_equation(model$nodes, model$outcome[1])
  joined <- kind_of(equation)$join(equation, columns[model$outcome])
  c(columns[-model$outcome], rlang::set_names(list(joined), outcome_name(model)))
}

# Categories get their labels back. Noise is additive, so a variable that was never negative can be
# drawn so, and then gets its least value. That is not done where it would hide an intervention.
as_recorded <- function(columns, model, fixed) {
  graph <- list(edges = edges_of(model), order = order_of(model))
  is_moved <- spread_from(graph, t(seq_along(columns) %in% fixed$positions)) |
    length(fixed$sources) > 0
  Map(function(column, name, coding, is_moved) {
    if (!is.null(model$levels[[name]])) {
      return(as_categories(column, model$levels[[name]]))
    }
    if (isTRUE(coding$least >= 0) && !is_moved) replace(column, column < 0, coding$least) else
      column
  }, columns, model$nodes$name, model$nodes$coding, c(is_moved))
}

# As `stats::simulate()` describes it.
seed_attribute <- function(seed) {
  if (!is.null(seed)) {
    return(structure(seed, kind = as.list(RNGkind())))
  }
  if (!exists(".Random.seed", globalenv())) stats::runif(1)
  get(".Random.seed", globalenv())
}

#' @export
simulate.paralingam_groups <- simulate.paralingam

# The `positions` of the nodes that are fixed and their `values`, and the covariates' `sources`.
fixed_values <- function(intervene, model, rows) {
  if (length(intervene) == 0) {
    return(list())
  }
  if (!rlang::is_dictionaryish(intervene)) {
    fail_argument("intervene", "a list with each variable named once, such as `list(dose = 1)`",
                  intervene)
  }
  intervene <- as.list(intervene)
  is_given <- names(intervene) %in% model$covariates$sources
  for (k in seq_along(intervene)) {
    if (!is_given[k]) intervene[[k]] <- coded_value(intervene[[k]], model, names(intervene)[k])
    check_fixed_value(intervene[[k]], rows, is_given[k])
  }
  nodes <- lapply(names(intervene)[!is_given], locate_nodes, model, "intervene")
  if (!all(has_traits(model$nodes, "one_number")[unlist(nodes)])) {
    fail("argument", "`intervene` cannot fix a survival outcome.",
         "It causes nothing in the graph.")
  }
  fixed <- list(positions = unlist(nodes), values = rep(intervene[!is_given], lengths(nodes)),
                sources = intervene[is_given])
  for (k in seq_along(fixed$positions)) {
    equation <- new_equation(model$nodes, fixed$positions[k])
    kind_of(equation)$check_values(equation, fixed$values[[k]])
  }
  fixed
}

# A variable of categories takes their names, and one of two takes 0 and 1 as well.
coded_value <- function(value, model, name) {
  levels <- model$levels[[name]]
  is_named <- length(levels) > 2 && is.atomic(value) || length(levels) == 2 && is_categorical(value)
  if (is_named) as_codes(value, levels, name) else
    if (is.logical(value)) as.double(value) else value
}

check_fixed_value <- function(value, rows, is_given) {
  is_usable <- if (is.numeric(value)) all(is.finite(value)) else is_given && is.atomic(value)
  if (!is_usable || anyNA(value) || !length(value) %in% c(1, rows)) {
    noun <- if (is_given) "value" else "finite number"
    fail_argument("intervene", paste("made of 1 or", counted(rows, noun)), value)
  }
}
