#' Compare a graph with the truth
#'
#' Counts the pairs of variables on which two graphs agree and differ. Variables are matched by
#' name. Those in only one graph are left out with their edges, and a warning names them.
#'
#' Directions are compared as they stand. `bnlearn::shd()` does that only with `cpdag = FALSE`. The
#' undecided edges of a consensus are undirected. Confounded pairs claim no edge, so they count as
#' not joined. Lagged edges of a series count if both graphs have lags.
#'
#' @param x,truth Each may be:
#' * a fit, a [consensus_graph()], an igraph, or the result of [simulate_lingam()];
#' * a table of arcs with `from` and `to`, and perhaps the `lag`, `visit`, `group` or `kind` of
#'   `tidy()`. A variable that it does not name has no edges. A row is no arc if it has a 0 in a
#'   column such as `weight` or `estimate`, or in a third column of 0 and 1;
#' * a named matrix, **\[from, to\]**, in which all but 0 is an arc. pcalg's matrices of class
#'   `amat` are read its way round. Its other matrices, [as_amat()]'s and those of Python's lingam
#'   are \[to, from\] and do not say so: pass their `t()`. A matrix that reverses most edges gets a
#'   warning;
#' * a bnlearn network or `bn.fit`, a `graphNEL`, or the result of `pcalg::pc()` or `pcalg::ges()`.
#'
#' An arc each way is an undirected edge.
#' @return A data frame with one row, or one for each `group` of `x`.
#' * `right`: edges in both graphs, with the same direction or with none in either.
#' * `reversed`: edges in both, with opposite directions.
#' * `false` and `missed`: edges only in `x`, and only in `truth`.
#' * `shd`: the structural Hamming distance, `reversed + false + missed + undirected`.
#' * `precision` and `recall`: `right` as a share of the edges of `x`, and of `truth`, or `NA` if
#'   there are none. `f1` is their harmonic mean.
#' * `undirected`: edges in both, which only one of them directs.
#'
#' If `x` is from [rank_edges()], or is any table of `from`, `to` and a numeric `score`, two more
#' columns judge its order over all directed pairs. Pairs that it does not list tie last. For
#' [rank_edges()], the counts above are then those of its first edges, as many as `truth` has.
#' * `aupr`: the area under the curve of precision and recall, as the average precision. By chance
#'   it is the share of pairs that are edges.
#' * `auroc`: the chance that a true edge ranks above another pair, with ties counted as half.
#' @examples
#' set.seed(1)
#' truth <- simulate_lingam(200, 10, "random")
#' compare_graphs(paralingam(truth$data), truth$adjacency)
#'
#' compare_graphs(data.frame(from = c("a", "c"), to = "b"), rbind(c("a", "b"), c("b", "c")))
#' @export
compare_graphs <- function(x, truth) {
  if (is_ranking(x)) {
    rankings <- if (inherits(x, "paralingam_ranking") && !is.null(x[["group"]])) {
      split(x, factor(x$group, unique(x$group)))
    }
    return(by_group(rankings %||% list(x), function(ranking, index) {
      ranking_comparison(ranking, if (is.null(rankings)) truth else
        truth_of_group(truth, names(rankings)[index]))
    }))
  }
  if (!inherits(x, "paralingam_groups")) {
    return(graph_comparison(x, truth))
  }
  fits <- unclass(x)
  by_group(fits, function(fit, index) {
    graph_comparison(fit, truth_of_group(truth, names(fits)[index]))
  })
}

truth_of_group <- function(truth, group) {
  if (inherits(truth, "paralingam_groups")) {
    return(truth[[locate(group, names(truth), "x", "group")]])
  }
  if (is.data.frame(truth) && "group" %in% names(truth)) truth[truth$group == group, ] else truth
}

graph_comparison <- function(x, truth) {
  graphs <- list(x = compared_arcs(x, "x", truth), truth = compared_arcs(truth, "truth", x))
  nodes <- shared_nodes(graphs)
  has_lags <- !is.null(graphs$x$lag) && !is.null(graphs$truth$lag)
  if (!has_lags && any(c(graphs$x$lag, graphs$truth$lag) > 0)) {
    rlang::inform("Only one graph has lags, so the same-time edges are compared.",
                  class = "paralingam_message_same_time")
  }
  found <- joined_ends(graphs$x, nodes, has_lags)
  true <- joined_ends(graphs$truth, nodes, has_lags)
  way <- true$way[match(found$pair, true$pair)]
  right <- sum(found$way == way, na.rm = TRUE)
  reversed <- sum(found$way * way < 0, na.rm = TRUE)
  if (reversed >= 3 && reversed > 4 * sum(found$way * way > 0, na.rm = TRUE)) {
    warn_of_transpose(graphs)
  }
  both <- sum(!is.na(way))
  sizes <- c(length(found$pair), length(true$pair))
  share <- function(count) if (count > 0) right / count else NA_real_
  data.frame(right, reversed, false = sizes[1] - both, missed = sizes[2] - both,
             shd = sum(sizes) - both - right, precision = share(sizes[1]), recall = share(sizes[2]),
             f1 = share(mean(sizes)), undirected = both - right - reversed)
}

warn_of_transpose <- function(graphs) {
  unmarked <- names(Filter(function(arcs) isTRUE(arcs$is_unmarked), graphs))
  if (length(unmarked) > 0) {
    caution("transposed",
            paste0("Most shared edges are reversed, with ", listed(backticked(unmarked)),
                   " read as [from, to]."),
            "If it is [to, from], as from `as_amat()`, pcalg or Python's lingam, pass its `t()`.")
  }
}

# A number for each joined `pair`, and its `way`: 1 or -1, or 0 if it is not directed.
joined_ends <- function(arcs, nodes, has_lags) {
  lag <- arcs$lag %||% numeric(length(arcs$to))
  from <- match(arcs$from, nodes) + length(nodes) * lag
  to <- match(arcs$to, nodes)
  kept <- which(from != to & (has_lags | lag == 0))
  pair <- (as.double(pmax(from, to)) * length(nodes) + pmin(from, to))[kept]
  is_forward <- (from < to)[kept]
  pairs <- unique(pair)
  list(pair = pairs, way = pairs %in% pair[is_forward] - pairs %in% pair[!is_forward])
}

shared_nodes <- function(graphs) {
  names <- lapply(graphs, function(arcs) arcs$nodes %||% union(arcs$from, arcs$to))
  # A table does not name the variables that have no edges.
  alone <- Map(function(own, other) if (!is.null(other$nodes)) setdiff(own, other$nodes),
               names, rev(graphs))
  if (all(lengths(names) > 0) && !any(names$x %in% names$truth)) {
    fail("names", "The graphs have no name in common.",
         paste0("`x` has ", name_list(names$x, 3), ", and `truth` has ", name_list(names$truth, 3),
                "."))
  }
  odd <- unlist(alone, use.names = FALSE)
  if (length(odd) > 0) {
    alone <- alone[lengths(alone) > 0]
    caution("unmatched_names",
            paste0("Only `", names(alone), "` has ", vapply(alone, name_list, ""), ".",
                   collapse = " "),
            "Such variables are left out, with their edges. Check the spelling.", columns = odd)
  }
  setdiff(unlist(names), odd)
}
