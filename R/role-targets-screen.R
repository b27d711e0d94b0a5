# What each perturbation did, seen without a graph.

# Gives a function of some columns of `values`. It has a row for each of the `rows` lists, with the
# distance of their mean from the column's usual one, in standard errors.
movement_screen <- function(values, data, rows) {
  perturbed <- perturbed_rows(data)
  members <- unlist(rows, use.names = FALSE)
  owner <- rep(seq_along(rows), lengths(rows))
  sizes <- lengths(rows)
  function(columns) {
    allow_interrupt()
    own <- values[, columns, drop = FALSE]
    own[cbind(unlist(perturbed[columns]), rep(seq_along(columns), lengths(perturbed[columns])))] <- NA
    z <- apply(own, 2, usual_scores)
    counts <- rowsum(1 * !is.na(z[members, , drop = FALSE]), owner)
    sums <- rowsum(z[members, , drop = FALSE], owner, na.rm = TRUE)
    usual <- rep(colSums(!is.na(z)), each = length(sizes))
    unname(sums / sqrt(pmax(counts * (1 - counts / usual), 1e-9)) * (counts > 0 & counts < usual))
  }
}

# Standardised as if the few rows that perturbations moved far were not there.
usual_scores <- function(x) {
  is_usual <- !is.na(x)
  if (sum(is_usual) < 3) {
    return(0 * x)
  }
  for (turn in seq_len(tun("turns", 3))) {
    center <- mean(x[is_usual])
    unit <- max(abs(x[is_usual] - center))
    if (unit == 0) break
    z <- (x - center) / (unit * stats::sd((x[is_usual] - center) / unit))
    is_usual <- is_usual & abs(z) < tun("trim", 3.5)
  }
  if (unit == 0 && turn == 1) 0 * x else z
}

tun <- function(name, value) getOption(paste0("tun.", name), value)

# The core's `Experiments`, or NULL. `values` are without the covariates.
core_experiments <- function(data, values, settings) {
  if (!has_targets(data)) {
    return(NULL)
  }
  perturbed <- perturbed_rows(data)
  is_small <- lengths(perturbed) > 0 & !data$variables %in% settings$shifting
  list(perturbed = perturbed, conditions = unname(label_rows(data, settings$shifting)),
       counts_shape = length(unlist(perturbed[is_small])) < tun("shape", 0.2) * nrow(values),
       discounts = edge_discounts(values, data, which(is_small), settings$penalty))
}

# One row adds little to a correlation, however far its variables moved. So an edge from such a
# target is cheaper by the evidence that its end moved. The rest of the price prunes descendants.
edge_discounts <- function(values, data, targets, penalty) {
  found <- list(list(from = integer(), to = integer(), amount = numeric()))
  if (length(targets) > 0) {
    screen <- movement_screen(values, data, perturbed_rows(data)[targets])
    price <- penalty * (log(nrow(values)) / 4 + 2 + 2 * log(max(1, ncol(values) / 2)))
    found <- lapply(column_blocks(seq_len(ncol(values)), nrow(values)), function(columns) {
      z <- screen(columns)
      amounts <- pmin(tun("slope", 1) * (z^2 - tun("from", 2.5)^2), price - tun("floor", 2))
      cells <- which(amounts > 0, arr.ind = TRUE)
      list(from = targets[cells[, 1]], to = columns[cells[, 2]], amount = amounts[cells])
    })
  }
  do.call(Map, c(list(c), found))
}

# The names of those whose mean and spread in their own rows could both be chance.
unmoved_targets <- function(data) {
  perturbed <- perturbed_rows(data)
  targets <- which(lengths(perturbed) > 0)
  usual <- unperturbed_rows(data)
  is_unmoved <- vapply(targets, function(node) {
    allow_interrupt()
    x <- scaled_predictors(data$values[, node, drop = FALSE])$values
    rows <- perturbed[[node]]
    reference <- if (length(usual) >= least_rows) x[usual] else x[-rows]
    distances <- abs(c(x[rows], reference) - mean(reference))
    is_own <- seq_along(distances) <= length(rows)
    !differs(x[rows], reference) &&
      !(length(rows) >= least_shifting_rows && differs(distances[is_own], distances[!is_own]))
  }, logical(1))
  data$variables[targets[is_unmoved]]
}

# By Student's test at 5%, with the spread of the `reference` alone.
differs <- function(x, reference) {
  margin <- stats::qt(0.975, length(reference) - 1) * stats::sd(reference) *
    sqrt(1 / length(x) + 1 / length(reference))
  abs(mean(x) - mean(reference)) > margin
}
