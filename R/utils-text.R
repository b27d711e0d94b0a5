# Pieces of messages and of printed output.

quoted <- function(text) encodeString(text, quote = "\"")

listed <- function(items, most = 5, last = " and ") {
  if (length(items) > most) {
    items <- c(items[seq_len(most)], paste(count_text(length(items) - most), "more"))
  }
  if (length(items) < 2) {
    return(paste(items, collapse = ""))
  }
  paste0(paste(items[-length(items)], collapse = ", "), last, items[length(items)])
}

name_list <- function(names, most = 5) listed(quoted(names), most)

arc_text <- function(from, to) paste(quoted(from), "->", quoted(to), recycle0 = TRUE)

count_text <- function(count) {
  formatC(count, format = "f", digits = 0, big.mark = ",", decimal.mark = ".")
}

# As it would be typed, whatever the option `OutDec`.
code_text <- function(number) format(number, decimal.mark = ".")

percent_up <- function(share) ceiling(100 * share - 1e-9)

counted <- function(count, noun, plural = paste0(noun, "s")) {
  paste(count_text(count), ifelse(count == 1, noun, plural))
}

# 'Column "a" is' or 'Columns "a" and "b" are'.
columns_that <- function(names, singular = "is", plural = "are") {
  if (length(names) == 1) {
    return(paste("Column", quoted(names), singular))
  }
  paste("Columns", name_list(names), plural)
}

class_text <- function(x) paste0("<", class(x)[1], ">")

# NULL if nothing is near.
suggestion <- function(wrong, choices, quote = quoted) {
  distances <- drop(utils::adist(encodeString(wrong), encodeString(choices), ignore.case = TRUE))
  is_part <- grepl(encodeString(wrong), encodeString(choices), fixed = TRUE)
  distances[nzchar(wrong) & is_part] <- 0.5
  best <- which.min(distances)
  if (length(best) == 1 && distances[best] <= max(1, nchar(encodeString(choices[best])) / 2)) {
    paste0("Did you mean ", quote(choices[best]), "?")
  }
}

say <- function(...) writeLines(strwrap(paste0(...), width = getOption("width"), exdent = 2))

# Each number gets its own significant digits, so that a small weight never prints as zero.
print_rows <- function(table, longest = 24) {
  cells <- lapply(names(table), function(name) {
    column <- table[[name]]
    if (is.character(column)) {
      return(format(c(name, abridged(column, longest))))
    }
    if (is.double(column)) column <- vapply(column, format, character(1), digits = 3)
    format(c(name, as.character(column)), justify = "right")
  })
  writeLines(paste0("  ", do.call(paste, c(cells, sep = "  "))))
}

# Long names often differ only at one end, so both ends stay. Those that would clash stay whole.
abridged <- function(names, longest) {
  whole <- encodeString(unique(names))
  size <- nchar(whole)
  half <- (longest - 2) %/% 2
  short <- paste0(substr(whole, 1, half), "..", substring(whole, size - half + 1))
  is_cut <- size > longest & !short %in% short[duplicated(short)]
  replace(whole, is_cut, short[is_cut])[match(names, unique(names))]
}

# A data frame that prints how to read it.
with_note <- function(table, ...) {
  structure(table, note = paste0(...), class = c("paralingam_table", "data.frame"))
}

#' @export
print.paralingam_table <- function(x, ...) {
  NextMethod()
  if (!is.null(attr(x, "note"))) say(attr(x, "note"))
  invisible(x)
}
