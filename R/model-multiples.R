# Finds the columns that are multiples of each other, apart from a shift. The graph does not show
# them: if both are determined, each is a combination of variables that are not.

# Within the tolerance, a very small column is a multiple of anything that it is correlated with.
most_left_of_multiple <- 1e-3

# NULL, or arcs from the first of each set in the causal order to the others, with their ratios.
# Only the nodes of dependences can be among them.
find_multiples <- function(model, values, tolerance = NULL) {
  arcs <- model$diagnostics$dependences
  columns <- which(seq_len(ncol(values)) %in% c(arcs$from, arcs$to))
  if (length(columns) == 0 || has_periods(model$nodes)) {
    return(NULL)
  }
  sets <- sets_of_multiples(values, columns, model$nodes$scale[columns], tolerance %||% 0)
  sets <- lapply(split(sets, sets$head), function(set) {
    set <- set[order(model$nodes$place[set$column]), ]
    list(from = rep(set$column[1], nrow(set) - 1), to = set$column[-1],
         estimate = set$slope[-1] / set$slope[1])
  })
  if (length(sets) > 0) do.call(Map, c(list(c), unname(sets)))
}

# A row for each column in a set: its `head`, and its `slope` on that. Rounding is mostly absolute,
# so the widest columns are the most accurate, and become the heads.
sets_of_multiples <- function(values, columns, scales, tolerance) {
  scaled <- function(k) {
    allow_interrupt()
    x <- (values[, columns[k]] - values[1, columns[k]]) / scales[k]
    x - sum(x) / length(x)
  }
  marks <- column_marks(values)[, columns, drop = FALSE] / rep(scales, each = 4)
  heads <- rep(NA_integer_, length(columns))
  slopes <- rep(1, length(columns))
  for (head in order(-scales)) {
    if (!is.na(heads[head])) next
    alike <- which(is.na(heads) & abs(marks[1, ] - marks[1, head]) < 5 * most_left_of_multiple)
    alike <- alike[colSums(abs(marks[, alike, drop = FALSE] - marks[, head])) <
                     10 * most_left_of_multiple]
    heads[head] <- head
    if (length(alike) == 1) next
    regressor <- scaled(head)
    for (other in setdiff(alike, head)) {
      slope <- slope_if_multiple(scaled(other), regressor, tolerance / scales[other])
      if (!is.null(slope)) {
        heads[other] <- head
        slopes[other] <- slope * scales[other] / scales[head]
      }
    }
  }
  data.frame(column = columns, head = heads, slope = slopes)[heads %in% heads[duplicated(heads)], ]
}

# Four numbers for each column, of about the size of its deviation. Multiples' are in proportion.
column_marks <- function(values) {
  waves <- sin(outer(seq_len(nrow(values))^1.5, sqrt(c(2, 3, 5, 7))))
  abs(cross_product(standardized(waves, colMeans(waves), sqrt(nrow(values))), values))
}

# Of x on y, if that determines it. Both are centred, and of about unit size.
slope_if_multiple <- function(x, y, tolerance) {
  slope <- sum(x * y) / sum(y^2)
  left <- sqrt(sum((x - slope * y)^2) / length(x))
  if (left < min(most_left_of_multiple, max(determined_share, tolerance))) slope
}
