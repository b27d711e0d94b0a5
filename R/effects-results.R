# Tables of effects, as users pass them back: subsetted, sorted or bound together. The attribute
# `paralingam_query` says what was asked.

# Base R drops the attribute whenever columns are named, as `subset()` always does.
#' @export
`[.paralingam_effects` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) attr(part, "paralingam_query") <- attr(x, "paralingam_query")
  part
}

#' @export
`[.paralingam_interventions` <- `[.paralingam_effects`

check_effect_columns <- function(effects, needed) {
  lacking <- setdiff(needed, names(effects))
  if (length(lacking) > 0) {
    fail("missing_column", paste(columns_that(lacking), "missing from the table of effects."),
         "Choose among its rows, and keep its columns.", columns = lacking)
  }
}

# The attribute, for the columns and targets that the table now has. `rbind()` keeps only the first
# table's, which may not know the others' targets.
query_of_interventions <- function(effects, needed = NULL) {
  check_effect_columns(effects, c("to", "estimate", needed))
  query <- attr(effects, "paralingam_query") %||%
    fail("argument", "The table of effects has lost the record of what was asked.",
         "Choose its rows with `[` or `subset()`, which keep that.")
  query[c("settings", "by")] <- lapply(list(query$settings, query$by), intersect, names(effects))
  unknown <- setdiff(as.character(effects$to), names(query$measures))
  is_timed <- unknown %in% effects$to[!is.na(effects[["time"]])]
  query$measures[unknown] <- c("mean", "risk")[1 + is_timed]
  query
}

# The columns that tell apart the rows of one target.
intervention_keys <- function(query) c("group", query$settings, "level", "time", query$by, "effect")
