#' State what is known about the graph
#'
#' Everything goes by variable name, and every part is optional.
#'
#' A blacklist forbids arcs, not paths: with `a -> b` banned, `a` may still come before `b` and act
#' on it through others. So a blacklist binds the order only where no allowed path leads back. That
#' makes `bnlearn::tiers2blacklist()` of tiers that cover every variable the same as those tiers.
#' When a ban on one direction removes an edge that the data support, the fit warns, because the
#' pair may be misordered. State a known direction with `tiers` or `whitelist`.
#'
#' For a time series, the prior concerns the same-time graph alone.
#'
#' @param tiers A list of character vectors, earliest first. A variable comes after all earlier
#'   tiers and cannot cause them. Variables in no tier are unconstrained.
#' @param exogenous Variables that have no parents and come first.
#' @param sinks Variables that have no children and come last.
#' @param blacklist,whitelist Forbidden and required arcs, as in bnlearn: a data frame or matrix
#'   with columns `from` and `to`, or one arc as `c(from, to)`. A required arc is never pruned.
#' @return An object for the `prior` argument of [paralingam()], [multigroup_lingam()] and
#'   [var_lingam()].
#' @seealso [as_prior_knowledge()] makes one from the result of pcalg or bnlearn.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' prior <- prior_knowledge(
#'   tiers = list("age", c("bili", "albumin", "copper"), "platelet"),
#'   whitelist = data.frame(from = "age", to = "albumin")
#' )
#' prior
#' X <- survival::pbc[c("age", "bili", "albumin", "copper", "platelet")]
#' paralingam(X, prior = prior, na_action = "omit")
#' @export
prior_knowledge <- function(tiers = NULL, exogenous = NULL, sinks = NULL, blacklist = NULL,
                            whitelist = NULL) {
  prior <- structure(
    list(format_version = format_version, tiers = checked_tiers(tiers),
         exogenous = unique(check_names(exogenous %||% character(), "exogenous")),
         sinks = unique(check_names(sinks %||% character(), "sinks")),
         blacklist = checked_arcs(blacklist, "blacklist"),
         whitelist = checked_arcs(whitelist, "whitelist")),
    class = "paralingam_prior"
  )
  stated_constraints(prior, prior_variables(prior))
  prior
}

checked_tiers <- function(tiers) {
  if (!is.null(tiers) && !is.list(tiers)) {
    fail_argument("tiers", "a list with the names in each tier", tiers,
                  "For example, `list(\"age\", c(\"dose\", \"weight\"), \"outcome\")`.")
  }
  tiers <- lapply(unname(tiers), function(tier) unique(check_names(tier %||% character(), "tiers")))
  members <- unlist(tiers)
  if (anyDuplicated(members)) {
    fail("prior_conflict",
         paste0("More than one tier holds ", name_list(unique(members[duplicated(members)])), "."),
         "Keep each variable in one tier.")
  }
  tiers[lengths(tiers) > 0]
}

checked_arcs <- function(arcs, argument) {
  if (NROW(arcs) == 0) arcs <- matrix(character(), 0, 2)
  if (is.character(arcs) && is.null(dim(arcs)) && length(arcs) == 2) arcs <- t(arcs)
  if (is.matrix(arcs)) arcs <- as.data.frame(arcs)
  ends <- if (is.list(arcs)) arc_ends(arcs)
  if (is.null(ends)) {
    fail_argument(argument, "a table with the columns `from` and `to`", arcs)
  }
  unique(data.frame(from = check_names(ends[[1]], argument), to = check_names(ends[[2]], argument)))
}

# By name if it has them, since `to` may come first. NULL if it cannot be told.
arc_ends <- function(arcs) {
  named <- match(c("from", "to"), tolower(names(arcs)))
  if (anyNA(named)) {
    is_plain_pair <- is.data.frame(arcs) && length(arcs) == 2 && !any(named == 2:1, na.rm = TRUE)
    named <- if (is_plain_pair) 1:2
  }
  if (!is.null(named)) as.list(arcs)[named]
}

prior_variables <- function(prior) {
  as.character(unique(unlist(prior[c("tiers", "exogenous", "sinks", "blacklist", "whitelist")],
                             use.names = FALSE)))
}

#' @export
print.paralingam_prior <- function(x, ...) {
  say("Prior knowledge of ", counted(length(prior_variables(x)), "variable"))
  for (k in seq_len(min(length(x$tiers), 10))) say("Tier ", k, ": ", name_list(x$tiers[[k]], 8))
  if (length(x$tiers) > 10) say("... and ", counted(length(x$tiers) - 10, "more tier"))
  if (length(x$exogenous) > 0) say("Exogenous: ", name_list(x$exogenous, 8))
  if (length(x$sinks) > 0) say("Sinks: ", name_list(x$sinks, 8))
  if (nrow(x$blacklist) > 0) say("Forbidden: ", listed(arc_text(x$blacklist$from, x$blacklist$to)))
  if (nrow(x$whitelist) > 0) say("Required: ", listed(arc_text(x$whitelist$from, x$whitelist$to)))
  invisible(x)
}
