# Each estimator, kind of equation, role and timing is declared by a function without arguments,
# such as `equation_cox()`. No other name may start with those four prefixes.

declarations <- new.env(parent = emptyenv())

# All of one `family`, by name, in the order of their `rank` if they have one.
declared <- function(family) {
  found <- declarations[[family]]
  if (is.null(found)) declare(family, environment(declared)) else found
}

declare <- function(family, where) {
  prefix <- paste0("^", family, "_")
  functions <- ls(where, pattern = prefix)
  found <- lapply(functions, function(name) where[[name]]())
  found <- c(declarations[[family]], rlang::set_names(found, sub(prefix, "", functions)))
  ranks <- vapply(found, function(one) one[["rank"]] %||% 0, numeric(1))
  assign(family, found[order(ranks)], declarations)
}

# A name that is not known can only come from an object that a later version saved.
declaration <- function(family, name) {
  found <- declared(family)[[name]]
  if (is.null(found)) fail_newer_format() else found
}
