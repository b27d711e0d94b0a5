#' Use a graph from pcalg or bnlearn as prior knowledge
#'
#' PC, GES and their relatives find which variables are adjacent, but must leave some edges
#' undirected. This forbids every arc between variables that are not adjacent, and leaves the rest
#' for LiNGAM to orient.
#'
#' Pruning may still drop an edge of the skeleton. Fit with `edges = "ols"` to keep them all.
#' Variables that are in the table but not in `x` are unconstrained.
#'
#' @param x The result of `pcalg::pc()`, `pcalg::skeleton()` or `pcalg::ges()`, a bnlearn network, a
#'   `graphNEL`, an igraph, one of our fits or its [consensus_graph()], or an adjacency matrix with
#'   names. The [confounded_pairs()] of a fit count as adjacent. A plain matrix does
#'   not say which way it is to be read, so only its skeleton can be used. The prior matrices of
#'   Python's lingam, with -1 for unknown, are about paths and are refused.
#' @param directed Should the directed edges of `x` bind too? They then become required arcs, and a
#'   cycle among them is an error. Undirected and conflicting edges stay open. A score-based learner
#'   such as `bnlearn::hc()` directs some edges arbitrarily, so pass its `bnlearn::cpdag()`.
#'   With Gaussian noise LiNGAM cannot direct edges, so use `TRUE` then. A fit warns if it reverses
#'   one of them on such noise.
#' @return An object as from [prior_knowledge()].
#' @examplesIf requireNamespace("pcalg", quietly = TRUE)
#' set.seed(1)
#' x <- runif(1000)
#' y <- x + runif(1000)
#' z <- y + runif(1000)
#' X <- cbind(x, y, z)
#'
#' # PC finds the chain, but not its direction.
#' found <- pcalg::pc(list(C = cor(X), n = 1000), pcalg::gaussCItest, 0.01, labels = colnames(X))
#' tidy(paralingam(X, prior = as_prior_knowledge(found), edges = "ols"))
#' @export
as_prior_knowledge <- function(x, directed = FALSE) {
  marks <- arc_marks(x, check_flag(directed, "directed"))
  model <- if (is_consensus(x)) consensus_of(x)$models[[1]] else if (has_model(x)) model_of(x)
  arcs <- function(is_arc) {
    ends <- which(is_arc & row(marks) != col(marks), arr.ind = TRUE)
    if (!is.null(model) && has_visits(model$nodes)) {
      return(arcs_within_lags(model, ends[, 1], ends[, 2]))
    }
    data.frame(from = rownames(marks)[ends[, 1]], to = rownames(marks)[ends[, 2]])
  }
  is_directed <- marks & !t(marks)
  prior <- prior_knowledge(blacklist = arcs(!marks & !t(marks)),
                           whitelist = if (directed) arcs(is_directed))
  is_learnt <- is.null(model) & (!is.matrix(x) | identical(attr(x, "type"), "cpdag"))
  if (all(!directed, is_learnt, any(is_directed))) prior$discarded <- arcs(is_directed)
  prior
}

# A prior keeps the directions that it has `discarded`. With Gaussian noise they were all there was.
discarded_direction_caveats <- function(model) {
  discarded <- model$prior$discarded
  if (is.null(discarded) || is.null(model$edges)) {
    return(NULL)
  }
  names <- model$nodes$name
  edges <- edges_of(model)
  is_gaussian <- names %in% gaussian_looking(model)
  is_turned <- is_gaussian[edges$from] & is_gaussian[edges$to] &
    arc_text(names[edges$to], names[edges$from]) %in% arc_text(discarded$from, discarded$to)
  if (any(is_turned)) {
    ends <- lapply(edges[is_turned, c("from", "to")], function(end) names[end])
    problem <- paste0("The prior's graph directed ", listed(arc_text(ends$to, ends$from), 3),
                      ", and the fit has the reverse on noise that looks Gaussian.")
    list(new_caveat("discarded_directions", problem, columns = union(ends$from, ends$to), c(
      problem, "To keep that graph's directions, use `as_prior_knowledge(directed = TRUE)`."
    )))
  }
}

# A named logical matrix, [from, to]. An edge that is not directed is marked both ways.
arc_marks <- function(x, directed) {
  if (has_model(x) || inherits(x, "paralingam_groups")) {
    model <- model_of(x)
    # An order alone would pass for a graph in which nothing is adjacent.
    edges_of(model)
    x <- graph_of(model, "full")
  }
  arcs <- graph_arcs(x)
  if (is.null(arcs)) {
    return(matrix_marks(x, directed))
  }
  arcs <- by_kind(arcs, both_ways = c("undecided", "confounded"))
  nodes <- arcs$nodes
  ends <- cbind(match(arcs$from, nodes), match(arcs$to, nodes))
  if (!is.null(arcs$lag)) ends <- ends[which(arcs$lag == 0), , drop = FALSE]
  replace(matrix(FALSE, length(nodes), length(nodes), dimnames = list(nodes, nodes)), ends, TRUE)
}

is_adjacency <- function(x) {
  is_square <- is.matrix(x) && !is.null(rownames(x)) && identical(rownames(x), colnames(x))
  is_square && !is.character(x) && !anyNA(x)
}

check_no_unknowns <- function(x) {
  if (is.matrix(x) && is.numeric(x) && -1 %in% x && all(x %in% c(-1, 0, 1, NA))) {
    fail(c("prior_coding", "argument"),
         "The matrix holds -1, which means unknown in the priors of Python's lingam and lingamr.",
         "Those speak of paths, not arcs. State what is known with `prior_knowledge()`.",
         "If the numbers are the signs of edges, pass `x != 0`.")
  }
}

matrix_marks <- function(x, directed) {
  check_no_unknowns(x)
  if (!is_adjacency(x) || identical(attr(x, "type"), "pag")) {
    fail_argument("x", "a CPDAG, skeleton or DAG, or a square matrix with the same names both ways",
                  x)
  }
  if (directed && !identical(attr(x, "type"), "cpdag")) {
    fail("orientation", "A plain matrix does not say whether it is [from, to] or [to, from].",
         "Pass the learner's own result, or use `directed = FALSE`.")
  }
  marks <- t(matrix(c(unclass(x)) != 0, nrow(x), dimnames = dimnames(x)))
  if (nrow(x) > 1 && all(marks) && !all(unclass(x) == 1)) {
    caution("empty_prior", "The matrix has no zero, so this prior forbids nothing.",
            "For correlations or probabilities, pass a comparison such as `abs(x) > 0.5`.")
  }
  marks
}
