# The covariates of simulated rows. They may depend on each other, so their rows are drawn whole.

# A data frame of their sources, or NULL.
drawn_sources <- function(model, count, fixed) {
  data <- model$data
  if (is.null(data$given)) {
    return(NULL)
  }
  sources <- timing(model$nodes)$draw_sources(data, model$nodes, count, names(fixed))
  for (name in names(fixed)) {
    sources[[name]] <- set_source(sources[[name]], rep(fixed[[name]], length.out = count), name)
  }
  sources
}

set_source <- function(column, values, name) {
  values <- rep(values, length.out = NROW(column))
  if (!is.factor(column)) {
    return(in_fitted_units(values, if (has_units(column)) column[0], name))
  }
  factor(known_labels(values, levels(column), name), levels(column), ordered = is.ordered(column))
}

# As in `observed_of()`, for `count` rows.
drawn_covariates <- function(model, sources, count) {
  if (is.null(sources)) {
    return(NULL)
  }
  covariates <- lagged_design(covariates_from(model$covariates, sources),
                              matrix(seq_len(nrow(sources)), count))
  if (any(is_unpredictable(model, covariates))) {
    fail("beyond_covariates",
         "The fit saw no such combination of covariates, and has no effect for it.",
         "`covariate_effects()` shows the aliased terms as NA.")
  }
  covariates
}
