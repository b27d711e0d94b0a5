# Warns of extreme values that are probably not measurements. Long tails and heaps of zeros are what
# this method feeds on, so the rules leave those alone.

missing_codes <- local({
  nines <- 10^(1:9) - 1
  codes <- c(nines, outer(nines[2:5], c(7, 8) / 9), nines[2:5] - 1, nines[2:5] - 2, 9.99, 99.9,
             99.99, 999.9, 999.99, 9999.9)
  c(-1, -7, -8, signif(c(codes, -codes), 10))
})

# Returns the names of the columns that it warned of.
warn_of_extremes <- function(data) {
  facts <- data$facts
  ends <- c(facts$least, facts$greatest)
  extremes <- core_extremes(data$values, ends)
  is_far <- extremes$gap > 0.75 * (facts$greatest - facts$least)
  suspects <- which((is_far | ends %in% missing_codes) & !facts$two_valued)
  if (length(suspects) == 0) {
    return(character())
  }
  columns <- rep(seq_along(data$variables), 2)[suspects]
  kinds <- unlist(Map(function(column, value) extreme_kind(data$values[, column], value),
                      columns, ends[suspects]))
  if (has_targets(data)) kinds[is_by_experiment(data, columns, ends[suspects], kinds)] <- "none"
  is_code <- kinds == "code"
  is_lone <- kinds == "lone"
  if (any(is_code)) {
    warn_of_codes(data$variables[columns[is_code]], ends[suspects][is_code],
                  extremes$count[suspects][is_code])
  }
  if (any(is_lone)) warn_of_rows(data, columns[is_lone], ends[suspects][is_lone])
  unique(data$variables[columns[is_code | is_lone]])
}

# A target may be set to any value, and one row may show how far its effects go.
is_by_experiment <- function(data, columns, values, kinds) {
  perturbed <- perturbed_rows(data)
  anywhere <- unlist(perturbed)
  as.logical(Map(function(column, value, kind) {
    rows <- which(data$values[, column] == value)
    is_effect <- kind == "lone" && !value %in% missing_codes
    all(rows %in% if (is_effect) anywhere else perturbed[[column]])
  }, columns, values, kinds))
}

warn_of_extreme_covariates <- function(data) {
  columns <- Filter(function(column) is.numeric(column) && is.null(dim(column)), data$given)
  if (length(columns) == 0) {
    return(character())
  }
  numbers <- as_dataset(new_frame(columns, nrow(data$values)))
  numbers$row_names <- data$row_names
  numbers <- take_rows(numbers, which(is.finite(rowSums(numbers$values))))
  numbers$facts <- core_column_facts(numbers$values)
  # Coded categories, such as centres 1 to 99, are not measurements.
  numbers$facts$two_valued <- numbers$facts$two_valued | numbers$facts$constant |
    !names(columns) %in% data$recipe$names
  if (nrow(numbers$values) < 3) character() else warn_of_extremes(numbers)
}

# `value` is the least or the greatest of `x`.
extreme_kind <- function(x, value) {
  if (value %in% missing_codes && is_usual_code(x, value)) {
    return("code")
  }
  rest <- x[x != value]
  if (length(rest) == length(x) - 1) {
    return(if (outweighs(value, rest)) "lone" else "none")
  }
  if (is_unusual_code(value, rest, length(x))) "code" else "none"
}

# Zeros, large heaps and the levels of a dose can stand apart too.
is_unusual_code <- function(value, rest, rows) {
  value != 0 && length(rest) >= 0.8 * rows && spans_apart(value, rest) > 3 &&
    length(unique(rest)) >= 10
}

# The gap between `value` and the rest, over their range.
spans_apart <- function(value, rest) min(abs(rest - value)) / diff(range(rest))

is_usual_code <- function(x, value) {
  # Codes come in families, such as -99 for unknown and -98 for refused.
  rest <- x[!(x %in% missing_codes & abs(x) >= 0.75 * abs(value))]
  if (length(rest) == 0) {
    return(FALSE)
  }
  if (value < 0 && min(rest) >= 0) {
    return(value < -1 || any(rest != round(rest)))
  }
  sum(x == value) >= (if (abs(value) < 10) 4 else 2) && abs(value) >= 9 &&
    spans_apart(value, rest) > 0.6
}

# It must hold most of the variance, and lie further out than the tail of the rest makes plausible.
outweighs <- function(value, rest) {
  distinct <- unique(rest)
  tail_length <- diff(range(rest)) / stats::IQR(distinct)
  plausible <- if (length(distinct) < 10) 100 else max(8, 2 * tail_length)
  spans_apart(value, rest) > plausible && sum(((rest - mean(rest)) / (value - mean(rest)))^2) < 1
}

value_texts <- function(values) vapply(values, format, character(1), digits = 7)

warn_of_codes <- function(columns, values, counts) {
  caution("missing_code",
          paste0("An extreme value stands apart from the rest, like a code for missing values: ",
                 listed(paste0(value_texts(values), " in ", quoted(columns), " (",
                               counted(counts, "row"), ")")), "."),
          "It is used here as a number. If it is a code, set it to NA, or list it in `na.strings`.",
          columns = unique(columns))
}

warn_of_rows <- function(data, columns, values) {
  rows <- unlist(Map(function(column, value) match(value, data$values[, column]), columns, values))
  labels <- row_labels(data)[rows]
  if (is.character(labels)) labels <- quoted(labels)
  cells <- split(paste(value_texts(values), "in", quoted(data$variables[columns])),
                 factor(labels, unique(labels)))
  caution("dominant_row",
          paste0(ngettext(length(cells), "One row outweighs", "Single rows outweigh"),
                 " all the others together: ",
                 listed(paste0("row ", names(cells), " (", vapply(cells, listed, character(1), 3),
                               ")")), "."),
          "The graph may rest on it alone. Correct it if it is an error, or fit without it too.",
          columns = unique(data$variables[columns]))
}
