#' Hand a fit to bnlearn, pcalg, dagitty or lavaan
#'
#' A fit is an igraph, so `bnlearn::as.bn(fit)` and `igraph::as_graphnel(fit)` need no help. These
#' functions cover the rest. `vignette("bnlearn-pcalg", package = "paralingam")` shows them at work.
#'
#' None takes a [var_lingam()] fit, whose same-time graph leaves out the lagged common causes.
#'
#' @param fit A fit from [paralingam()] or [ica_lingam()], or one group's from
#'   [multigroup_lingam()].
#' @param boot The result of [bootstrap_lingam()].
#' @param group If the bootstrap has groups, the name of one.
#' @param standardized Give the weights between variables scaled to unit variance?
#' @param fixed Fix the coefficients at the fitted weights, instead of leaving them to lavaan?
#' @return
#' * `as_bn_fit()`: a Gaussian `bn.fit` with the weights, intercepts and residual deviations.
#'   bnlearn will simulate Gaussian noise from it, where [simulate()][simulate.paralingam] keeps the
#'   noise's real shape.
#' * `as_bn_strength()`: a `bn.strength` for `bnlearn::averaged.network()`, equal to
#'   `bnlearn::custom.strength(cpdag = FALSE)` of the replicates. bnlearn's default, `cpdag = TRUE`,
#'   would discard the directions that LiNGAM finds.
#' * `as_gauss_pardag()`: a pcalg `GaussParDAG`, with the weights, intercepts and error variances.
#' * `as_amat()`: a 0/1 matrix in pcalg's orientation, **\[to, from\]**, for `pcalg::gac()` and
#'   `pcalg::adjustment()`. It is the transpose of [adjacency_matrix()]'s.
#' * `as_dagitty()`: a dagitty graph with the weights as `beta`. Names with a double quote, a
#'   backslash or a control character are refused.
#' * `as_lavaan()`: lavaan model syntax, as one string. It fixes at zero the covariances that
#'   `lavaan::sem()` would add by itself. Names that are not plain R names are refused.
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
  need_package("bnlearn", "`as_bn_fit()`")
  edges <- model$edges
  network <- bnlearn::empty.graph(model$variables)
  bnlearn::arcs(network) <- cbind(from = model$variables[edges$from],
                                  to = model$variables[edges$to])
  distributions <- Map(function(own, intercept, sigma) {
    weights <- rlang::set_names(edges$estimate[own], model$variables[edges$from[own]])
    list(coef = c("(Intercept)" = intercept, weights), sd = sigma)
  }, edges_into(edges$to, length(model$variables)), model$intercept, model$sigma)
  bnlearn::custom.fit(network, rlang::set_names(distributions, model$variables))
}

static_model <- function(model) {
  if (model$lags > 0) {
    fail("time_series", "A time series cannot be converted: its graph lacks the lagged causes.",
         "`tidy()` and `adjacency_matrix(fit, lag = )` give all its edges.")
  }
  edges_of(model)
  model
}

#' @rdname as_bn_fit
#' @export
as_bn_strength <- function(boot, group = NULL) {
  models <- checked_bootstrap(boot)$models
  chosen <- locate(group, names(models) %||% "", "group", "group")
  if (length(chosen) != 1) {
    fail_argument("group", paste("one of", listed(quoted(names(models)), last = " or ")), group)
  }
  model <- static_model(models[[chosen]])
  need_package("bnlearn", "`as_bn_strength()`")
  count <- length(model$variables)
  forward <- matrix(tabulate(arc_keys(model, boot$edges[[chosen]]), count^2), count)
  either <- forward + t(forward)
  is_pair <- row(either) != col(either)
  strength <- structure(
    data.frame(from = model$variables[col(either)[is_pair]],
               to = model$variables[row(either)[is_pair]],
               strength = either[is_pair] / length(boot$seeds),
               direction = forward[is_pair] / pmax(either[is_pair], 1)),
    class = c("bn.strength", "data.frame"), method = "bootstrap", threshold = 0,
    nodes = model$variables
  )
  if (count > 1) attr(strength, "threshold") <- bnlearn::inclusion.threshold(strength)
  strength
}

#' @rdname as_bn_fit
#' @export
as_gauss_pardag <- function(fit) {
  model <- static_model(model_of(fit))
  need_package("pcalg", "`as_gauss_pardag()`")
  edges <- model$edges
  into <- unname(edges_into(edges$to, length(model$variables)))
  parameters <- Map(function(own, intercept, sigma) c(sigma^2, intercept, edges$estimate[own]),
                    into, model$intercept, model$sigma)
  methods::new(methods::getClass("GaussParDAG", where = asNamespace("pcalg")),
               nodes = model$variables, in.edges = lapply(into, function(own) edges$from[own]),
               params = parameters)
}

#' @rdname as_bn_fit
#' @export
as_amat <- function(fit) {
  model <- static_model(model_of(fit))
  count <- length(model$variables)
  amat <- matrix(0, count, count, dimnames = list(model$variables, model$variables))
  amat[cbind(model$edges$to, model$edges$from)] <- 1
  amat
}

#' @rdname as_bn_fit
#' @export
as_dagitty <- function(fit, standardized = FALSE) {
  model <- static_model(model_of(fit))
  column <- if (check_flag(standardized, "standardized")) "standardized" else "estimate"
  is_syntax <- grepl("[\"\\\\\001-\037]", model$variables, useBytes = TRUE)
  refuse_names(model$variables[is_syntax], "dagitty")
  need_package("dagitty", "`as_dagitty()`")
  names <- paste0("\"", model$variables, "\"")
  arcs <- sprintf("%s -> %s [beta=\"%.17g\"]", names[model$edges$from], names[model$edges$to],
                  model$edges[[column]])
  graph <- dagitty::dagitty(paste(c("dag {", names, arcs, "}"), collapse = "\n"))
  refuse_names(setdiff(model$variables, names(graph)), "dagitty")
  graph
}

#' @rdname as_bn_fit
#' @export
as_lavaan <- function(fit, fixed = FALSE) {
  model <- static_model(model_of(fit))
  names <- model$variables
  is_plain <- grepl("^[A-Za-z][A-Za-z0-9._]*$", names, useBytes = TRUE)
  is_plain[is_plain] <- names[is_plain] == make.names(names[is_plain])
  refuse_names(names[!is_plain], "lavaan")
  edges <- model$edges
  terms <- names[edges$from]
  if (check_flag(fixed, "fixed")) terms <- sprintf("%.17f*%s", edges$estimate, terms)
  sums <- vapply(split(terms, factor(edges$to, model$order)), paste, character(1), collapse = " + ")
  regressions <- paste(names[model$order], "~", sums)[nzchar(sums)]
  roots <- setdiff(model$order, edges$to)
  leaves <- setdiff(model$order, c(edges$from, roots))
  paste0(c(regressions, paste(names[roots], "~~", names[roots]), uncorrelated(names[roots]),
           uncorrelated(names[leaves])), "\n", collapse = "")
}

uncorrelated <- function(names) {
  vapply(seq_along(names)[-1], function(k) {
    paste(names[k], "~~", paste0("0*", names[seq_len(k - 1)], collapse = " + "))
  }, character(1))
}

refuse_names <- function(names, package) {
  if (length(names) > 0) {
    fail("names",
         paste0(package, " cannot take the ", ngettext(length(names), "name ", "names "),
                name_list(names), "."),
         "Rename the columns, for example with `make.names()`, and fit again.")
  }
}
