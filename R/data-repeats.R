# Rows that repeat others are no further evidence. Edges are priced at the rows' `worth`, the share
# of them that are not repeats, and a bootstrap draws a row together with its repeats.

# For each row of one table, the number of the unit that it belongs to. NULL if each is its own.
repeated_units <- function(data) {
  units <- continued_intervals(data$outcome) %||% copied_rows(data$values)
  if (!is.null(units)) match(units, unique(units))
}

# In start-stop rows, a subject's next row starts where its last one was censored.
continued_intervals <- function(times) {
  if (NCOL(times) == 3) {
    last <- nrow(times)
    is_next <- c(FALSE, times[-1, 1] == times[-last, 2] & times[-last, 3] == 0)
    # Times of entry and exit that merely share a grid meet as often in any order of the rows.
    ends <- times[times[, 3] == 0, 2]
    by_chance <- sum(tabulate(match(times[, 1], ends), length(ends))[match(ends, ends)]) / last
    if (sum(is_next) > 3 * by_chance + max(5, last / 20)) cumsum(!is_next)
  }
}

# Ratings and counts coincide by chance, but then many more rows agree in just half their columns.
copied_rows <- function(values) {
  if (ncol(values) < 2 || !anyDuplicated(values[, 1])) {
    return(NULL)
  }
  halves <- lapply(split(seq_len(ncol(values)), seq_len(ncol(values)) %% 2), row_patterns, values)
  patterns <- row_numbers(halves[[1]], halves[[2]])
  copies <- tabulate(patterns)
  is_alone <- Reduce(`&`, lapply(halves, function(half) {
    half <- half[!duplicated(patterns)]
    tabulate(half)[half] == 1
  }))
  is_copied <- copies > 1 & is_alone
  is_stacked <- length(copies) >= 15 && min(copies) > 1 && all(copies %% min(copies) == 0)
  if (sum(is_copied) >= 3 && sum(copies[is_copied] - 1) >= max(5, nrow(values) / 20)) {
    patterns
  } else if (is_stacked) {
    row_numbers(patterns, 1 + (position_within(patterns) - 1) %% (copies[patterns] / min(copies)))
  }
}

# Numbers the distinct rows of these `columns`.
row_patterns <- function(columns, values) {
  patterns <- rep(1L, nrow(values))
  for (column in columns) {
    if (!anyDuplicated(patterns)) break
    allow_interrupt()
    patterns <- row_numbers(patterns, match(values[, column], values[, column]))
  }
  patterns
}

# NULL if there are no repeats.
rows_worth <- function(parts) {
  counts <- vapply(parts, function(part) {
    units <- repeated_units(completed_table(1, part))
    c(max(units %||% table_size(part)), table_size(part))
  }, numeric(2))
  if (any(counts[1, ] < counts[2, ])) sum(counts[1, ]) / sum(counts[2, ])
}

# A resample has about 63% of its rows distinct, and keeps the prices of a bootstrap's replicates.
priced_worth <- function(settings) if (isTRUE(settings$worth <= 0.55)) settings$worth

repeat_caveats <- function(model) {
  worth <- model$settings$worth
  if (!is.null(worth)) {
    result <- if (is.null(priced_worth(model$settings))) "some edges may be false" else
      "edges were priced without them"
    problem <- paste0("About ", round(100 * (1 - worth)), "% of the rows repeat another row or ",
                      "subject, so ", result, ".")
    list(new_caveat("repeated_rows", problem, c(
      problem, "Checks, and the fit's own intervals, count every row and are too sure.",
      "Keep one row for each subject, or use `bootstrap_lingam()`, which draws repeats together."
    )))
  }
}
