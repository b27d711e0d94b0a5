# Columns of two categories, for estimators that have logistic equations.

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
  # A number beside a mark for missing values is no pair of categories.
  text <- trimws(encodeString(levels))
  if (sum(is_number_text(text)) != 1) levels[order(text, method = "radix")]
}

as_indicator <- function(column, levels, name) {
  column <- as.character(column)
  unknown <- setdiff(column[grepl("[^[:space:]]", column, useBytes = TRUE)], levels)
  if (length(unknown) > 0) {
    fail("new_level",
         paste0(columns_that(name, "holds"), " ", name_list(unknown),
                ", which the fit did not see."),
         paste0("Its levels are ", name_list(levels), "."), columns = name)
  }
  match(column, levels) - 1
}
