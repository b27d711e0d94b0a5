backticked <- function(text) paste0("`", encodeString(text), "`")

value_text <- function(value) {
  if (is.atomic(value) && length(value) == 1 && !is.object(value)) {
    return(if (is.character(value)) quoted(value) else format(value))
  }
  if (is.null(value)) "NULL" else paste(class_text(value), "of length", length(value))
}

fail_argument <- function(name, expected, value, ...) {
  fail("argument", paste0("`", name, "` must be ", expected, ", not ", value_text(value), "."), ...)
}

# The names in the dots of `frame`, with "" for those that have none. It evaluates none of them.
dot_names <- function(frame) rlang::names2(eval(quote(substitute(...())), frame) %||% list())

check_no_dots <- function(frame = parent.frame()) {
  given <- dot_names(frame)
  if (length(given) == 0) {
    return(invisible())
  }
  known <- setdiff(names(formals(rlang::frame_fn(frame))), "...")
  options <- paste0("The arguments are ", listed(backticked(known), most = Inf), ".")
  wrong <- given[nzchar(given)][1]
  if (is.na(wrong)) fail("argument", "Options must be given by name.", options)
  fail("argument", paste0("There is no argument ", backticked(wrong), "."),
       suggestion(wrong, known, backticked) %||% options)
}

# For methods that programs may be passing arguments to, and so must not refuse them.
warn_of_dots <- function(expected = character(), frame = parent.frame()) {
  given <- dot_names(frame)
  given <- given[!given %in% expected]
  if (length(given) > 0) {
    caution("ignored_argument",
            paste0(listed(ifelse(nzchar(given), backticked(given), "An unnamed argument")),
                   ngettext(length(given), " has", " have"), " no effect here."))
  }
}

match_option <- function(value, name, choices) {
  if (identical(value, choices)) {
    return(choices[1])
  }
  if (!rlang::is_string(value)) fail_argument(name, listed(quoted(choices), Inf, " or "), value)
  tryCatch(rlang::arg_match0(unname(value), choices, name), error = function(error) {
    class(error) <- c(error_classes("argument"), class(error))
    error$call <- user_call()
    stop(error)
  })
}

is_number <- function(value) is.numeric(value) && length(value) == 1 && is.finite(value)

check_count <- function(value, name, least = 1, most = .Machine$integer.max) {
  if (!is_number(value) || value != round(value) || value < least) {
    fail_argument(name, paste("a whole number of at least", least), value)
  }
  if (value > most) fail_argument(name, paste("at most", count_text(most)), value)
  as.integer(value)
}

check_not_negative <- function(value, name) {
  if (!is_number(value) || value < 0) fail_argument(name, "a number of at least 0", value)
  as.double(value)
}

check_flag <- function(value, name) {
  if (!rlang::is_bool(value)) fail_argument(name, "TRUE or FALSE", value)
  value
}

check_proportion <- function(value, name) {
  if (!is_number(value) || value <= 0 || value >= 1) {
    fail_argument(name, "a number between 0 and 1", value)
  }
  value
}

check_names <- function(value, name) {
  if (is.factor(value)) value <- as.character(value)
  if (!is.character(value) || anyNA(value)) {
    fail_argument(name, "a character vector of names, without NA", value)
  }
  as.vector(value)
}

# The positions of `names` among `known`, or all positions for NULL.
locate <- function(names, known, argument, noun = "variable") {
  if (is.null(names)) {
    return(seq_along(known))
  }
  names <- unique(check_names(names, argument))
  unknown <- setdiff(names, known)
  if (length(unknown) > 0) {
    fail(paste0("unknown_", noun),
         paste0("`", argument, "` names ", counted(length(unknown), paste("unknown", noun)), ": ",
                name_list(unknown), "."),
         suggestion(unknown[1], known) %||% paste0("The ", noun, "s are ", name_list(known), "."),
         columns = if (!noun %in% c("group", "visit", "assay")) unknown)
  }
  match(names, known)
}
