# Standardising, in a way that no units can overflow.

standardized <- function(values, center, scale) {
  core_standardized(values, rep_len(center, ncol(values)), rep_len(scale, ncol(values)))
}

column_units <- function(values) {
  facts <- core_column_facts(values)
  center <- colMeans(values)
  span <- facts$greatest - facts$least
  list(center = center, scale = span * sqrt(colMeans(standardized(values, center, span)^2)))
}

# With divisor n, and without the missing cells.
deviations_of <- function(values, columns, facts) {
  core_deviations(values, columns, facts$least[columns], facts$greatest[columns])
}

unit_scaled <- function(values, units = column_units(values)) {
  standardized(values, units$center, units$scale)
}
