#' A graph for each visit of a cohort
#'
#' For many subjects and few visits, when the mechanism may change from one visit to the next. Each
#' visit's variables are regressed on those of the `lags` visits before, across subjects, and the
#' residuals give that visit's causal order. Same-visit and lagged edges are then chosen together.
#'
#' A visit uses the subjects that are complete for it and for its lags, so subjects may drop out or
#' miss a visit. That is sound if missing a visit depends only on those lags and the covariates. If
#' it depends on the values that the missed visit would have had, as when the sickest stay away,
#' weights are biased and false edges appear among that visit's variables, and nothing in the data
#' shows it. Either way, later visits describe only those who stayed. Visits need not be evenly
#' spaced.
#'
#' The first `lags` visits lack some of their past. Whatever that past did to two variables looks
#' like an edge between them, so trust those visits less. Subjects have no levels of their own here:
#' lasting differences between them pass for lagged edges, and the fit warns if it sees a sign of
#' that. [var_lingam()] with `subject_effects` allows for them.
#'
#' @inheritParams paralingam
#' @param X A long table, with a row for each visit of each subject.
#' @param id,visit The name of a column of `X`, or one value for each row. Visits are numbers, an
#'   ordered factor, or evenly spaced dates that the subjects share. At most 100.
#' @param lags How many earlier visits can act on a visit.
#' @param covariates As for [paralingam()]. They may be fixed or vary with time, and each visit has
#'   its own effects of them. One that nobody has at a visit, such as the days since the last one at
#'   the first, is left out there.
#' @param na_action By default, a row with a missing value counts as a missed visit.
#' @param prior What is known, from [prior_knowledge()]. It holds at every visit, except for arcs
#'   that have a `visit`.
#' @return A fit as from [paralingam()], with a vertex for each variable at each visit, named as in
#'   `bili.2`. [tidy()][tidy.paralingam] and [total_effects()] give the `visit` of the effect and
#'   the `lag` of the cause, and [glance()][tidy.paralingam] each visit's number of subjects.
#'   [adjacency_matrix()] and [causal_order()] take a `visit`. [bootstrap_lingam()] draws halves of
#'   the subjects.
#' @references Kadowaki K, Shimizu S, Washio T (2013). Estimation of causal structures in
#'   longitudinal data using non-Gaussianity. *IEEE International Workshop on Machine Learning for
#'   Signal Processing*.
#' @examples
#' set.seed(1)
#' first <- data.frame(id = 1:400, visit = 1, dose = runif(400))
#' first$level <- first$dose + runif(400)
#' second <- data.frame(id = 1:400, visit = 2, level = 0.6 * first$level + runif(400))
#' second$dose <- runif(400) - 0.8 * second$level
#'
#' fit <- longitudinal_lingam(rbind(first, second[1:300, ]), "id", "visit")
#' fit
#' plot(fit)
#' total_effects(fit, "dose", "level")
#' @export
longitudinal_lingam <- with_fit_options(
  without = c("outcome", "na_action"),
  function(X, id, visit, lags = 1, ..., na_action = "omit") {
    settings <- checked_options()
    if (missing(id) || missing(visit)) {
      fail("argument", "`id` and `visit` are both needed.",
           "Name their columns, as in `longitudinal_lingam(X, \"patient\", \"visit\")`.")
    }
    settings$lags <- check_count(lags, "lags")
    estimate("longitudinal", X, settings, list(id = id, visit = visit))
  }
)

most_visits <- 100

estimator_longitudinal <- function() {
  new_estimator(
    label = "Longitudinal LiNGAM", entry = longitudinal_lingam, fit = fit_longitudinal,
    roles = "visits", tune = checked_visits, resampling = half_resampling, caveats = visit_caveats
  )
}

checked_visits <- function(data, settings) {
  count <- length(data$visits)
  if (count > most_visits || stats::median(tabulate(data$time, count)) < 3) {
    fail("too_many_visits",
         paste0("`visit` has ", counted(count, "value"), " for ",
                counted(length(unique(data$subject)), "subject"), ". Subjects must share their ",
                "visits, and the limit is ", most_visits, "."),
         numbering_advice, "For long series, use `var_lingam()`.")
  }
  if (count <= settings$lags) {
    fail("too_few_visits",
         paste0("With ", counted(settings$lags, "lag"), " there must be more visits than that, ",
                "and there ", ngettext(count, "is ", "are "), count, "."),
         if (count == 1) "For one visit, use `paralingam()`." else "Use fewer lags.")
  }
  check_width(count * length(data$variables), "X")
  report_covariate_gaps(data, settings, subject_means(1 - is.na(data$covariates), data$time) > 0)
  settings
}

fit_longitudinal <- function(data, settings, prior) {
  check_prior_visits(prior, data)
  nodes <- visit_nodes(data$variables, data$visits)
  observed <- observed_of(nodes, data)
  samples <- lapply(visit_sets(data, observed), sample_of, observed)
  check_enough_subjects(samples, data)
  models <- lapply(seq_along(samples), function(visit) {
    fit_visit(samples[[visit]], data$variables, data$visits[visit], settings, prior)
  })
  model <- joined_visits(models, samples, nodes)
  model$visits <- list2DF(list(visit = data$visits, subjects = vapply(models, `[[`, 0L, "n")))
  if (!is.null(data$covariates)) {
    firsts <- data$covariates[match(data$subject, data$subject), , drop = FALSE]
    model$covariates$is_fixed <- colSums(data$covariates != firsts | is.na(firsts) &
                                           !is.na(data$covariates), na.rm = TRUE) == 0
  }
  model$diagnose <- function() list(lasting = lasting_differences(samples, data))
  model
}

visit_nodes <- function(variables, labels) {
  visit <- rep(seq_along(labels), each = length(variables))
  nodes <- new_nodes(make.unique(paste(variables, labels[visit], sep = ".")))
  nodes$visit <- visit
  c(nodes, list(base_name = rep(variables, length(labels)), label_of_visit = labels[visit]))
}

check_enough_subjects <- function(samples, data) {
  counts <- vapply(samples, function(sample) nrow(sample$design), integer(1))
  needed <- vapply(samples, function(sample) {
    length(c(sample$nodes, sample$past)) + covariate_count(sample)
  }, numeric(1))
  short <- which(counts <= needed)
  if (length(short) > 0) {
    fail("too_few_rows",
         paste0("A visit needs more complete subjects than variables, lagged ones and covariates ",
                "included. There are too few at ", ngettext(length(short), "visit ", "visits "),
                listed(paste0(encodeString(as.character(data$visits[short])), " (", counts[short],
                              " for ", needed[short], ")")), "."),
         "Drop the rows of such visits, or use fewer lags or variables.",
         if (length(short) > length(samples) / 2) numbering_advice)
  }
}

at_visit <- function(label) paste(" at visit", encodeString(as.character(label)))

# A model of the visit's variables and their past, as for a time series.
fit_visit <- function(sample, variables, label, settings, prior) {
  nodes <- new_nodes(variables, length(sample$past) %/% length(variables))
  present <- seq_along(variables)
  design <- sample$design[, c(sample$nodes, sample$past), drop = FALSE]
  check_columns_vary(new_dataset(design, node_labels(nodes)), at_visit(label), columns = nodes$name)
  adjustment <- if (!is.null(sample$covariates)) adjust(design, sample$covariates)
  check_left_by_covariates(adjustment, nodes$name, at_visit(label))
  design <- adjustment$residuals %||% design
  shocks <- adjust(design[, present, drop = FALSE], design[, -present, drop = FALSE])
  refuse_foretold(variables[shocks$share < determined_share], at_visit(label))
  prior <- prior_at(prior, label, greatest_lag(nodes))
  flags <- prior_flags(prior, variables)
  ordered <- search_order(list(shocks$residuals), variables,
                          replace(settings, "edges", "none"), flags)
  model <- lagged_model(nodes, design, ordered, adjustment$lost, settings,
                        with_lagged_flags(flags, prior, nodes))
  if (is.null(adjustment)) model else with_adjustment(model, adjustment, sample$covariates)
}

joined_visits <- function(models, samples, nodes) {
  across <- function(take) unlist(lapply(models, take), use.names = FALSE)
  own <- function(field) across(function(model) model$nodes[[field]][variable_nodes(model$nodes)])
  arcs <- function(take) {
    lapply(c(from = "from", to = "to"), function(end) {
      renumbered <- function(model, sample) c(sample$nodes, sample$past)[take(model)[[end]]]
      unlist(Map(renumbered, models, samples))
    })
  }
  edges <- if (!is.null(models[[1]]$edges)) {
    weights <- across(function(model) model$edges$estimate)
    c(arcs(function(model) model$edges), list(estimate = weights, standardized = weights))
  }
  stats <- models[[1]]$stats
  for (field in c("pair_tests", "order_seconds", "edge_seconds")) {
    stats[[field]] <- sum(across(function(model) model$stats[[field]]))
  }
  model <- new_model(
    nodes, own("place") + (nodes$visit - 1L) * length(samples[[1]]$nodes),
    lapply(rlang::set_names(node_estimates), own), edges, sum(across(function(model) model$n)),
    stats, list(dependences = arcs(function(model) model$diagnostics$dependences),
                banned = arcs(function(model) model$diagnostics$banned)),
    fallback = Find(Negate(is.null), lapply(models, `[[`, "fallback"))
  )
  parts <- lapply(models, `[[`, "covariates")
  if (!is.null(parts[[1]])) {
    model$covariates <- list(aliasing = do.call(c, lapply(parts, `[[`, "aliasing")),
                             shares = unlist(lapply(parts, `[[`, "shares")),
                             slopes = do.call(cbind, lapply(parts, `[[`, "slopes")))
  }
  if (is.null(edges)) model else with_standardized(model)
}

# Under the model, the visit before a visit's lags predicts nothing that they do not. Gives the
# variables for which it does, by a score test over all visits that allows for unequal variances.
lasting_differences <- function(samples, data) {
  count <- length(data$variables)
  scores <- do.call(rbind, lapply(samples[-seq_len(data$lags + 1)], function(sample) {
    earlier <- utils::tail(sample$past, count) - count
    rows <- which(!is.na(sample$design[, earlier[1]]))
    known <- cbind(sample$design[rows, sample$past, drop = FALSE],
                   take_cells(sample$covariates, rows))
    if (length(rows) < ncol(known) + 10) {
      return(NULL)
    }
    left <- adjust(sample$design[rows, c(sample$nodes, earlier)], known)$residuals
    left <- scaled_predictors(left)$values
    left[, seq_len(count), drop = FALSE] * left[, -seq_len(count), drop = FALSE]
  }))
  if (!is.null(scores)) {
    data$variables[colSums(scores) > stats::qnorm(1 - 0.01 / count) * sqrt(colSums(scores^2))]
  }
}

visit_caveats <- function(model) {
  lasting <- model$diagnostics$lasting
  caveats <- list()
  if (length(lasting) > 0) {
    problem <- paste0("Subjects seem to have levels of their own in ", name_list(lasting), ".")
    caveats$lasting <- new_caveat(
      "subject_levels", paste(problem, "The lagged edges cannot be trusted."), columns = lasting,
      c(problem, "Such levels pass for lagged effects.", subject_effects_advice,
        "A memory longer than `lags` gives the same sign, and more lags then remove it.")
    )
  }
  visits <- model$visits
  width <- sum(model$nodes$visit == 1) * pmin(seq_len(nrow(visits)), model$settings$lags + 1)
  shares <- (visits$subjects - lost_freedom(model)[!duplicated(model$nodes$visit)]) / width
  if (min(shares) < 10) {
    problem <- paste0("With under ", if (min(shares) < 2) "two" else "ten", " subjects a variable ",
                      "and lag, the order is unreliable at ",
                      ngettext(sum(shares < 10), "visit ", "visits "),
                      listed(encodeString(as.character(visits$visit[shares < 10]))), ".")
    warning <- if (min(shares) < 2) c(problem, "Drop those visits, or use fewer variables.")
    caveats$few <- new_caveat("few_rows", problem, warning)
  }
  unname(caveats)
}
