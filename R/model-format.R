# The one reader of stored objects. CONTRIBUTING.md describes the format.

format_version <- 3L

# Gives `stored` in the present format, with all that it holds. `kind` is "model", "prior",
# "bootstrap", "checks", "edge_checks" or "consensus".
read_stored <- function(stored, kind) {
  if (stored$format_version > format_version) fail_newer_format()
  while (stored$format_version < format_version) {
    version <- stored$format_version
    stored <- (upgrades()[[version]][[kind]] %||% identity)(stored)
    stored$format_version <- version + 1L
  }
  if (kind %in% c("bootstrap", "edge_checks", "consensus")) {
    stored$models <- lapply(stored$models, read_stored, "model")
  }
  if (kind == "model" && !is.null(stored$prior)) stored$prior <- read_stored(stored$prior, "prior")
  stored
}

fail_newer_format <- function() {
  fail("newer_format", "This object was saved by a later version of paralingam.",
       "Update the package to open it.")
}
