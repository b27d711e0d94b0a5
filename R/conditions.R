# Messages are pasted together and never interpolated, so users' text cannot become code.

fail <- function(cause, problem, ..., parent = NULL) {
  classes <- c(paste0("paralingam_error_", cause), "paralingam_error")
  details <- as.character(c(...))
  rlang::abort(c(problem, rlang::set_names(details, rep("i", length(details)))), class = classes,
               call = NULL, parent = parent)
}

# A plain condition, since rlang takes longer to format one than a small fit takes.
caution <- function(cause, problem, ...) {
  classes <- c(paste0("paralingam_warning_", cause), "paralingam_warning")
  lines <- c(problem, paste(cli::symbol$info, c(...), recycle0 = TRUE))
  warning(warningCondition(paste(lines, collapse = "\n"), class = classes))
}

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

count_text <- function(count) formatC(count, format = "d", big.mark = ",")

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

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    install <- if (package %in% c("graph", "pcalg")) {
      "Install it with `BiocManager::install(\"%s\")`, which also finds its Bioconductor parts."
    } else {
      "Install it with `install.packages(\"%s\")`."
    }
    fail("missing_package", paste(purpose, "needs the package", paste0(package, ".")),
         sprintf(install, package))
  }
}
