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
  marks = "has no numbers, only marks that stand for missing values. Drop it.",
  decorated = "has symbols or units in its numbers. Write each as a plain number, such as -1.5.",
  numeric_text = "holds numbers as text. Convert it with `as.numeric(as.character(x))`.",
  identifier = "looks like an ID. Drop it, or make it the row names.",
  category = paste("holds categories. Name it in `covariates` to adjust for it, make it the",
                   "`group` of `multigroup_lingam()`, or use `additive_lingam()`."),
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
    culprits <- Filter(function(k) !all(is_number_text(distinct_cells(columns[[k]]))), wrong)
    if (length(culprits) > 0) wrong <- culprits
  }
  check_no_heading(columns, variables)
  advice <- vapply(utils::head(wrong, 5), function(k) {
    diagnosis <- diagnose_column(columns[[k]])
    example <- if (!is.null(diagnosis$example)) paste0(" (", shortened(diagnosis$example), ")")
    paste0(quoted(variables[k]), example, " ", type_advice[[diagnosis$kind]])
  }, character(1))
  fail("not_numeric", paste(columns_that(variables[wrong]), "not numeric."), advice,
       columns = variables[wrong])
}

# A few first rows that have words and not one number, above columns of numbers.
check_no_heading <- function(columns, variables) {
  columns <- lapply(columns, function(column) {
    if (is.atomic(column)) as.character(utils::head(column, 11)) else NA_character_
  })
  cells <- lapply(columns, function(column) trimws(encodeString(column, na.encode = FALSE)))
  first_numbers <- vapply(cells, function(text) match(TRUE, is_number_text(text)), integer(1))
  depth <- min(first_numbers, 12, na.rm = TRUE) - 1
  words <- lapply(cells[!is.na(first_numbers)], function(text) {
    text <- text[seq_len(depth)]
    text[grepl("^[^0-9]*[A-Za-z%]", text) & !is_missing_mark(text)]
  })
  if (length(unlist(words)) == 0) {
    return(invisible())
  }
  variables <- variables[!is.na(first_numbers)][lengths(words) > 0]
  fail(c("heading", "not_numeric"),
       paste0(columns_that(variables, "has", "have"), " text (", shortened(unlist(words)[1]),
              ") above the numbers, in the first ",
              ngettext(depth, "row", counted(depth, "row")), "."),
       paste0("If the columns' names are there, under a title, read the file with `skip` set to ",
              "the number of lines above them."),
       paste0("If it is units, drop it: `type.convert(X[-", if (depth > 1) "(1:", depth,
              if (depth > 1) ")", ", ], as.is = TRUE)`."),
       columns = variables)
}

is_missing_mark <- function(text) {
  grepl("^([-*.?_]+|#?n[/.]?[ad][.]?|nan|null|none|missing|unknown|#[a-z/0]+[!?])$", tolower(text))
}

shortened <- function(text) {
  paste0("\"", strtrim(text, 30), if (nchar(text, "width") > 30) "...", "\"")
}

# The distinct cells with something in them, escaped so that any encoding can be searched.
distinct_cells <- function(column) {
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
  text <- distinct_cells(if (is.factor(column)) column else as.vector(unclass(column)))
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
    examples <- grep(accidents[[kind]], words, value = TRUE)
    if (length(examples) > 0) {
      return(list(kind = kind, example = examples[1]))
    }
  }
  are_marks <- all(is_missing_mark(words))
  kind <- if (are_marks && length(words) == distinct) {
    "marks"
  } else if (are_marks || 2 * length(words) <= distinct) {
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
