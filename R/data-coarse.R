# A *coarse* variable has a floor, a ceiling or a short scale. That makes it non-Gaussian whatever
# lies behind it, and so makes it look like a cause. A true heap of zeros looks the same, so this is
# a note and no warning.

most_scale_points <- 7

# "a floor", "a ceiling", "N values" or NA.
coarseness_of <- function(x) {
  counts <- rle(sort(x))$lengths
  last <- length(counts)
  stands_out <- function(end, inside) end >= max(5, sum(counts) / 20) && end > 3 * inside
  if (last <= most_scale_points) {
    if (sum(counts) >= 2 * last) paste(last, "values") else NA_character_
  } else if (stands_out(counts[1], counts[2])) {
    "a floor"
  } else if (stands_out(counts[last], counts[last - 1])) {
    "a ceiling"
  } else {
    NA_character_
  }
}

# Most tables have no heap at an end, and no tie among more rows than a short scale has values.
has_ties <- function(data) {
  facts <- data$facts %||% core_column_facts(data$values)
  firsts <- data$values[seq_len(min(nrow(data$values), most_scale_points + 1)), ]
  anyDuplicated(c(firsts)) > 0 ||
    max(core_extremes(data$values, c(facts$least, facts$greatest))$count) >= 5
}

# The coarseness of those variables that have any, by name.
coarse_columns <- function(data, columns = seq_along(data$variables)) {
  if (!has_ties(data)) {
    return(character())
  }
  values <- data$values
  rows <- spread_over(nrow(values), 2000)
  found <- vapply(columns, function(k) {
    allow_interrupt()
    coarseness_of(values[rows, k])
  }, character(1))
  rlang::set_names(found, data$variables[columns])[!is.na(found)]
}

# Of the first that have an edge to orient. Two-valued variables have a warning of their own.
coarse_variables <- function(model, data) {
  if (is_coded(model$nodes) && !isFALSE(data$specification$limits) || !has_ties(data)) {
    return(NULL)
  }
  nodes <- as.list(model$nodes)
  is_at_once <- arc_lags(nodes, model$edges$from, model$edges$to) == 0 &
    !model$edges$to %in% model$outcome
  ends <- c(model$edges$from[is_at_once], model$edges$to[is_at_once])
  ends <- base_names(nodes)[if (is_coded(nodes)) ends[has_residuals(nodes)[ends]] else ends]
  found <- coarse_columns(data, utils::head(which(data$variables %in% ends), 200))
  found[found != "2 values"]
}

coarse_text <- function(coarse) listed(paste0(quoted(names(coarse)), " (", coarse, ")"), 3)

limits_advice <- function(model) {
  if (is_plain_table(model) && !is_coded(model$nodes)) {
    " `additive_lingam()` models limits and scores."
  }
}

coarse_caveats <- function(model) {
  if (!is.null(model$diagnostics$coarse)) {
    list(new_caveat(NULL, warning = NULL, paste0(
      "A limit or a short scale can turn edges round, at ", coarse_text(model$diagnostics$coarse),
      ". `check_edges()` says which directions rest on that.", limits_advice(model)
    )))
  }
}
