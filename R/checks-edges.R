#' Which edges can be trusted?
#'
#' Says of each edge what its direction rests on, and whether its residuals show a problem.
#'
#' # The direction
#' `oriented_by` is the first of these that holds.
#' * `"prior"`: the reverse was ruled out beforehand, by the prior, by time, or because the edge
#'   leads to the outcome.
#' * `"experiment"`: with `targets`, perturbing the cause moved the effect the way that the edge
#'   says. Or perturbing the effect left the cause where it was, although the reverse would have
#'   moved it. Both are tests of means, at level `alpha`.
#' * `"structure"`: every equivalent graph that those two allow agrees, so the direction would hold
#'   with Gaussian noise too. Pruning a weak edge can make a structure that is not there. So a
#'   variable counts as a collider between two others, or as a link between them, only if their
#'   partial correlations with and without it say so, by a likelihood ratio at the 1% level.
#' * `"noise"`: the edge is significantly more likely than its reverse, given the other parents of
#'   both ends. This is Vuong's test at level `alpha`, on the entropies that [paralingam()] uses. It
#'   is not made for a logistic equation, and each group has only its own rows.
#' * `"nothing"`: the direction is a guess.
#'
#' A detection limit or a short scale makes a variable non-Gaussian whatever lies behind it, and so
#' makes it look like a cause. So where the cause has at most seven values, or a heap of 5% of the
#' rows at its least or greatest, the effect's noise must also favour the direction by itself. Where
#' only the effect is so, the cause's must.
#'
#' After [additive_lingam()], both ends are fitted again each way round, with their own kinds of
#' equation and with a line or a curve, and their likelihoods are compared. The edge must also be at
#' least `1 / alpha` times as likely as its reverse. The tests below then use the residuals of the
#' fitted terms, on each variable's scale.
#'
#' # Problems
#' `problem` is the first of these whose p-value is at most `alpha`, after Holm's adjustment over
#' all the tests of all the edges, and otherwise `"none"`.
#' * `"curvature"`: three curved terms in the cause improve the equation.
#' * `"spread"`: the size of the residuals, about that curve, changes with the cause.
#' * `"dependence"`: the residuals of the two ends fail the test of [check_assumptions()].
#'
#' Curvature or a changing spread can make the fit turn an edge round, and it then shows both. So
#' where the reverse shows only one of the two, at the 1% level, `problem` names that one, and the
#' noise is not taken to orient the edge.
#'
#' **These are symptoms.** A hidden common cause or a wrong direction can produce any of them, and a
#' problem casts doubt on `oriented_by` too. A finding can spill over to other edges into the same
#' variable. `"none"` is no proof: a Gaussian hidden cause leaves no trace. With very many rows,
#' departures too small to matter are found, so look at the plot.
#'
#' An edge into a category, or a censored value or time, is tested for curvature. Logistic and Cox
#' equations also get the tests of [check_assumptions()], which cover the variables that they leave
#' out, and whose findings are printed. An edge whose hazards are not proportional has the problem
#' `"dependence"`.
#'
#' `problem` is `NA` where nothing can be tested: into a determined variable, and for lagged edges
#' beside subjects' own levels. Over imputations each test has its median p-value, and imputed
#' values hide curvature.
#' `vignette("edges")` gives the measured rates of false alarms and of detection.
#'
#' @inheritParams check_assumptions
#' @param alpha The chance of finding any problem when the model holds. Groups share it.
#' @param x The result of `check_edges()`, or some of its rows.
#' @return A data frame with a row for each edge, which prints in words and can be
#'   [drawn][plot.paralingam_edge_checks]. `tidy()` gives it as a plain data frame.
#' * `from` and `to`, with `group`, `visit` and `lag` where they apply.
#' * `oriented_by` and `problem`.
#' * `log_ratio`, the log likelihood ratio of the edge to its reverse, and its `p.direction`.
#' * `p.curvature`, `p.spread` and `p.dependence`, which are adjusted.
#' * `reverse_is_simpler`: whether `problem` is that of the reversed edge.
#' * With `targets`, `refuted`: perturbing the cause did not move the effect, and the equation needs
#'   a shift to undo the edge in those rows. None is marked if shifts off target would explain so
#'   many. Each equation is tested in its own rows.
#' @seealso [confounded_lingam()] allows for hidden common causes.
#' @examples
#' set.seed(1)
#' dose <- runif(1000, 0, 3)
#' level <- dose + runif(1000)
#' fit <- paralingam(data.frame(dose, level, response = level + 0.2 * level^2 + runif(1000, 0, 3)))
#'
#' checks <- check_edges(fit)
#' checks
#' plot(checks)
#' plot(fit, checks = checks)
#' @export
check_edges <- function(fit, ..., alpha = 0.05) {
  check_no_dots()
  check_proportion(alpha, "alpha")
  models <- models_of(fit)
  table <- by_group(models, function(model, ...) checked_edge_table(model, alpha))
  tests <- paste0("p.", problem_kinds)
  adjusted <- matrix(stats::p.adjust(unlist(table[tests]), "holm"), ncol = length(tests))
  table[tests] <- as.data.frame(adjusted)
  is_found <- cbind(adjusted <= alpha & !is.na(adjusted), rowSums(!is.na(adjusted)) > 0,
                    rep(TRUE, nrow(table)))
  table$problem <- c(problem_kinds, "none", NA)[max.col(is_found, "first")]
  is_turned <- table$reverse > 0 & table$problem %in% problem_kinds &
    table$oriented_by %in% c("noise", "nothing")
  table$problem[is_turned] <- problem_kinds[table$reverse[is_turned]]
  table$oriented_by[is_turned] <- "nothing"
  table$reverse <- NULL
  table$reverse_is_simpler <- is_turned
  source <- list(format_version = format_version, models = models, alpha = alpha)
  source$equations <- nonlinear_checks(models, alpha)
  table$problem[table$problem %in% c("none", NA) & is_changing(table, source$equations)] <-
    "dependence"
  structure(table, class = c("paralingam_edge_checks", "data.frame"), source = source)
}

problem_kinds <- c("curvature", "spread", "dependence")

checked_edge_table <- function(model, alpha) {
  edges <- edges_of(model)
  edges <- edges[in_causal_order(model$nodes, edges$from, edges$to), ]
  is_given <- is_ruled_out(model, edges$to, edges$from)
  verdicts <- if (took_targets(model)) experiment_verdicts(model, edges, alpha)
  is_tried <- verdicts$orients %||% logical(nrow(edges))
  tables <- lapply(tables_of(data_of(model)), if (is.null(verdicts)) edge_tests else own_edge_tests,
                   model, edges, is_given | is_tried)
  tests <- sapply(names(tables[[1]]), function(name) middle_values(lapply(tables, `[[`, name)),
                  simplify = FALSE)
  reasons <- cbind(prior = is_given, experiment = is_tried, structure = tests$is_compelled,
                   noise = is_favoured(tests, alpha) & (tests$p.fine <= alpha) %in% TRUE,
                   nothing = rep(TRUE, nrow(edges)))
  plain_frame(c(named_arcs(model$nodes, edges$from, edges$to),
                list(oriented_by = colnames(reasons)[max.col(reasons, "first")],
                     problem = character(nrow(edges))),
                tests[!names(tests) %in% c("is_compelled", "p.fine")],
                list(refuted = verdicts$refutes)[!is.null(verdicts)]))
}

is_favoured <- function(tests, alpha) (tests$log_ratio > 0 & tests$p.direction <= alpha) %in% TRUE

# For each position in `vectors`, the median, or the greater of two.
middle_values <- function(vectors) {
  values <- do.call(cbind, vectors)
  matrix(values[order(row(values), values)], length(vectors))[length(vectors) %/% 2 + 1, ]
}

# On one completed table. `is_given` marks the edges whose direction is known beforehand.
edge_tests <- function(data, model, edges, is_given) {
  tests <- blank_edge_tests(nrow(edges))
  is_compelled <- is_given
  for (view in edge_views(model, data, edges)) {
    here <- which(edges$to %in% view$nodes)
    is_compelled[here] <- compelled_edges(view, is_given[here])
    nodes <- setdiff(edges$to[here], which(model$nodes$determined))
    if (length(nodes) > 0) {
      tests[here[unlist(view$into[nodes])], ] <- cbind(all_direction_tests(view, nodes),
                                                       all_problem_tests(view, nodes))
    }
  }
  c(as.list(as.data.frame(tests)), list(is_compelled = is_compelled))
}

blank_edge_tests <- function(count) {
  columns <- c("log_ratio", "p.direction", "p.fine", paste0("p.", problem_kinds), "reverse")
  tests <- matrix(NA_real_, count, length(columns), dimnames = list(NULL, columns))
  `[<-`(tests, , "reverse", 0)
}

# What the tests need of each sample: its `nodes`, their `edges` with the numbers of those `into`
# each node, the standardised `design` without the covariates, each node's `noise`, the
# `further` columns of its terms, and the `unadjusted` sample if an equation is not linear.
edge_views <- function(model, data, edges) {
  linear <- has_residuals(model$nodes)
  unadjusted <- if (!all(linear) || is_coded(model$nodes)) {
    samples_of(model$nodes, data, shared_sets)
  }
  samples <- adjusted_samples(model, data)
  is_coarse <- base_names(model$nodes) %in% names(coarse_columns(data)) &
    (linear | !is_coded(model$nodes))
  lapply(seq_along(samples), function(k) {
    sample <- samples[[k]]
    own <- edges_within(edges, sample)
    view <- list(model = model, nodes = sample$nodes, edges = own, lost = sample$lost,
                 covariates = sample$covariates, has_residuals = linear, is_coarse = is_coarse,
                 into = edges_into(own$to, nrow(model$nodes)), unadjusted = unadjusted[[k]],
                 design = standardized(sample$design, colMeans(sample$design),
                                       spreads_of(model$nodes)),
                 further = vector("list", nrow(model$nodes)),
                 has_subject_effects = isTRUE(data$has_subject_effects))
    with_noise(view, sample)
  })
}

parents_in <- function(view, node) view$edges$from[view$into[[node]]]

# Beside subject effects or a pair, a parent may depend on the variable's noise although the model
# holds. Least squares is then biased, and only the parent's own noise can be tested against.
has_own_weights <- function(view, node) {
  view$has_subject_effects | node %in% pairs_of(view$model)$second
}

# The `response` of a node's equation, and the `causes` that can be tested, which are its `incoming`
# edges at these positions.
tested_columns <- function(view, node) {
  parents <- parents_in(view, node)
  if (!has_own_weights(view, node)) {
    return(list(response = view$design[, node], causes = view$design[, parents, drop = FALSE],
                incoming = seq_along(parents)))
  }
  incoming <- which(parents %in% view$nodes)
  causes <- view$noise[, parents[incoming], drop = FALSE]
  weights <- view$edges$standardized[view$into[[node]][incoming]]
  list(response = view$noise[, node] + drop(causes %*% weights), causes = causes,
       incoming = incoming)
}

# NULL if `x` has lost columns, or what it was made from.
source_of_checks <- function(x) {
  source <- attr(x, "source", exact = TRUE)
  needed <- c("from", "to", "oriented_by", "problem", "log_ratio", "p.direction",
              paste0("p.", problem_kinds), "reverse_is_simpler")
  if (!is.null(source) && all(needed %in% names(x)) && !anyNA(x$from)) {
    read_stored(source, "edge_checks")
  }
}

#' @rdname check_edges
#' @export
tidy.paralingam_edge_checks <- function(x, ...) {
  warn_of_dots()
  # Refuses a newer format.
  source_of_checks(x)
  structure(x, source = NULL, class = "data.frame")
}
