# Columns of categories, for estimators that have equations for them. Two levels become 0 and 1, and
# more are counted from 1. Where an estimator takes them all, levels note the column's `class_name`.

# NULL unless there are exactly two. Text is sorted the same way in every locale.
two_levels <- function(column, name) {
  if (!is.factor(column) && !is.character(column)) {
    return(NULL)
  }
  levels <- if (is.factor(column)) levels(droplevels(column)) else unique(as.vector(column))
  levels <- levels[!is.na(levels) & grepl("[^[:space:]]", levels, useBytes = TRUE)]
  if (is.factor(column) || length(levels) != 2) {
    return(if (length(levels) == 2) levels)
  }
  # Marks for missing values, alone or beside a number, are no pair of categories.
  text <- trimws(encodeString(levels))
  is_pair <- sum(is_number_text(text)) != 1 && !all(is_missing_mark(text))
  if (is_pair) levels[order(text, method = "radix")]
}

most_levels <- 50

# NULL if the column is not one of categories. Numbers that were read as text are not.
all_levels <- function(column, name) {
  if (!is.null(dim(column))) {
    return(NULL)
  }
  if (is.logical(column)) {
    return(if (!all(is.na(column))) structure(c("FALSE", "TRUE"), class_name = "logical"))
  }
  if (!is_categorical(column) || !holds_categories(column, name)) {
    return(NULL)
  }
  levels <- if (is.factor(column)) levels(droplevels(column)) else in_text_order(unique(column))
  levels <- levels[!is.na(levels) & grepl("[^[:space:]]", levels, useBytes = TRUE)]
  check_levels(levels, name)
  structure(levels, class_name = if (is.ordered(column)) "ordered" else "factor")
}

check_levels <- function(levels, name) {
  if (length(levels) > most_levels) {
    fail("too_many_levels",
         paste0(columns_that(name, "has"), " ", counted(length(levels), "level"),
                ", and the limit is ", most_levels, "."),
         "Merge the rare ones, or name it in `covariates`. Drop it if it is an ID.", columns = name)
  }
  warn_of_respellings(levels, name)
}

in_text_order <- function(text) {
  text <- as.vector(unclass(text))
  keys <- trimws(encodeString(text))
  text[order(suppressWarnings(as.numeric(keys)), keys, method = "radix")]
}

holds_categories <- function(column, name) {
  text <- distinct_cells(column)
  if (length(text) == 0) {
    return(FALSE)
  }
  is_number <- is_number_text(text)
  is_scattered <- length(text) > max(2, sum(!is.na(column)) / 2)
  kind <- diagnose_column(column)$kind
  is_serial <- all(kind == "numeric_text", is.factor(column), !grepl("[^0-9]", text))
  if (is_scattered && (is_serial || kind %in% c("category", "identifier"))) {
    fail(c("identifier", "not_numeric"),
         paste0(columns_that(name, "has"), " ", counted(length(text), "value"), " in ",
                counted(length(column), "row"), ", like an identifier."),
         "Drop it, or make it the row names.", columns = name)
  }
  # Marks for missing values among numbers are no categories, unless they were made so.
  has_marks <- all(!is.ordered(column), is_number | is_missing_mark(text), !all(is_number))
  !is_scattered && !has_marks &&
    any(length(text) <= 10, is.ordered(column), is_serial, kind == "category")
}

warn_of_respellings <- function(levels, name) {
  keys <- tolower(trimws(encodeString(levels)))
  # Genotypes such as "Aa" and "aa" differ by case alone.
  alike <- levels[keys %in% keys[duplicated(keys)] & (nchar(keys) > 2 | grepl(" ", levels))]
  if (length(alike) > 0) {
    caution("similar_levels",
            paste0(columns_that(name, "has"), " levels that differ only by case or spaces: ",
                   name_list(alike), "."),
            "Each is a level of its own. If they are one, use `tolower(trimws(x))`.",
            columns = name)
  }
}

is_ordered <- function(levels) identical(attr(levels, "class_name"), "ordered")

level_codes <- function(levels) seq_along(levels) - (length(levels) == 2)

as_codes <- function(column, levels, name) {
  as.double(level_codes(levels)[match(known_labels(column, levels, name), levels)])
}

# The reverse.
as_categories <- function(codes, levels) {
  if (identical(attr(levels, "class_name"), "logical")) {
    return(codes == 1)
  }
  factor(codes, level_codes(levels), c(levels), ordered = is_ordered(levels))
}

# The values of a variable of categories, as they are coded, and their labels.
level_values <- function(nodes, node) {
  nodes$coding[[node]]$knots %||% nodes$parameters[[node]]$values
}

level_labels <- function(model, node, values = level_values(model$nodes, node)) {
  levels <- model$levels[[model$nodes$name[node]]]
  if (is.null(levels)) value_texts(values) else c(levels)[match(values, level_codes(levels))]
}

# `labels` as text, spelt as the `known` ones are. R writes 100000 as "1e+05", but not an integer.
respelt <- function(labels, known) {
  text <- as.character(labels)
  numbers <- function(text) {
    suppressWarnings(as.numeric(sub("^0[0-9].*", "", encodeString(as.character(text)))))
  }
  odd <- which(!text %in% c(known, NA))
  same <- if (length(odd) > 0) match(numbers(text[odd]), numbers(known), incomparables = NA)
  replace(text, odd[!is.na(same)], known[same[!is.na(same)]])
}

known_labels <- function(labels, known, name) {
  text <- respelt(labels, known)
  check_known_levels(text, known, name)
  text
}

check_known_levels <- function(column, levels, name) {
  unknown <- setdiff(column, levels)
  unknown <- unknown[grepl("[^[:space:]]", unknown, useBytes = TRUE)]
  if (length(unknown) > 0) {
    fail("new_level",
         paste0(columns_that(name, "holds"), " ", name_list(unknown),
                ", which the fit did not see."),
         paste0("Its levels are ", name_list(levels), "."), columns = name)
  }
}

# New rows may give a factor as the numbers that name its levels, or two levels as 0 and 1.
with_numbers_coded <- function(data, levels) {
  for (name in setdiff(intersect(names(levels), data$variables), names(data$levels))) {
    column <- data$values[, data$variables == name]
    is_coded <- length(levels[[name]]) == 2 && all(column %in% c(0, 1, NA))
    if (!is_coded || all(column %in% c(levels[[name]], NA))) {
      data$values[, data$variables == name] <- as_codes(column, levels[[name]], name)
    }
  }
  data
}
