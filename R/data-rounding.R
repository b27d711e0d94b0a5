# Finds what looks like the rounding of the program that made a table, and a `tolerance` for it.

# Arithmetic in double precision leaves errors within these shares of a table's largest value.
rounding_shares <- c(least = 1e-20, most = 1e-10)

# Each gap of 100 times or more between the sorted `deviations`, with only suspects `below` it, and
# a power of ten in it.
tolerance_gaps <- function(deviations, is_suspect) {
  sorted <- order(deviations)
  below <- deviations[sorted][-length(sorted)]
  above <- deviations[sorted][-1]
  is_gap <- above >= 100 * below & cumsum(!is_suspect[sorted])[-length(sorted)] == 0
  powers <- round(pmin((log10(below) + log10(above)) / 2, log10(below) + 3))
  list(below = below[is_gap], tolerance = as.numeric(sprintf("1e%.0f", powers[is_gap])))
}

# NULL, or the `columns` that hold only rounding and a `tolerance` that makes them constant. Small
# units are no sign of it: a concentration is never negative, and varies by a share of its size.
rounding_columns <- function(data, facts, is_varying = !facts$constant) {
  if (!any(is_varying & facts$greatest - facts$least <= 1e-8)) {
    return(NULL)
  }
  columns <- which(is_varying)
  sizes <- pmax(abs(facts$least), abs(facts$greatest))[columns]
  deviations <- deviations_of(data$values, columns, facts)
  gaps <- tolerance_gaps(deviations,
                         deviations <= min(1e-9, rounding_shares[["most"]] * max(sizes)))
  top <- max(gaps$below, 0)
  is_rounding <- deviations <= top
  is_like_noise <- (facts$least < 0 & facts$greatest > 0)[columns] |
    deviations <= rounding_shares[["most"]] * sizes
  if (top > rounding_shares[["least"]] * max(sizes) && mean(is_like_noise[is_rounding]) >= 0.5) {
    list(columns = data$variables[columns[is_rounding]], tolerance = max(gaps$tolerance))
  }
}

# NULL, or a tolerance that would determine the nearly determined variables of the core's
# `regressions`, and no others. Of several, it is the greatest that arithmetic can explain.
residual_tolerance <- function(regressions) {
  is_free <- !seq_along(regressions$share) %in% regressions$determined
  is_near <- is_free & regressions$share < near_share
  if (!any(is_near)) {
    return(NULL)
  }
  gaps <- tolerance_gaps(regressions$scale * ifelse(is_free, regressions$share, 1), is_near)
  size <- max(abs(regressions$center) + regressions$scale)
  if (length(gaps$below) > 0) {
    gaps$tolerance[max(1, sum(gaps$below <= rounding_shares[["most"]] * size))]
  }
}

rounding_problem <- function(rounding) {
  paste(columns_that(rounding$columns, "varies", "vary"), "so little that",
        ngettext(length(rounding$columns), "it looks", "they look"), "like rounding.")
}

rounding_advice <- function(rounding, takes_tolerance) {
  if (!takes_tolerance) {
    return("If so, drop such columns. `paralingam()` has a `tolerance` for them.")
  }
  paste0("If so, use `constant = \"drop\", tolerance = ", code_text(rounding$tolerance), "`.")
}

rounding_caveats <- function(model) {
  rounding <- model$diagnostics$rounding
  if (!is.null(rounding)) {
    problem <- rounding_problem(rounding)
    list(new_caveat("rounding", problem, columns = rounding$columns, c(
      problem, "Each was scaled like any variable, and so can be a parent.",
      rounding_advice(rounding, !is.null(model$settings$tolerance)),
      "If their units are merely small, the fit is sound. Rescale them to be rid of this warning."
    )))
  }
}
