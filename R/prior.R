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
#' Variables that the prior keeps apart may still be dependent, as sex and treatment arm can be.
#' [total_effects()] then adjusts for that, and [simulate()][simulate.paralingam] keeps it.
#'
#' For a time series, the prior concerns the same-time graph, except for arcs that have a `lag`. It
#' need not name covariates or an outcome, but must not put them anywhere but first and last.
#'
#' @param tiers A list of character vectors, earliest first. A variable comes after all earlier
#'   tiers and cannot cause them. Variables in no tier are unconstrained.
#' @param exogenous Variables that have no parents and come first.
#' @param sinks Variables that have no children and come last. They cannot cause an `outcome`
#'   either, and the fit warns if that drops a clear edge.
#' @param last Like `sinks`, but they may cause the `outcome`.
#' @param blacklist,whitelist Forbidden and required arcs, as in bnlearn: a data frame or matrix
#'   with columns `from` and `to`, or one arc as `c(from, to)`. A required arc is never pruned.
#'   A `lag` column says how many steps `from` comes before `to`, and a `visit` column holds an arc
#'   to one visit of [longitudinal_lingam()]. So rows of [tidy()][tidy.paralingam] can be passed
#'   back. Rows that a `weight` of 0 marks as absent are left out of a whitelist.
#' @return An object for the `prior` argument of [paralingam()] and its variants.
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
                            whitelist = NULL, last = NULL) {
  banned <- checked_arcs(blacklist, "blacklist")
  required <- checked_arcs(present_arcs(whitelist), "whitelist")
  at_visits <- visit_arcs(banned, required)
  banned <- banned[is.na(banned$visit), c("from", "to", "lag")]
  required <- required[is.na(required$visit), c("from", "to", "lag")]
  prior <- structure(
    list(format_version = format_version, tiers = checked_tiers(tiers),
         exogenous = unique(check_names(exogenous %||% character(), "exogenous")),
         sinks = unique(check_names(sinks %||% character(), "sinks")),
         blacklist = same_time_arcs(banned), whitelist = same_time_arcs(required),
         lagged = lagged_arcs(banned, required)),
    class = "paralingam_prior"
  )
  prior$at_visits <- at_visits
  if (length(last) > 0) prior$last <- setdiff(check_names(last, "last"), prior$sinks)
  prior_lists(prior, prior_variables(prior))
  for (visit in unique(at_visits$visit)) prior_at(prior, visit, Inf)
  prior
}

checked_prior <- function(prior) {
  if (!inherits(prior, "paralingam_prior")) {
    fail_argument("prior", "made by `prior_knowledge()` or `as_prior_knowledge()`", prior)
  }
  read_stored(prior, "prior")
}

checked_tiers <- function(tiers) {
  if (!is.null(tiers) && !is.list(tiers)) {
    fail_argument("tiers", "a list with the names in each tier", tiers,
                  "For example, `list(\"age\", c(\"dose\", \"weight\"), \"outcome\")`.")
  }
  tiers <- lapply(unname(tiers), function(tier) unique(check_names(tier %||% character(), "tiers")))
  members <- unlist(tiers)
  if (anyDuplicated(members)) {
    repeated <- unique(members[duplicated(members)])
    fail("prior_conflict", paste0("More than one tier holds ", name_list(repeated), "."),
         "Keep each variable in one tier.", columns = repeated)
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
  others <- tolower(names(arcs))
  if (all(c("from", "to", "group") %in% others)) {
    caution("ignored_column", paste0("The `group` column of `", argument, "` has no effect."),
            "A prior binds every group.")
  }
  column <- function(name, otherwise) {
    is_given <- all(c("from", "to", name) %in% others)
    if (is_given) arcs[[match(name, others)]] else rep(otherwise, length(ends[[1]]))
  }
  unique(data.frame(from = check_names(ends[[1]], argument), to = check_names(ends[[2]], argument),
                    lag = checked_lags(column("lag", 0L), argument),
                    visit = as.character(column("visit", NA))))
}

checked_lags <- function(lags, argument) {
  # A matrix of arcs holds its lags as text.
  numbers <- if (is.numeric(lags)) lags else suppressWarnings(as.numeric(as.character(lags)))
  for (lag in unique(numbers)) check_count(lag, paste0(argument, "$lag"), least = 0)
  as.integer(numbers)
}

same_time_arcs <- function(arcs) arcs[arcs$lag == 0, c("from", "to")]

lagged_arcs <- function(banned, required) {
  arcs <- rbind(banned[banned$lag > 0, ], required[required$lag > 0, ], make.row.names = FALSE)
  clashes <- arcs[duplicated(arcs), ]
  if (nrow(clashes) > 0) {
    fail("prior_conflict",
         paste0("The prior both requires and forbids ", listed(lagged_arc_text(clashes)), "."),
         "Keep each arc in one list.", columns = union(clashes$from, clashes$to))
  }
  arcs$required <- seq_len(nrow(arcs)) > sum(banned$lag > 0)
  arcs
}

lagged_arc_text <- function(arcs) {
  paste(arc_text(arcs$from, arcs$to), "at lag", arcs$lag, recycle0 = TRUE)
}

check_no_lags <- function(prior) {
  if (NROW(prior$lagged) > 0) {
    fail("prior_lag", paste0("The prior has lagged arcs: ", listed(lagged_arc_text(prior$lagged)),
                             "."),
         "Only a series has lags. Otherwise keep the rows whose `lag` is 0.")
  }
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
  names <- c(prior[c("tiers", "exogenous", "sinks", "last", "blacklist", "whitelist")],
             prior$lagged[c("from", "to")], prior$at_visits[c("from", "to")])
  as.character(unique(unlist(names, use.names = FALSE)))
}

#' @export
print.paralingam_prior <- function(x, ...) {
  warn_of_dots()
  prior <- read_stored(x, "prior")
  tiers <- prior$tiers
  say("Prior knowledge of ", counted(length(prior_variables(prior)), "variable"))
  for (k in seq_len(min(length(tiers), 10))) say("Tier ", k, ": ", name_list(tiers[[k]], 8))
  if (length(tiers) > 10) say("... and ", counted(length(tiers) - 10, "more tier"))
  if (length(prior$exogenous) > 0) say("Exogenous: ", name_list(prior$exogenous, 8))
  if (length(prior$sinks) > 0) say("Sinks: ", name_list(prior$sinks, 8))
  if (length(prior$last) > 0) say("Last among the variables: ", name_list(prior$last, 8))
  say_arcs <- function(title, arcs, required) {
    own <- prior$at_visits[prior$at_visits$required == required, ]
    texts <- c(arc_text(arcs$from, arcs$to),
               lagged_arc_text(prior$lagged[prior$lagged$required == required, ]),
               if (NROW(own) > 0) paste(lagged_arc_text(own), "of visit", encodeString(own$visit)))
    if (length(texts) > 0) say(title, listed(texts))
  }
  say_arcs("Forbidden: ", prior$blacklist, FALSE)
  say_arcs("Required: ", prior$whitelist, TRUE)
  invisible(x)
}
