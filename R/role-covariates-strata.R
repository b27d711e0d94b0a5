# `strata()` among the covariates is a factor. A Cox equation gives each of its levels a baseline
# hazard, and other equations a coefficient. It is not survival's function, which need not be
# attached, and whose labels depend on the rows at hand.

is_strata_call <- function(term) rlang::is_call(term, "strata", ns = c("", "survival"))

has_strata_call <- function(term) {
  is_strata_call(term) || is.call(term) && any(vapply(as.list(term), has_strata_call, logical(1)))
}

crossed_levels <- quote(base::interaction(..., sep = ", ", drop = TRUE, lex.order = TRUE))

# `formula`, in which any `strata()` is ours.
with_own_strata <- function(formula) {
  if (!has_strata_call(formula[[2]])) {
    return(formula)
  }
  formula[[2]] <- without_strata_prefix(formula[[2]])
  check_strata_terms(stats::terms(formula))
  strata <- function(...) NULL
  body(strata, baseenv()) <- crossed_levels
  environment(formula) <- list2env(list(strata = strata), parent = environment(formula))
  formula
}

without_strata_prefix <- function(term) {
  if (is_strata_call(term)) term[[1]] <- quote(strata)
  for (k in which(vapply(as.list(term), has_strata_call, logical(1)))) {
    term[[k]] <- without_strata_prefix(term[[k]])
  }
  term
}

check_strata_terms <- function(terms) {
  parts <- as.list(attr(terms, "variables"))[-1]
  for (k in which(vapply(parts, has_strata_call, logical(1)))) {
    part <- parts[[k]]
    is_crossed <- length(attr(terms, "order")) > 0 &&
      any(attr(terms, "order")[attr(terms, "factors")[k, ] > 0] > 1)
    if (!is_strata_call(part) || is_crossed || any(vapply(part[-1], has_strata_call, logical(1)))) {
      fail("covariates", "In `covariates`, `strata()` must be a term of its own.",
           "For a slope in each stratum, use `~ strata(site) + age:site`, with `site` a factor.",
           "For a baseline in each combination, use `strata(site, sex)`.")
    }
    if (length(part) == 1 || any(nzchar(names(part)))) {
      fail("covariates", "In `covariates`, `strata()` takes one or more columns, and no options.",
           "To make the missing values a stratum, use `strata(addNA(site))`.")
    }
  }
}

# A variable of the formula, as new rows evaluate it.
as_crossed_levels <- function(part) {
  if (!is_strata_call(part)) {
    return(part)
  }
  crossed <- as.list(crossed_levels)
  as.call(c(crossed[1], as.list(part)[-1], crossed[-(1:2)]))
}

# The numbers of the terms that are strata.
strata_terms <- function(recipe) {
  which(startsWith(as.character(covariate_labels(recipe)), "strata("))
}

# Whatever the option `contrasts` says, each column of a stratum marks one level.
strata_contrasts <- function(recipe) {
  names <- covariate_labels(recipe)[strata_terms(recipe)]
  names <- names[lengths(recipe$levels[names]) > 1]
  if (length(names) > 0) lapply(rlang::set_names(names), function(name) "contr.treatment")
}

# A row of the covariates times these is a whole number, which tells its stratum. NULL without any.
strata_weights <- function(recipe) {
  weights <- NULL
  place <- 1
  for (term in strata_terms(recipe)) {
    columns <- which(recipe$term == term)
    weights <- weights %||% numeric(length(recipe$term))
    weights[columns] <- place * seq_along(columns)
    place <- place * (length(columns) + 1)
  }
  weights
}
