# An outcome is a last variable, with any kind of equation that can read it. It takes no part in the
# order. The model notes its nodes as `outcome`: one, or one for each competing cause.

role_outcome <- function() {
  new_role(
    is_in = function(data) !is.null(data$outcome),
    is_given = function(X, options) !is.null(options$outcome),
    refuse = function(estimator) {
      fail("outcome", paste(estimator$label, "does not take an outcome."), "`paralingam()` does.")
    },
    read = formula_reader("outcome", with_outcome_values), by_row = "outcome",
    needed = function(data) {
      rlang::set_names(list(data$outcome), column_of(outcome_vertices(data)[[1]]))
    },
    check = check_events, finish = with_outcome,
    restore = function(data, model) {
      nodes <- model$nodes
      parameters <- lapply(model$outcome, function(node) nodes$parameters[[node]])
      replace(data, "response", list(list(name = nodes$name[model$outcome],
                                          type = nodes$type[model$outcome[1]],
                                          parameters = parameters)))
    },
    arguments = function(models, changed) list(outcome = outcome_name(models[[1]])),
    describe = outcome_text, caveats = outcome_caveats, rank = 4
  )
}

# The `name`, `type` and `parameters` of each.
outcome_vertices <- function(data) {
  response <- data$response
  Map(function(name, parameters) list(name = name, type = response$type, parameters = parameters),
      response$name, response$parameters, USE.NAMES = FALSE)
}

column_of <- function(vertex) vertex$parameters$column %||% vertex$name

# Its name as one column of a table, or NULL.
outcome_name <- function(model) {
  if (!is.null(model$outcome)) column_of(new_equation(model$nodes, model$outcome[1]))
}

# The `events` or `size` of a vertex's kind, in one table.
outcome_count <- function(vertex, data, which = "events") {
  kind_of(vertex)[[which]](vertex, data$outcome) / imputation_count(data)
}

# For messages: nothing, unless the vertex is one of competing causes.
of_cause <- function(vertex, before = " of ") {
  if (column_of(vertex) != vertex$name) paste0(before, quoted(vertex$name))
}

check_events <- function(data, where) {
  for (vertex in outcome_vertices(data)) {
    count <- outcome_count(vertex, data)
    if (count < 2) {
      fail("no_events",
           paste0("The outcome has ", counted(count, "event"), of_cause(vertex), where,
                  if (data$omitted > 0) " in the complete rows", ", too few to fit."),
           if (length(data$response$name) > 1) "Merge that cause with another, or censor it." else
             "Check how the event is coded.", columns = vertex$name)
    }
  }
}

with_outcome <- function(model, data, settings, prior) {
  model$outcome <- nrow(model$nodes) + seq_along(data$response$name)
  model$nodes <- Reduce(function(nodes, vertex) with_outcome_node(nodes, vertex, data),
                        outcome_vertices(data), model$nodes)
  if (is.null(model$edges)) {
    return(model)
  }
  if (!is.null(data$covariates)) {
    slopes <- model$covariates$slopes
    model$covariates$slopes <- cbind(slopes, matrix(0, nrow(slopes), length(model$outcome)))
  }
  tables <- lapply(tables_of(data), samples_of, nodes = model$nodes)
  diagnostics <- list()
  for (node in model$outcome) {
    samples <- lapply(tables, set_with, node = node)
    model <- with_outcome_parents(model, node, samples, data, settings, prior)
    diagnostics <- c(diagnostics, list(model$diagnostics$outcome))
  }
  if (length(diagnostics) > 1) model$diagnostics$outcome <- diagnostics
  model
}

# For each vertex, its numbers of `events` and `predictors`, and the names of those that are
# `unbounded` or `barred`. A model with one vertex stores them bare.
outcome_diagnostics <- function(model) {
  found <- model$diagnostics$outcome
  if (length(model$outcome) == 1 && !is.null(found)) list(found) else found
}

with_outcome_parents <- function(model, node, samples, data, settings, prior) {
  equation <- new_equation(model$nodes, node)
  events <- outcome_count(equation, data)
  size <- outcome_count(equation, data, "size")
  rules <- outcome_rules(prior, model, node)
  rules$price <- imputed_price(settings$penalty * max(log(size), 2 * log(length(rules$allowed))),
                               data$imputed_outcome %||% 0)
  rules$column_price <- imputed_price(max(1, settings$penalty) * log(size),
                                      data$imputed_outcome %||% 0)
  rules$most <- min(settings$max_parents, events)
  equation <- if (identical(settings$edges, "ols")) {
    replace(equation, "parents", list(rules$allowed))
  } else {
    with_chosen_parents(equation, samples, rules, events)
  }
  model <- with_outcome_equation(model, equation, samples, data)
  model$diagnostics$outcome$barred <- barred_causes(equation, samples, rules, model$nodes)
  model
}

# The names of the sinks that would clearly pay for an edge into the outcome, or NULL.
barred_causes <- function(equation, samples, rules, nodes) {
  if (length(rules$sinks) > 0) {
    gains <- Reduce(`+`, lapply(samples, function(sample) {
      score_statistics(fit_equation(equation, sample), sample, equation, rules$sinks,
                       rules$column_price)
    })) / length(samples)
    is_clear <- gains > max(rules$price, stats::qchisq(1 - 0.005 / length(gains), 1))
    if (any(is_clear)) nodes$name[rules$sinks[is_clear]]
  }
}

# Without the parents that are aliased.
with_outcome_equation <- function(model, unfitted, samples, data) {
  fits <- lapply(samples, fit_equation, equation = unfitted)
  equation <- with_estimates(unfitted, fits, samples[[1]])
  if (anyNA(equation$weights)) {
    unfitted$parents <- unfitted$parents[!is.na(equation$weights)]
    return(with_outcome_equation(model, unfitted, samples, data))
  }
  count <- length(equation$parents)
  model$edges <- rbind(model$edges, plain_frame(list(
    from = equation$parents, to = rep(equation$node, count), kind = rep("directed", count),
    estimate = numeric(count), standardized = numeric(count),
    is_curved = if (is_coded(model$nodes)) equation$parents %in% equation$curved
  )))
  model$nodes <- with_terms(model$nodes, model$edges)
  if (!is.null(data$covariates)) equation$slopes[is.na(equation$slopes)] <- 0
  predictors <- c(data$recipe$names[!as.logical(equation$aliasing$is_aliased)],
                  model$nodes$name[equation$parents])
  model$diagnostics$outcome <- list(
    events = outcome_count(equation, data),
    predictors = length(predictors) + extra_columns(equation) - sum(is_absorbed(equation)),
    unbounded = predictors[mean_of(fits, "is_unbounded") > 0]
  )
  if (!is.null(model$diagnostics$log_likelihood)) {
    model$diagnostics$log_likelihood <-
      model$diagnostics$log_likelihood - mean_of(fits, "deviance") / 2
  }
  with_equations(model, list(equation))
}

with_outcome_node <- function(nodes, vertex, data) {
  node <- nrow(nodes) + 1L
  response <- kind_of(vertex)$response(vertex, data)
  units <- scaled_predictors(response[, ncol(response), drop = FALSE])
  fields <- c(vertex[c("name", "type")], units[c("center", "scale")],
              list(role = "variable", column = node, lag = 0L, place = node, determined = FALSE,
                   parameters = list(NULL), coding = list(NULL), curved = list(integer()),
                   shifts = list(numeric()), has_terms = FALSE))
  nodes <- Map(function(column, name) c(column, fields[[name]] %||% NA), nodes, names(nodes))
  strata <- if (has_field(vertex, "risks")) strata_weights(data$recipe)
  if (!is.null(strata)) vertex$parameters$strata <- strata
  with_parameters(plain_frame(nodes), node, list(vertex$parameters))
}

# The nodes that the prior leaves `allowed` as the parents of `node`, the `required` ones, and those
# that it bars only as `sinks`.
outcome_rules <- function(prior, model, node) {
  nodes <- model$nodes
  into <- function(arcs) arcs$from[arcs$to == nodes$name[node]]
  is_required <- nodes$name %in% into(prior$whitelist)
  if (any(is_required & nodes$determined)) {
    fail_prior_determined(nodes$name[is_required & nodes$determined])
  }
  is_barred <- nodes$name %in% c(nodes$name[model$outcome], into(prior$blacklist)) |
    nodes$determined
  is_sink <- nodes$name %in% setdiff(prior$sinks, prior$last)
  list(allowed = which(!is_barred & !is_sink), required = which(is_required),
       sinks = which(!is_barred & is_sink))
}

outcome_text <- function(model) {
  equation <- new_equation(model$nodes, model$outcome[1])
  kind <- kind_of(equation)
  weights <- kind$weights_text(equation, model$levels[[equation$name]])
  states <- equation$parameters$states
  if (is.null(states)) {
    return(paste0("Outcome: ", encodeString(equation$name), ", with a ", kind$label, " equation. ",
                  "Weights into it are ", weights, "."))
  }
  paste0("Outcome: ", encodeString(outcome_name(model)), ", where ", quoted(states[1]),
         " is censoring, with a ", kind$label, " equation for ", if (length(states) > 2) "each of ",
         name_list(states[-1], 8), ". Weights into ",
         if (length(states) > 2) "them are cause-specific " else "it are ", weights, ".")
}

outcome_caveats <- function(model) {
  found <- outcome_diagnostics(model)
  do.call(c, lapply(seq_along(found), function(k) {
    vertex_caveats(found[[k]], new_equation(model$nodes, model$outcome[k]), model)
  }))
}

vertex_caveats <- function(outcome, vertex, model) {
  caveats <- list()
  if (length(outcome$unbounded) > 0) {
    problem <- paste0("The outcome", of_cause(vertex, " "), " is separated by ",
                      name_list(outcome$unbounded), ", so the size of ",
                      ngettext(length(outcome$unbounded), "its", "their"),
                      " effect on it is not known.")
    caveats$separation <- new_caveat("separation", problem, columns = outcome$unbounded, c(
      problem, "The usual cause is a rare level with no events, or only events. Merge such levels."
    ))
  }
  if (length(outcome$barred) > 0) {
    problem <- paste0("The data support an edge into the outcome", of_cause(vertex, " "), " from ",
                      name_list(outcome$barred), ", which `sinks` forbids.")
    caveats$barred <- new_caveat("barred_cause", problem, columns = outcome$barred, c(
      problem, "The effect then goes to other variables.",
      "To put a variable last but let it cause the outcome, use `prior_knowledge(last = )`."
    ))
  }
  if (outcome$events < 5 * outcome$predictors) {
    problem <- paste0("The outcome has only ", counted(outcome$events, "event"), of_cause(vertex),
                      in_group(model$group), " for ",
                      counted(outcome$predictors, "coefficient"), ".")
    caveats$few_events <- new_caveat("few_events", problem, c(
      problem, "With under five events for each, effects on it are overstated.",
      "Use fewer covariates."
    ))
  }
  unname(caveats)
}
