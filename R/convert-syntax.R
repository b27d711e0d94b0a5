# Converters that write a model in another package's language.

#' @rdname as_bn_fit
#' @export
as_dagitty <- function(fit, standardized = FALSE) {
  model <- converted_model(fit, "dagitty")
  column <- if (check_flag(standardized, "standardized")) "standardized" else "estimate"
  variables <- variables_of(model)
  every <- c(variables, model$covariates$sources)
  is_syntax <- grepl("[\"\\\\\001-\037]", every, useBytes = TRUE)
  refuse_names(every[is_syntax | every %in% dagitty_words], "dagitty")
  need_package("dagitty", "`as_dagitty()`")
  names <- paste0("\"", variables, "\"")
  edges <- edges_of(model)
  correlated <- clear_correlations(model)
  betas <- beta_text(replace(edges[[column]], !is_linear(model$nodes)[edges$to], NA))
  arcs <- c(sprintf("%s -> %s%s", names[edges$from], names[edges$to], betas),
            sprintf("%s <-> %s%s", names[correlated$first], names[correlated$second],
                    beta_text(error_covariances(model, correlated, standardized))),
            sprintf("%s -- %s", names[model$undecided$from], names[model$undecided$to]),
            dagitty_covariates(model, names, standardized),
            sprintf("%s [outcome]", names[model$outcome]))
  type <- if (NROW(model$undecided) > 0) "pdag {" else "dag {"
  graph <- dagitty::dagitty(paste(c(type, names, arcs, "}"), collapse = "\n"))
  refuse_names(setdiff(every, names(graph)), "dagitty")
  graph
}

beta_text <- function(betas) replace(sprintf(" [beta=\"%.17g\"]", betas), is.na(betas), "")

# A consensus has no weights, and so no residuals.
has_weights <- function(model) !is.null(model$data) && is.null(model$undecided)

error_covariances <- function(model, correlated, standardized) {
  covariances <- rep(NA_real_, length(correlated$first))
  if (length(covariances) == 0 || !has_weights(model)) {
    return(covariances)
  }
  noise <- residuals_of(equations_of(model), observed_of(model$nodes, model$data))
  noise <- without_perturbed(noise, model$data)
  noise[, !is_linear(model$nodes)] <- NA
  if (standardized) noise <- noise / rep(model$nodes$scale, each = nrow(noise))
  covariance <- function(j, k) stats::cov(noise[, j], noise[, k], "na.or.complete")
  as.double(Map(covariance, correlated$first, correlated$second))
}

# Its own keywords, and what every object has in JavaScript, in which it is written.
dagitty_words <- c("graph", "node", "NA", "constructor", "hasOwnProperty", "isPrototypeOf",
                   "propertyIsEnumerable", "toLocaleString", "toString", "valueOf", "__proto__")

#' @rdname as_bn_fit
#' @export
as_lavaan <- function(fit, fixed = FALSE) {
  model <- converted_model(fit, "A model for lavaan")
  check_settled(model, fixed)
  names <- variables_of(model)
  edges <- edges_of(model)
  caused <- if (is.null(model$covariates)) edges$to else seq_along(names)
  refuse_nonlinear(model$nodes, c(caused, model$outcome), "A linear model for lavaan")
  check_lavaan_names(names)
  sorted <- order_of(model)
  terms <- names[edges$from]
  if (check_flag(fixed, "fixed")) terms <- sprintf("%s*%s", decimal_text(edges$estimate), terms)
  terms <- Map(c, split(terms, factor(edges$to, sorted)), lavaan_covariates(model, fixed)[sorted])
  sums <- vapply(terms, paste, character(1), collapse = " + ")
  roots <- sorted[!nzchar(sums)]
  leaves <- setdiff(sorted, c(edges$from, roots))
  correlated <- clear_correlations(model)
  lines <- c(paste(names[sorted], "~", sums)[nzchar(sums)],
             sprintf("%s ~~ %s", names[roots], names[roots]),
             uncorrelated(roots, correlated, names), uncorrelated(leaves, correlated, names),
             sprintf("%s ~~ %s", names[correlated$second], names[correlated$first]))
  refuse_names(lavaan_words(lines, c(names[edges$from], model$covariates$names)), "lavaan")
  paste0(lines, "\n", collapse = "")
}

check_lavaan_names <- function(names) {
  is_plain <- grepl("^[A-Za-z][A-Za-z0-9._]*$", names, useBytes = TRUE)
  is_plain[is_plain] <- names[is_plain] == make.names(names[is_plain])
  refuse_names(names[!is_plain], "lavaan")
}

# Seventeen significant digits, however small the number.
decimal_text <- function(numbers) {
  sprintf("%.*f", as.integer(pmax(17, 16 - floor(log10(abs(numbers + (numbers == 0)))))), numbers)
}

# `nodes` are in causal order, as the `first` and `second` of `correlated` are.
uncorrelated <- function(nodes, correlated, names) {
  unlist(lapply(seq_along(nodes), function(k) {
    others <- setdiff(nodes[seq_len(k - 1)], correlated$first[correlated$second == nodes[k]])
    if (length(others) > 0) {
      paste(names[nodes[k]], "~~", paste0("0*", names[others], collapse = " + "))
    }
  }))
}

# Some versions of lavaan take "efa" for a modifier on a line with a star, and others take a
# predictor named "intercept" for the intercept.
lavaan_words <- function(lines, predictors) {
  starred <- grep("*", lines, fixed = TRUE, value = TRUE)
  is_misread <- "intercept" %in% predictors &&
    (!rlang::is_installed("lavaan") || lavaan::lavaanify("y ~ intercept")$op[1] != "~")
  c(if (any(grepl("(^|[ *])efa([ *]|$)", starred, perl = TRUE))) "efa",
    if (is_misread) "intercept")
}
