# What the converters make of covariates.

# The covariates as the first variables of a graph, with an edge between every two, since they may
# be dependent, and into every other variable. Their nodes come last. `weights` has a column for
# each.
with_covariate_nodes <- function(model, names, weights = NULL) {
  nodes <- model$nodes
  count <- nrow(nodes)
  added <- count + seq_along(names)
  weights <- weights %||% matrix(1, length(names), count + length(names))
  ends <- which(outer(added, c(rep(Inf, count), added), `<`), arr.ind = TRUE)
  model$edges <- rbind(edges_of(model), plain_frame(list(
    from = added[ends[, 1]], to = ends[, 2], kind = rep("directed", nrow(ends)),
    estimate = weights[ends], standardized = rep(NA_real_, nrow(ends)),
    is_curved = if (is_coded(nodes)) logical(nrow(ends))
  )))
  model$edges <- model$edges[order(model$edges$to, model$edges$from), ]
  model$nodes <- nodes[c(seq_len(count), rep(1, length(names))), ]
  model$nodes$place <- c(nodes$place + length(names), seq_along(names))
  model$nodes$name[added] <- names
  model$nodes$column[added] <- added
  model$nodes$type[added] <- "linear"
  model$nodes$determined[added] <- FALSE
  model
}

# A Gaussian network can hold covariates that are numeric columns as they stand.
gaussian_model <- function(model, target) {
  recipe <- model$covariates
  if (is.null(recipe)) {
    return(model)
  }
  names <- source_names(recipe)
  is_held <- !anyNA(names) && !is.null(model$data) && !has_periods(model$nodes) &&
    !any(recipe$aliasing[[1]]$is_aliased)
  if (!is_held) {
    warn_of_conditioning(model, target, "Its intercepts are those at their means.")
    centers <- vapply(recipe$aliasing, `[[`, recipe$aliasing[[1]]$center, "center")
    centers <- matrix(centers, ncol = length(recipe$aliasing))[, period_numbers(model$nodes)]
    model$nodes$intercept <- model$nodes$intercept + colSums(centers * recipe$slopes)
    return(model)
  }
  covariates <- model$data$covariates
  fits <- lapply(seq_along(names), function(k) {
    regress_linear(covariates[, seq_len(k - 1), drop = FALSE], covariates[, k])
  })
  among <- vapply(fits, function(fit) fit$estimate[seq_along(names)], numeric(length(names)))
  added <- nrow(model$nodes) + seq_along(names)
  model <- with_covariate_nodes(model, names, cbind(recipe$slopes, among))
  for (field in c("intercept", "sigma")) model$nodes[[field]][added] <- vapply(fits, `[[`, 0, field)
  model
}

# For each column of the covariates, the table's column that it is, or NA.
source_names <- function(recipe) {
  spelled <- vapply(lapply(recipe$sources, as.name), deparse1, character(1), backtick = TRUE)
  recipe$sources[match(recipe$names, spelled)]
}

warn_of_conditioning <- function(model, target, ...) {
  if (!is.null(model$covariates)) {
    caution("conditional_graph",
            paste0(target, " cannot hold these covariates, so it is conditional on ",
                   listed(encodeString(covariate_labels(model$covariates))), "."),
            ..., "Add them to any adjustment set. `as_dagitty()` and `as_amat()` include them.",
            columns = model$covariates$sources)
  }
}

# For each variable, the terms that its equation has in lavaan.
lavaan_covariates <- function(model, fixed) {
  recipe <- model$covariates
  if (is.null(recipe)) {
    return(vector("list", nrow(model$nodes)))
  }
  names <- source_names(recipe)
  is_made <- is.na(names) & !recipe$is_aliased
  names[is.na(names)] <- make.names(recipe$names, unique = TRUE)[is.na(names)]
  check_lavaan_names(names)
  if (any(is_made)) {
    caution("lavaan_columns",
            paste0("lavaan takes only numeric covariates, so its data need the ",
                   ngettext(sum(is_made), "column ", "columns "), name_list(names[is_made]), "."),
            "`data.frame(X, model.matrix(covariates, X))` adds them to a complete table.",
            columns = names[is_made])
  }
  lapply(seq_len(nrow(model$nodes)), function(node) {
    terms <- names
    if (has_visits(model$nodes)) {
      terms <- ifelse(recipe$is_fixed, names, paste0(names, ".", model$nodes$label_of_visit[node]))
    }
    if (fixed) terms <- sprintf("%s*%s", decimal_text(recipe$slopes[, node]), terms)
    terms[!recipe$aliasing[[period_numbers(model$nodes)[node]]]$is_aliased]
  })
}

# Lines of dagitty's syntax. `names` are the variables', in quotes. A source has a `beta` if it
# makes just one column: itself, or the contrast of its two levels.
dagitty_covariates <- function(model, names, standardized) {
  recipe <- model$covariates
  if (is.null(recipe)) {
    return(NULL)
  }
  given <- sprintf("\"%s\"", recipe$sources)
  columns <- vapply(recipe$sources, function(source) {
    own <- covariate_columns(source, recipe)
    is_plain <- length(own) == 1 &&
      covariate_labels(recipe)[recipe$term[own]] == deparse1(as.name(source), backtick = TRUE)
    if (is_plain && is.null(model$undecided)) own else NA_integer_
  }, integer(1))
  slopes <- known_slopes(equations_of(model), recipe)[columns, , drop = FALSE]
  slopes[, !is_linear(model$nodes)] <- NA
  among <- matrix(NA_real_, length(given), length(given))
  if (has_weights(model)) {
    among <- stats::cov(model$data$covariates, use = "pairwise")[columns, columns, drop = FALSE]
  }
  if (standardized) {
    scales <- vapply(recipe$aliasing, function(own) own$scale[columns], numeric(length(columns)))
    scales <- matrix(scales, length(columns))[, period_numbers(model$nodes), drop = FALSE]
    slopes <- slopes * scales / rep(model$nodes$scale, each = length(columns))
    among <- among / sqrt(tcrossprod(diag(among)))
  }
  pairs <- which(upper.tri(diag(length(given))), arr.ind = TRUE)
  c(sprintf("%s [adjusted]", given),
    sprintf("%s -> %s%s", rep(given, each = length(names)), names, beta_text(c(t(slopes)))),
    sprintf("%s <-> %s%s", given[pairs[, 1]], given[pairs[, 2]], beta_text(among[pairs])))
}
