#' Hand a fit to bnlearn, pcalg, dagitty or lavaan
#'
#' A fit is an igraph, so `bnlearn::as.bn(fit)` and `igraph::as_graphnel(fit)` need no help. These
#' functions cover the rest. `vignette("bnlearn-pcalg", package = "paralingam")` shows them at work.
#'
#' None takes a [var_lingam()] fit, whose same-time graph leaves out the lagged common causes. Of a
#' fit with curves, scales, categories or a Cox equation, only the graph can be handed on.
#' [longitudinal_lingam()] gives one graph over all its visits.
#'
#' Covariates become parents of every variable in `as_dagitty()`, `as_amat()` and `as_lavaan()`, and
#' in a Gaussian network if they are plain numeric columns. Otherwise a warning says that the result
#' is conditional on them.
#'
#' A prior can keep apart variables that are dependent, as exogenous ones may be. dagitty then gets
#' an arc `<->`, and lavaan a free covariance. The other forms cannot hold that, so they warn. A fit
#' without its rows shows no dependence, so all its exogenous variables are then taken to have one.
#'
#' The [confounded_pairs()] of a fit become `<->` and `~~` too, and the other forms refuse them.
#' `bnlearn::as.bn()` sees only the igraph, which lacks them.
#'
#' @param fit A fit from [paralingam()] or one of its variants, or one group's from
#'   [multigroup_lingam()]. `as_dagitty()`, `as_amat()` and `as_lavaan()` also take a
#'   [consensus_graph()].
#' @param boot The result of [bootstrap_lingam()].
#' @param group If the bootstrap has groups, the name of one.
#' @param standardized Give the weights between variables scaled to unit variance?
#' @param fixed Fix the coefficients at the fitted weights, instead of leaving them to lavaan?
#' @return
#' * `as_bn_fit()`: a Gaussian `bn.fit` with the weights, intercepts and residual standard
#'   deviations. bnlearn will simulate Gaussian noise from it, where
#'   [simulate()][simulate.paralingam] keeps the noise's real shape. A parent named `(Intercept)` is
#'   refused.
#' * `as_bn_strength()`: a `bn.strength` for `bnlearn::averaged.network()`, equal to
#'   `bnlearn::custom.strength(cpdag = FALSE)` of the replicates. bnlearn's default, `cpdag = TRUE`,
#'   would discard the directions that LiNGAM finds.
#' * `as_gauss_pardag()`: a pcalg `GaussParDAG`, with the weights, intercepts and error variances.
#' * `as_amat()`: a 0/1 matrix in pcalg's orientation, **\[to, from\]**, for `pcalg::gac()` and
#'   `pcalg::adjustment()`. It is the transpose of [adjacency_matrix()]'s.
#' * `as_dagitty()`: a dagitty graph with the weights as `beta`, and on `<->` the covariances. Arcs
#'   into a logistic or Cox equation have none, nor do those from a transformed covariate or a
#'   factor of three or more levels: `dagitty::simulateSEM()` makes those up, so use `simulate()`.
#'   Names with a double quote, a backslash or a control character are refused, as are those that
#'   dagitty reserves.
#' * `as_lavaan()`: lavaan model syntax, as one string. It fixes at zero the covariances that
#'   `lavaan::sem()` would add by itself. Names that are not plain R names, or that lavaan would
#'   read as syntax, are refused.
#' @seealso [as_prior_knowledge()] goes the other way.
#' @examples
#' set.seed(1)
#' fit <- paralingam(simulate_lingam(500, 4)$data)
#' as_amat(fit)
#' cat(as_lavaan(fit))
#' if (requireNamespace("bnlearn", quietly = TRUE)) {
#'   print(as_bn_fit(fit))
#'   print(bnlearn::averaged.network(as_bn_strength(bootstrap_lingam(fit, 50))))
#' }
#' if (requireNamespace("pcalg", quietly = TRUE)) as_gauss_pardag(fit)$weight.mat()
#' if (requireNamespace("dagitty", quietly = TRUE)) as_dagitty(fit)
#' @export
as_bn_fit <- function(fit) {
  model <- static_model(model_of(fit))
  refuse_nonlinear(model$nodes, seq_len(nrow(model$nodes)), "A Gaussian network")
  parents <- c(model$nodes$name[edges_of(model)$from], model$covariates$sources)
  refuse_names(intersect(parents, "(Intercept)"), "bnlearn")
  need_package("bnlearn", "`as_bn_fit()`")
  warn_of_lost_correlations(model, "A `bn.fit`")
  model <- gaussian_model(model, "A Gaussian `bn.fit`")
  nodes <- model$nodes
  edges <- edges_of(model)
  network <- bnlearn::empty.graph(nodes$name)
  bnlearn::arcs(network) <- cbind(from = nodes$name[edges$from], to = nodes$name[edges$to])
  distributions <- Map(function(incoming, intercept, sigma) {
    weights <- rlang::set_names(edges$estimate[incoming], nodes$name[edges$from[incoming]])
    list(coef = c("(Intercept)" = intercept, weights), sd = sigma)
  }, edges_into(edges$to, nrow(nodes)), nodes$intercept, nodes$sigma)
  bnlearn::custom.fit(network, rlang::set_names(distributions, nodes$name))
}

static_model <- function(model) {
  if (has_past(model$nodes)) {
    fail("time_series", "A time series cannot be converted: its graph lacks the lagged causes.",
         "`tidy()` and `adjacency_matrix(fit, lag = )` give all its edges.")
  }
  edges_of(model)
  model
}

refuse_nonlinear <- function(nodes, among, target) {
  among <- intersect(which(!is_linear(nodes)), among)
  if (length(among) > 0) {
    fail("logistic", paste0(target, " cannot hold the ", nonlinear_text(nodes, among),
                            ngettext(length(among), " equation of ", " equations of "),
                            name_list(nodes$name[among]), "."),
         "`as_dagitty()` and `as_amat()` give the graph, and `simulate()` draws from the fit.",
         columns = nodes$name[among])
  }
}

clear_correlations <- function(model) {
  correlated <- error_correlations(model)
  lapply(correlated[c("first", "second")], `[`, correlated$is_clear)
}

warn_of_lost_correlations <- function(model, target) {
  refuse_pairs(model, target)
  correlated <- lapply(clear_correlations(model), function(ends) model$nodes$name[ends])
  if (length(correlated$first) > 0) {
    caution("dependence_lost",
            paste0(target, " cannot hold the dependence that the prior leaves without an edge: ",
                   listed(paste(quoted(correlated$first), "with", quoted(correlated$second))), "."),
            "It takes them for independent, so its draws and adjustment sets can be wrong.",
            "`simulate()`, `total_effects()`, `as_dagitty()` and `as_lavaan()` allow for it.",
            columns = union(correlated$first, correlated$second))
  }
}

refuse_names <- function(names, package) {
  if (length(names) > 0) {
    fail("names",
         paste0(package, " cannot take the ", ngettext(length(names), "name ", "names "),
                name_list(names), "."),
         "Rename the columns with plain words, such as `dose_mg`, and fit again.",
         columns = names)
  }
}

#' @rdname as_bn_fit
#' @export
as_bn_strength <- function(boot, group = NULL) {
  boot <- checked_bootstrap(boot)
  models <- boot$models
  chosen <- locate(group, names(models) %||% "", "group", "group")
  if (length(chosen) != 1) {
    fail_argument("group", paste("one of", listed(quoted(names(models)), last = " or ")), group)
  }
  model <- static_model(models[[chosen]])
  need_package("bnlearn", "`as_bn_strength()`")
  warn_of_lost_correlations(model, "A `bn.strength`")
  warn_of_conditioning(model, "A `bn.strength`")
  variables <- variables_of(model)
  edges <- boot$edges[[chosen]]
  forward <- unclass(table(factor(edges$to, seq_along(variables)),
                           factor(edges$from, seq_along(variables))))
  either <- forward + t(forward)
  is_pair <- row(either) != col(either)
  strength <- structure(
    data.frame(from = variables[col(either)[is_pair]],
               to = variables[row(either)[is_pair]],
               strength = either[is_pair] / length(boot$seeds),
               direction = forward[is_pair] / pmax(either[is_pair], 1)),
    class = c("bn.strength", "data.frame"), method = "bootstrap", threshold = 0,
    nodes = variables
  )
  if (any(is_pair)) attr(strength, "threshold") <- bnlearn::inclusion.threshold(strength)
  strength
}

#' @rdname as_bn_fit
#' @export
as_gauss_pardag <- function(fit) {
  model <- static_model(model_of(fit))
  nodes <- model$nodes
  refuse_nonlinear(nodes, seq_len(nrow(nodes)), "A Gaussian network")
  extreme <- nodes$name[!nodes$determined & abs(log10(nodes$sigma)) > 150]
  if (length(extreme) > 0) {
    fail("extreme_units",
         paste(columns_that(extreme), "in units so extreme that a variance would overflow."),
         "Change the units: the graph does not depend on them.", columns = extreme)
  }
  need_package("pcalg", "`as_gauss_pardag()`")
  warn_of_lost_correlations(model, "A `GaussParDAG`")
  model <- gaussian_model(model, "A `GaussParDAG`")
  nodes <- model$nodes
  edges <- edges_of(model)
  into <- unname(edges_into(edges$to, nrow(nodes)))
  parameters <- Map(function(incoming, intercept, sigma) {
    c(sigma^2, intercept, edges$estimate[incoming])
  }, into, nodes$intercept, nodes$sigma)
  methods::new(methods::getClass("GaussParDAG", where = asNamespace("pcalg")), nodes = nodes$name,
               in.edges = lapply(into, function(incoming) edges$from[incoming]),
               params = parameters)
}

#' @rdname as_bn_fit
#' @export
as_amat <- function(fit) {
  model <- converted_model(fit, "The matrix")
  warn_of_lost_correlations(model, "The matrix of a DAG")
  if (!is.null(model$covariates)) model <- with_covariate_nodes(model, model$covariates$sources)
  edges <- list(from = c(edges_of(model)$from, model$undecided$from, model$undecided$to),
                to = c(edges_of(model)$to, model$undecided$to, model$undecided$from))
  t(weights_at(0, model$nodes, edges, rep(1, length(edges$to))))
}
