# Edges that a few rows, or a few noisy rows, have paid for.

# `data` are the rows that `model` was fitted to.
row_diagnostics <- function(model, data, estimator) {
  data <- completed_table(1, data)
  # A perturbed row is meant to stand out.
  if (has_targets(data)) {
    data <- take_rows(data, unperturbed_rows(data))
    if (nrow(data$values) < max(least_rows, model$n / 10)) return(list())
  }
  if (is.null(data$facts)) data$facts <- core_column_facts(data$values)
  found <- list(coarse = coarse_variables(model, data))
  if (!is.null(model$edges) && !takes_times(estimator)) {
    if (!has_targets(data)) found$fragile <- fragile_edges(model, data)
    found$shared_spread <- shared_spread(model, data)
    if (is_coded(model$nodes)) found$derived <- derived_columns(model, data)
  }
  found[lengths(found) > 0]
}

few_rows <- 3

# NULL, unless much of the graph goes with the `few_rows` that do most for each edge. Then the
# `count` of such edges, and the `rows` of the table that many of them share, or else their `nodes`.
fragile_edges <- function(model, data) {
  nodes <- unclass(model$nodes)
  if (is_coded(nodes)) {
    data$values <- on_scales(nodes, data$values)
    data$facts <- core_column_facts(data$values)
    nodes$center <- colMeans(data$values)
  }
  facts <- data$facts
  centers <- nodes$center[seq_along(facts$least)]
  reach <- pmax.int(facts$greatest - centers, centers - facts$least) /
    spreads_of(nodes)[seq_along(centers)]
  # One row must hold this much of the variance at both ends, which spares most tables the rest.
  is_peaked <- reach^2 > 0.12 * nrow(data$values)
  if (sum(is_peaked) < 4) {
    return(NULL)
  }
  edges <- as.list(edges_of(model))
  suspects <- which(is_peaked[edges$from] & is_peaked[edges$to] & !nodes$determined[edges$to])
  enough <- max(4, sum(!nodes$determined[edges$to]) / 4)
  if (length(suspects) < enough) {
    return(NULL)
  }
  into <- edges_into(edges$to, length(nodes$name))
  linear <- is_linear(nodes)
  rows <- vapply(suspects, function(edge) {
    to <- edges$to[edge]
    others <- if (linear[to]) setdiff(into[[to]], edge)
    ends <- cbind(data$values[, edges$from[edge]], data$values[, to])
    alone <- deciding_row(ends)
    ends[, 2] <- ends[, 2] - parents_sum(data$values, edges, others)
    if (is.na(alone) || length(others) == 0) alone else deciding_row(ends)
  }, integer(1))
  fragile <- suspects[!is.na(rows)]
  if (length(fragile) >= enough) {
    blame_for(lapply(edges[c("from", "to")], `[`, fragile), rows[!is.na(rows)], data)
  }
}

# Long tails meet by chance too, but in scattered rows, and that is no fault of the table.
blame_for <- function(edges, rows, data) {
  spans <- tabulate(unique(cbind(c(rows, rows), unlist(edges)))[, 1])
  shared <- order(-spans)[sort(spans, TRUE) >= max(5, ncol(data$values) / 4)]
  if (length(shared) > 0) {
    return(list(count = length(rows), rows = row_positions(data)[shared]))
  }
  rare <- Filter(function(node) {
    x <- data$values[, node]
    sum(x != stats::median(x)) < min(10, length(x) / 8)
  }, unique(unlist(edges)))
  count <- sum(edges$from %in% rare | edges$to %in% rare)
  if (count >= 4) list(count = count, nodes = rare)
}

# The row that does most for the correlation of the two `ends`, or NA if it survives `few_rows`.
deciding_row <- function(ends) {
  ends <- scaled_predictors(ends)$values
  products <- ends[, 1] * ends[, 2]
  products <- products * sign(sum(products))
  top <- order(-products)[seq_len(few_rows)]
  rest <- scaled_predictors(ends[-top, , drop = FALSE])$values
  is_gone <- sum(products[top]) > 0.8 * sum(products) &&
    nrow(rest) * mean(rest[, 1] * rest[, 2])^2 < 4
  if (is_gone) top[1] else NA_integer_
}

# Under the model, one variable's residual is no larger in the rows where another's is. If it is,
# chance correlations grow by the factor that this gives. Otherwise it gives NULL.
shared_spread <- function(model, data) {
  # A mixture of spreads gives residuals heavy tails, until false edges fit the noisy rows.
  is_heavy <- model$nodes$kurtosis > 3.3
  least <- if (model$n > 5 * length(is_heavy)) 0.75 else 0.1
  if (sum(is_heavy, na.rm = TRUE) < 5 || mean(is_heavy, na.rm = TRUE) < least) {
    return(NULL)
  }
  nodes <- setdiff(noisy_nodes(model), model$outcome)
  parents <- tabulate(edges_of(model)$to, length(is_heavy))[nodes]
  nodes <- nodes[order(parents)][seq_len(min(100, max(sum(parents <= 1), min(10, length(nodes)))))]
  if (length(nodes) < 5) {
    return(NULL)
  }
  observed <- observed_of(model$nodes, take_rows(data, spread_over(nrow(data$values), 2000)))
  residuals <- scaled_predictors(noise_in(equations_of(model, nodes), observed))$values
  pairs <- choose(length(nodes), 2)
  mean_product <- function(columns) (sum(rowSums(columns)^2) - sum(columns^2)) / (2 * pairs)
  sizes <- scaled_predictors(tanh(residuals / 2)^2)$values
  inflation <- mean_product(residuals^2) / nrow(residuals)
  if (inflation > 1.5 && mean_product(sizes) * sqrt(pairs / nrow(sizes)) > 6) inflation
}

# At most so many of the numbers from 1 to `count`, evenly spaced.
spread_over <- function(count, most) {
  if (count <= most) seq_len(count) else round(1 + (0:(most - 1)) * (count - 1) / (most - 1))
}

influence_caveats <- function(model) {
  fragile <- model$diagnostics$fragile
  spread <- model$diagnostics$shared_spread
  c(if (!is.null(fragile)) list(fragile_caveat(fragile, model)),
    if (!is.null(spread)) {
      problem <- paste0("Some rows", in_group(model$group), " have a wider spread than others in ",
                        "most variables, which makes false edges.")
      list(new_caveat("shared_spread", problem, c(
        problem, "Covariates take out a batch's means, but not its spread.",
        "Scale each batch to the same standard deviation, or leave the noisy rows out.",
        if (!is_coded(model$nodes)) {
          "If the spread grows with the level, take logs, or use `additive_lingam()`."
        }
      )))
    })
}

fragile_caveat <- function(fragile, model) {
  problem <- paste0(counted(fragile$count, "edge"), in_group(model$group), " rest on ", few_rows,
                    " rows or fewer")
  if (length(fragile$rows) > 0) {
    problem <- paste0(problem, ", above all on ", ngettext(length(fragile$rows), "row ", "rows "),
                      listed(fragile$rows), ".")
    return(new_caveat("fragile_edges", problem, c(
      problem, "Such a row may be a failed sample. Correct it, or fit without it."
    )))
  }
  columns <- model$nodes$name[fragile$nodes]
  problem <- paste0(problem, ", in which ", name_list(columns, 3), " have rare values.")
  new_caveat("fragile_edges", problem, columns = columns, c(
    problem, "Two such columns meet in a row by chance.",
    "Keep the columns that are non-zero in ten rows or more."
  ))
}
