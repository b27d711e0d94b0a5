# Reads a table into a data set: each role takes its part, and what is left are the variables.

# `labels` are the arguments that are a column's name or have a value for each row. A role's `read`
# gets them in its `input`, with the `options`, the number of stacked `copies` of the table in `X`,
# and the `argument` that messages call `X` by.
read_dataset <- function(estimator, X, options, labels = list()) {
  read <- function(X, input) {
    if (options$constant == "drop") X <- with_constant_text_as_zero(X)
    as_dataset(X, input$argument, estimator$coded)
  }
  read <- Reduce(function(rest, role) function(X, input) role$read(X, input, rest),
                 roles_to_read(estimator, X, c(options, labels)), read)
  X <- with_one_assay(X, options$assay)
  data <- read(X, list(options = options, labels = labels, copies = 1, argument = "X"))
  data$specification <- new_specification(options, labels, data$formulas)
  with_origin(data, attr(X, "paralingam_origin", exact = TRUE))
}

roles_to_read <- function(estimator, X, options) {
  roles <- declared("role")
  is_taken <- names(roles) %in% estimator$roles
  is_asked <- is_taken
  for (k in seq_along(roles)) {
    if (!is.null(roles[[k]]$is_given)) is_asked[k] <- roles[[k]]$is_given(X, options)
  }
  for (role in rev(roles[is_asked & !is_taken])) role$refuse(estimator)
  roles[is_asked]
}

# Takes one of the `labels`, which is either a column's name or one value for each row.
take_role <- function(X, labels, argument) {
  if (rlang::is_string(labels) && length(dim(X)) == 2) {
    position <- locate(labels, checked_names(colnames(X), ncol(X)), argument, "column")
    labels <- if (is.data.frame(X)) X[[position]] else X[, position]
    X <- (if (is.data.frame(X)) as.data.frame(X) else X)[, -position, drop = FALSE]
  }
  if (!is.atomic(labels) || length(labels) != NROW(X)) {
    fail_argument(argument, paste("a column's name or", counted(NROW(X), "value"), "(one a row)"),
                  labels)
  }
  list(X = X, labels = labels)
}

# Readers leave empty cells of text as they are, and labelled numbers in classes of their own.
plain_column <- function(column) {
  is_text <- is.character(column) || is.factor(column)
  if (is_text && is.null(dim(column))) {
    column <- if (is.character(column)) as.vector(unclass(column)) else with_missing_level(column)
    return(replace(column, !grepl("[^[:space:]]", column, useBytes = TRUE), NA))
  }
  if (inherits(column, c("haven_labelled", "integer64"))) as_numbers(column) else column
}

has_blanks <- function(column) {
  is_categorical(column) && any(grepl("^[[:space:]]*$", unique(column), useBytes = TRUE))
}

# `addNA()` makes the missing values a category, which needs a name to stay one.
with_missing_level <- function(column) {
  if (is.factor(column) && anyNA(levels(column))) {
    attr(column, "levels") <- make.unique(replace(levels(column), is.na(levels(column)), "NA"))
  }
  column
}
