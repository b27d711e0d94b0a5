# What each perturbation did, seen without a graph.

# With fewer unperturbed rows than this, the other perturbations are the better reference.
least_baseline_rows <- 30

baseline_rows <- function(data) {
  usual <- unperturbed_rows(data)
  if (length(usual) >= least_baseline_rows) usual else seq_len(nrow(data$values))
}

# Gives a function of some columns. It has a row for each of the lists of `rows`, with the distance
# of their mean from the column's usual one, in standard errors. A column's own perturbed rows count
# for nothing.
movement_screen <- function(data, rows) {
  members <- unlist(rows, use.names = FALSE)
  owner <- rep(seq_along(rows), lengths(rows))
  usual <- baseline_rows(data)
  sign <- if (length(usual) < nrow(data$values)) 1 else -1
  perturbed <- perturbed_rows(data)
  function(columns) {
    allow_interrupt()
    z <- vapply(columns, function(column) {
      usual_scores(replace(data$values[, column], unlist(perturbed[column]), NA), usual)
    }, numeric(nrow(data$values)))
    counts <- rowsum(1 * !is.na(z[members, , drop = FALSE]), owner)
    sums <- rowsum(z[members, , drop = FALSE], owner, na.rm = TRUE)
    known <- rep(colSums(!is.na(z[usual, , drop = FALSE])), each = length(rows))
    variances <- counts * (1 + sign * counts / known)
    unname(ifelse(variances > 0 & known > 0, sums / sqrt(abs(variances)), 0))
  }
}

# About the mean of the `usual` rows, in deviations to which no row adds more than 3.5.
usual_scores <- function(x, usual) {
  x <- x - mean(x[usual], na.rm = TRUE)
  unit <- max(0, abs(x), na.rm = TRUE)
  if (unit == 0) {
    return(0 * x)
  }
  x <- x / unit
  x / sqrt(mean(pmin(x^2, 3.5^2 * mean(x^2, na.rm = TRUE)), na.rm = TRUE))
}

# Of the mean of `x` in `rows` from that in `reference`, by the spread of the latter.
standard_difference <- function(x, rows, reference) {
  if (length(rows) == 0 || length(reference) < 2) {
    return(0)
  }
  center <- mean(x[reference])
  difference <- mean(x[rows]) - center
  # In units of the difference, so that no square overflows.
  variance <- sum(((x[reference] - center) / difference)^2) / (length(reference) - 1)
  if (difference == 0) 0 else
    sign(difference) / sqrt(variance * (1 / length(rows) + 1 / length(reference)))
}

# How far each of the `targets` moved in its own rows, in standard errors: in its mean, or else in
# its distance from the usual one, as when it is randomised.
own_movements <- function(data, targets) {
  perturbed <- perturbed_rows(data)
  usual <- baseline_rows(data)
  vapply(targets, function(node) {
    allow_interrupt()
    rows <- perturbed[[node]]
    reference <- if (length(usual) < nrow(data$values)) usual else usual[-rows]
    x <- data$values[, node]
    max(abs(standard_difference(x, rows, reference)),
        if (length(rows) >= least_shifting_rows) {
          abs(standard_difference(abs(x - mean(x[reference])), rows, reference))
        })
  }, numeric(1))
}

unmoved_targets <- function(data) {
  targets <- which(lengths(perturbed_rows(data)) > 0)
  data$variables[targets[own_movements(data, targets) < 2]]
}
