# Refuses columns that are not numbers, and says what probably went wrong.

# Readers give an empty column whatever type they like.
is_blank <- function(column) {
  (is.character(column) || is.factor(column)) &&
    !any(grepl("[^[:space:]]", column, useBytes = TRUE))
}

type_advice <- c(
  separator = "holds whole lines. Read the file with `read.csv2()`, or set `sep`.",
  thousands = paste("has commas that may mark decimals or thousands.",
                    "Read the file with `dec = \",\"`, or remove the commas."),
  decimal_comma = "has decimal commas. Read the file with `read.csv2()`, or `dec = \",\"`.",
  limit = "has detection limits. Replace them by numbers or by NA.",
  stray_text = "has text among its numbers. Correct it, or list it in `na.strings` if missing.",
  decorated = "has symbols or units in its numbers. Write each as a plain number, such as -1.5.",
  numeric_text = "holds numbers as text. Convert it with `as.numeric(as.character(x))`.",
  identifier = "looks like an ID. Drop it, or make it the row names.",
  category = "holds categories. Drop it, or make it the `group` of `multigroup_lingam()`.",
  time = "holds dates or times. Drop it, or convert it with `as.numeric()`.",
  list = "is a list. Drop it, or turn it into one number a row.",
  other = "is not of a numeric type. Drop it or convert it."
)

check_numeric <- function(columns, variables, from_matrix) {
  is_usable <- vapply(columns, function(column) {
    (is.numeric(column) || is.logical(column) || is_blank(column)) && length(dim(column)) < 2
  }, logical(1))
  wrong <- which(!is_usable)
  if (length(wrong) == 0) {
    return(invisible())
  }
  if (from_matrix && is.character(columns[[1]])) {
    # One column of text turns a whole matrix into text, so blame only that one.
    culprits <- Filter(function(k) !all(is_number_text(written(columns[[k]]))), wrong)
    if (length(culprits) > 0) wrong <- culprits
  }
  advice <- vapply(utils::head(wrong, 5), function(k) {
    found <- diagnose_column(columns[[k]])
    example <- if (!is.null(found$example)) paste0(" (", shortened(found$example), ")")
    paste0(quoted(variables[k]), example, " ", type_advice[[found$kind]])
  }, character(1))
  fail("not_numeric", paste(columns_that(variables[wrong]), "not numeric."), advice)
}

shortened <- function(text) {
  paste0("\"", strtrim(text, 30), if (nchar(text, "width") > 30) "...", "\"")
}

# The distinct cells with something in them, escaped so that any encoding can be searched.
written <- function(column) {
  cells <- unique(as.character(column))
  setdiff(trimws(encodeString(cells[!is.na(cells)])), "")
}

is_number_text <- function(text) !is.na(suppressWarnings(as.numeric(text)))

diagnose_column <- function(column) {
  if (inherits(column, c("Date", "POSIXt", "difftime"))) {
    return(list(kind = "time"))
  }
  if (!is.character(column) && !is.factor(column)) {
    return(list(kind = if (is.list(column)) "list" else "other"))
  }
  text <- written(if (is.factor(column)) column else as.vector(unclass(column)))
  words <- text[!is_number_text(text)]
  if (length(words) == 0) {
    is_code <- is.factor(column) && length(text) <= 10
    return(list(kind = if (is_code) "category" else "numeric_text", example = text[1]))
  }
  diagnose_words(words, length(text), length(column))
}

diagnose_words <- function(words, distinct, rows) {
  accidents <- c(
    separator = "[0-9](;|\\\\t|\\|)|(;|\\\\t|\\|)-?[0-9]",
    decimal_comma = "^[-+]?([0-9]*,([0-9]{1,2}|[0-9]{4,})|0,[0-9]+)([eE][-+]?[0-9]+)?$",
    thousands = "^[-+]?[0-9]+(,[0-9]{3})+([.][0-9]*)?$",
    limit = "^[<>]=? *-?[0-9.,]+",
    time = "^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}"
  )
  for (kind in names(accidents)) {
    found <- grep(accidents[[kind]], words, value = TRUE)
    if (length(found) > 0) {
      return(list(kind = kind, example = found[1]))
    }
  }
  kind <- if (2 * length(words) <= distinct) {
    "stray_text"
  } else if (all(grepl("^[^A-Za-z0-9]*[0-9.]+[^0-9]*$|^.u2212", words))) {
    "decorated"
  } else if (distinct > rows / 2) {
    "identifier"
  } else {
    "category"
  }
  list(kind = kind, example = words[1])
}
