#' Learn a causal graph from a table as it was measured
#'
#' The estimator to start with. It takes curved effects, skewed concentrations, counts, scores,
#' categories and detection limits as they are. Each variable is a sum of one term for each parent,
#' plus noise, on a scale of its own. The search is that of [sparse_lingam()], so variables may
#' outnumber rows.
#' [variable_types()] says what was taken for each variable, and [edge_curves()] gives the terms.
#' `vignette("measured")` shows it at work, and `vignette("accuracy")` sets it beside other methods.
#'
#' # Variables
#' | the column | as a child | as a parent |
#' | --- | --- | --- |
#' | numbers | additive noise of any shape | a line or a curve |
#' | numbers with a floor or a ceiling | censored regression | the same, and a step at the limit |
#' | two values, of any type | logistic regression | a difference |
#' | an ordered factor, or numbers with 3 to 5 values | ordered logit | a line, or its levels |
#' | a factor, or text | multinomial logit | its levels |
#'
#' A factor may have up to 50 levels. Text is put in alphabetical order, so make a score an
#' `ordered()` factor. If the parents separate a variable's levels, its weights get the prior that
#' [sparse_lingam()] describes, and the fit warns.
#'
#' **Scales.** A variable without negative values is used as it is, or as its square root or its
#' log, whichever suits its own equation and its children's. If it has zeros, its least positive
#' value is added first, which for counts gives `log1p()`.
#'
#' **Limits.** The least or the greatest value is a limit if it holds at least 5 rows and 2% of
#' them, and over three times as many as its neighbours would suggest. It may be recorded as the
#' limit itself, as half of that, or as 0. A heap of true zeros, as of a dose, is treated alike. The
#' slopes into such a variable come from differences between pairs of rows, and hold for noise of
#' any shape.
#'
#' **Curves** are natural cubic splines with 4 degrees of freedom. Beyond the 2.5% and 97.5%
#' quantiles of the parent they go on as lines, on its scale.
#'
#' # The score
#' Each variable adds twice its negative log likelihood. The density of additive noise is a kernel
#' estimate, in which a value that was rounded or censored counts by its probability. An edge has
#' 1.2 times the price that it has in [sparse_lingam()], and each further coefficient of its term
#' costs `log(n)`. No random numbers are drawn, and the result does not depend on `threads`, on
#' units, or on the order of the rows or the columns, apart from ties.
#'
#' Two faults of an equation can pay for false edges, so each edge must then pass one more test.
#' Beside a parent with a limit, it must pay in the rows where that parent was measured. Where the
#' parents' effects multiply or the spread follows the mean, it must pay once those are allowed for.
#'
#' # Experiments
#' `targets` work as in [sparse_lingam()]. A variable's scale and limits come from its own rows, so
#' a knockout's zeros are no floor. Shifts are on that scale.
#'
#' # What it cannot do
#' Effects that multiply, and hidden common causes, are outside the model: use [check_edges()] and
#' [bootstrap_lingam()]. A line between two variables with Gaussian noise has no direction of its
#' own, and neither has an edge between two factors. Covariates act as lines on each variable's
#' scale, unless their formula has a spline. A bootstrap keeps the fit's scales, knots and limits,
#' and chooses edges and curves anew.
#'
#' # Time and memory
#' It is slow where hundreds of variables have many parents each. If their effects are linear, use
#' [sparse_lingam()]. `vignette("accuracy")` times both.
#'
#' The search needs about 130 bytes for each pair of variables, or 130 MB for 1,000, and 100 for
#' each cell of the table. Naming variables as `sinks` in the prior saves most of their share.
#'
#' @inheritParams sparse_lingam
#' @param X A data frame, whose columns are numbers, logicals, factors or text, or any table that
#'   [sparse_lingam()] takes. At least 10 rows.
#' @param curves `TRUE`, `FALSE`, or the names of the variables whose effects may be curves. A line
#'   in an ordered factor gives its levels equal steps.
#' @param scales `TRUE`, `FALSE`, or the names of the variables that may get another scale.
#' @param limits `NULL` finds floors and ceilings, and `FALSE` takes none. A list gives them for the
#'   variables that it names, as in `list(crp = c(0.3, Inf))`, and they are found for the rest.
#'   Values at or beyond a limit are censored.
#' @return A fit as from [paralingam()], with one vertex for each variable.
#'   [tidy()][tidy.paralingam] gives each edge's `shape`, and the `scale` of its weight.
#' @seealso [The overview][paralingam-package], for the other estimators and what to ask of a fit.
#' @examples
#' set.seed(1)
#' age <- runif(500, 20, 80)
#' crp <- pmax(exp(((age - 45) / 20)^2 + runif(500, -2, 1)), 0.3)
#' stage <- ordered(findInterval(log(crp) + rlogis(500), c(0, 1, 2.5)))
#' fit <- additive_lingam(data.frame(stage, crp, age))
#' fit
#' variable_types(fit)
#' plot(fit, type = "curves")
#' @export
additive_lingam <- with_fit_options(
  without = c("edges", "backend", "search"),
  function(X, ..., targets = NULL, max_parents = NULL, curves = TRUE, scales = TRUE,
           limits = NULL) {
    settings <- checked_options()
    if (!is.null(max_parents)) settings$max_parents <- check_count(max_parents, "max_parents", 0)
    settings$curves <- checked_choice(curves, "curves")
    settings$scales <- checked_choice(scales, "scales")
    settings$limits <- checked_limits(limits)
    check_search_memory(X, settings$prior, function(rows, variables, sinks) {
      additive_bytes(rows, variables, sinks, if (isFALSE(curves)) 1 else 4)
    }, targets)
    estimate("additive", X, settings, target_labels(targets))
  }
)

estimator_additive <- function() {
  new_estimator(
    label = "Additive LiNGAM", entry = additive_lingam, fit = fit_additive, needs_more_rows = FALSE,
    roles = c("outcome", "imputation", "targets"), coded = all_levels,
    resampling = half_resampling,
    types = c("linear", "transformed", "censored", "logistic", "ordinal", "multinomial"),
    tune = function(data, settings) {
      check_rows_for_search(data)
      check_named_variables(data, settings)
      settings
    },
    # Weights on different scales could not be compared.
    for_replicates = function(model) list(codings = model$nodes$coding[measured_nodes(model)]),
    caveats = function(model) c(separation_caveats(model), derived_caveats(model))
  )
}

checked_choice <- function(value, name) {
  if (is.factor(value) || is.character(value)) {
    return(check_names(value, name))
  }
  if (!rlang::is_bool(value)) fail_argument(name, "TRUE, FALSE or names of variables", value)
  value
}

checked_limits <- function(limits) {
  if (length(limits) == 0 || isFALSE(limits)) {
    return(if (isFALSE(limits)) FALSE)
  }
  example <- "such as `list(crp = c(0.3, Inf))`"
  if (!is.list(limits) || !rlang::is_dictionaryish(limits)) {
    fail_argument("limits", paste("a list with each variable named once,", example), limits)
  }
  Map(checked_ends, as.list(limits), names(limits), example)
}

checked_ends <- function(ends, name, example) {
  is_pair <- length(ends) == 2 && (is.numeric(ends) || all(is.na(ends)))
  if (is_pair) ends <- as.double(ifelse(is.na(ends), c(-Inf, Inf), ends))
  if (!is_pair || ends[1] >= ends[2]) {
    fail("argument", paste0("The `limits` of ", quoted(name), " must be a floor and a greater ",
                            "ceiling, ", example, "."), columns = name)
  }
  ends
}

check_named_variables <- function(data, settings) {
  named <- list(curves = settings$curves, scales = settings$scales, limits = names(settings$limits))
  for (argument in names(Filter(is.character, named))) {
    locate(named[[argument]], c(data$variables, data$dropped), argument)
  }
  for (name in intersect(named$limits, data$variables)) {
    check_limits_fit(data, name, settings$limits)
  }
  scaled <- if (is.character(named$scales)) which(data$variables %in% named$scales)
  unfit <- data$variables[scaled][data$facts$least[scaled] < 0 |
                                    data$variables[scaled] %in% names(data$levels)]
  if (length(unfit) > 0) {
    fail("argument", paste0("`scales` names ", name_list(unfit), ", but only numbers that are ",
                            "never negative can have another scale."), columns = unfit)
  }
}

check_limits_fit <- function(data, name, limits) {
  x <- data$values[, data$variables == name]
  ends <- limits[[name]]
  if (name %in% names(data$levels)) {
    fail("argument", paste0("`limits` names ", quoted(name), ", which holds categories."),
         columns = name)
  }
  if (any(is.finite(ends)) && length(unique(x[x > ends[1] & x < ends[2]])) < 3) {
    fail("argument", paste0("Under three values of ", quoted(name), " lie within its `limits`."),
         paste0("Its values run from ", format(min(x)), " to ", format(max(x)),
                ". Check the units."),
         columns = name)
  }
}

# The table in several copies, each variable's `width` of columns, and their correlations.
additive_bytes <- function(rows, variables, sinks, width) {
  parents <- width * (variables - min(sinks, variables))
  8 * (rows * (9 * variables + parents) + parents * (parents + sinks)) + min(3e8, 3e4 * variables)
}

fit_additive <- function(data, settings, prior) {
  adjusted <- data
  data$values <- data$unadjusted %||% data$values
  values <- data$values
  codings <- settings$codings %||% find_codings(values, data, settings)
  lists <- prior_lists(prior, data$variables)
  widths <- vapply(codings, function(coding) max(1, length(coding$knots) - 1), numeric(1))
  bytes <- additive_bytes(nrow(values), ncol(values), sum(lists$is_sink),
                          if (isFALSE(settings$curves)) 1 else mean(widths))
  check_memory(bytes, search_memory_advice)
  options <- list(
    penalty = settings$penalty, max_parents = most_parents(data, settings, lists),
    codings = lapply(seq_along(codings), function(k) {
      borders <- cell_borders(codings[[k]], values[, k], imputation_count(data))
      c(codings[[k]], list(powers = codings[[k]]$power, borders = borders))
    }),
    effective_rows = effective_rows(data),
    covariates = data$covariates %||% values[, 0, drop = FALSE],
    simd = simd_level(), threads = settings$threads %||% default_threads(length(values) > 2000)
  )
  search_experiments(lists, adjusted, settings, function(lists, experiments) {
    result <- core_fit_additive(values, lists, c(options, list(experiments = experiments)),
                                settings$report)
    if (!is.null(result$failure)) fail_memory(bytes, search_memory_advice)
    additive_model(result, codings, data, settings, lists)
  })
}

additive_model <- function(result, codings, data, settings, lists) {
  values <- data$values
  if (is.null(settings$codings)) {
    codings <- lapply(seq_along(codings), function(k) {
      with_scale(codings[[k]], result$powers[k], values[, k])
    })
  }
  started <- Sys.time()
  parts <- parted_edges(result[c("from", "to", "is_curved")], ncol(values), settings$shifting)
  model <- additive_graph(replace(result, names(parts$edges), parts$edges), codings, data)
  model$nodes$shifts <- parts$shifts
  model <- with_fitted_terms(model, data)
  check_none_determined(data, lists, replace(rep(1, ncol(values)), model$nodes$determined, 0))
  model$stats$edge_seconds <- as.double(Sys.time() - started, "secs")
  model
}

type_of_coding <- function(coding) {
  if (!is_continuous(coding)) {
    return(if (length(coding$knots) <= 2) "logistic" else
      c(ordered = "ordinal", nominal = "multinomial")[[coding$measurement]])
  }
  if (has_limits(coding)) "censored" else if (coding$power == 1) "linear" else "transformed"
}

# A model whose equations have yet to be fitted.
additive_graph <- function(result, codings, data) {
  count <- length(codings)
  nodes <- new_nodes(data$variables)
  nodes$type <- vapply(codings, type_of_coding, character(1))
  nodes$coding <- codings
  nodes$parameters <- Map(function(coding, type) {
    if (type == "logistic") logistic_parameters(coding$least, coding$greatest)
  }, codings, nodes$type)
  unknown <- rep(NA_real_, count)
  estimates <- c(scaled_predictors(data$values)[c("center", "scale")],
                 list(intercept = unknown, sigma = unknown, determined = logical(count),
                      skewness = unknown, kurtosis = unknown))
  zeros <- numeric(length(result$to))
  model <- new_model(nodes, order(result$order), estimates,
                     c(result[c("from", "to")], list(estimate = zeros, standardized = zeros)),
                     nrow(data$values), result$stats, result[c("score", "base_price")])
  model$edges$is_curved <- result$is_curved
  model$nodes <- with_terms(model$nodes, model$edges)
  if (!is.null(data$covariates)) {
    model$covariates <- list(aliasing = list(aliasing_of(data$covariates, data$adjustment)),
                             shares = data$adjustment$share,
                             slopes = matrix(0, ncol(data$covariates), count))
  }
  model
}

with_fitted_terms <- function(model, data) {
  data$outcome <- NULL
  equations <- refitted_equations(equations_of(model), model$nodes, data)
  model <- with_equations(model, equations)
  nodes <- model$nodes
  observed <- observed_of(nodes, data)
  unexplained <- replace(nodes$sigma / spreads_of(nodes), !has_residuals(nodes), 1)
  unexplained[core_column_facts(without_perturbed(data$values, data))$constant] <- 1
  noisy <- which(has_residuals(nodes) & unexplained >= determined_share)
  noise <- without_perturbed(noise_in(equations[noisy], observed), data, nodes$name[noisy])
  z <- noise / rep(nodes$sigma[noisy], each = nrow(noise))
  z <- z - rep(colMeans(z, na.rm = TRUE), each = nrow(z))
  squares <- z * z
  variances <- colMeans(squares, na.rm = TRUE)
  model$nodes$skewness[noisy] <- colMeans(squares * z, na.rm = TRUE) / variances^1.5
  model$nodes$kurtosis[noisy] <- colMeans(squares * squares, na.rm = TRUE) / variances^2
  model$nodes$determined <- unexplained < determined_share
  model$nodes$sigma[model$nodes$determined] <- 0
  dependences <- model$edges[unexplained[model$edges$to] <= near_share, ]
  # A weight on a scale, or through a curve, is no factor of the column itself.
  dependences$estimate[!is_linear(nodes)[dependences$to]] <- NA
  model$diagnostics$dependences <- as.list(dependences[c("from", "to", "estimate")])
  is_shrunk <- vapply(equations, function(equation) isTRUE(equation$parameters$shrunk > 0), TRUE)
  model$diagnostics$separated <- nodes$name[is_shrunk]
  model
}
