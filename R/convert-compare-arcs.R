# Reads what `compare_graphs()` takes, as the arcs of convert-arcs.R. Those of a series also have a
# `lag`, and those of a table have no `nodes`.

compared_arcs <- function(x, argument, other) {
  if (rlang::is_bare_list(x)) x <- x[["adjacency"]] %||% x
  if (inherits(x, "Matrix") || is_matrix_in_frame(x)) x <- as.matrix(x)
  arcs <- if (is_ours(x)) {
    model_arcs(x)
  } else if (is_number_matrix(x)) {
    matrix_arcs(x, argument)
  } else if (is.data.frame(x) || is.matrix(x)) {
    table_arcs(x, argument, other)
  } else {
    graph_arcs(x) %||%
      fail_argument(argument, "a graph, a named matrix or a table of arcs", x,
                    if (inherits(x, "paralingam_bootstrap")) "Pass its `consensus_graph()`.")
  }
  check_distinct_nodes(arcs$nodes, argument)
  by_kind(arcs, both_ways = "undecided", without = "confounded")
}

is_ours <- function(x) has_model(x) || is_consensus(x) || inherits(x, "paralingam_groups")

nodes_of <- function(x) (if (is_consensus(x)) consensus_of(x)$models[[1]] else model_of(x))$nodes

model_arcs <- function(x) {
  nodes <- nodes_of(x)
  edges <- if (is_consensus(x)) consensus_of(x)$edges else edges_of(model_of(x))
  arcs <- new_arcs(nodes$name[variable_nodes(nodes)], nodes$name[edges$from], nodes$name[edges$to])
  c(arcs, list(kind = edges$kind, lag = if (has_past(nodes)) nodes$lag[edges$from]))
}

check_distinct_nodes <- function(nodes, argument) {
  repeated <- unique(nodes[duplicated(nodes)])
  if (length(repeated) > 0) {
    fail("names", paste0("More than one node of `", argument, "` is named ", name_list(repeated),
                         "."), "Give each a name of its own.", columns = repeated)
  }
}

# As `read.csv(row.names = 1)` gives one.
is_matrix_in_frame <- function(x) {
  is.data.frame(x) && nrow(x) == ncol(x) && nrow(x) > 0 && is_number_matrix(as.matrix(x))
}

matrix_arcs <- function(x, argument) {
  if (identical(attr(x, "type"), "pag")) {
    fail("argument", paste0("`", argument, "` is a PAG, whose marks are not arcs."),
         "Pass a DAG or a CPDAG.")
  }
  causes <- rownames(x) %||% colnames(x)
  effects <- colnames(x) %||% causes
  if (nrow(x) != ncol(x) || anyNA(x) || !setequal(causes, effects)) {
    fail("argument", paste0("As a matrix, `", argument, "` must be square, with the same names ",
                            "both ways and no missing values."),
         "A table of arcs must have names, and not numbers.")
  }
  check_distinct_nodes(causes, argument)
  ends <- which(unclass(x) != 0, arr.ind = TRUE)
  arcs <- new_arcs(causes, causes[ends[, 1]], effects[ends[, 2]])
  if (identical(attr(x, "type"), "cpdag")) {
    return(new_arcs(causes, arcs$to, arcs$from))
  }
  c(arcs, is_unmarked = TRUE)
}

table_arcs <- function(x, argument, other) {
  check_one_graph(x, argument)
  table <- present_arcs(if (is.matrix(x)) as.data.frame(x) else x)
  names(table) <- tolower(names(table))
  ends <- arc_ends(table) %||%
    fail_argument(argument, "a table with the columns `from` and `to`", x)
  arcs <- lapply(rlang::set_names(ends, c("from", "to")), function(names) {
    if (length(names) == 0) character() else check_names(names, argument)
  })
  if (!is.null(table[["lag"]])) arcs$lag <- checked_lags(table[["lag"]], argument)
  if (!is.null(table[["visit"]])) arcs <- arcs_at_visits(arcs, table[["visit"]], argument, other)
  c(arcs, list(kind = table[["kind"]]))
}

check_one_graph <- function(x, argument) {
  if (inherits(x, "bn.strength")) {
    fail("argument", paste0("`", argument, "` lists every pair, and is not yet a graph."),
         "Pass its `bnlearn::averaged.network()`.")
  }
  if (is.data.frame(x) && length(unique(x[["group"]])) > 1) {
    fail("several_groups", paste0("`", argument, "` has the arcs of several groups."),
         "Choose the rows of one.")
  }
}

# Names the ends as the vertices of `other` are named, which also knows the order of the visits.
arcs_at_visits <- function(arcs, visit, argument, other) {
  nodes <- if (is_ours(other)) nodes_of(other)
  if (is.null(nodes) || !has_visits(nodes)) {
    fail("argument", paste0("`", argument, "` has a `visit` column, and the other graph is not ",
                            "from `longitudinal_lingam()`."),
         "Choose one visit's rows, and drop the column.")
  }
  labels <- unique(as.character(nodes$label_of_visit))
  check_known_levels(as.character(visit), labels, "visit")
  number <- match(as.character(visit), labels)
  earlier <- number - (arcs$lag %||% 0)
  named <- function(names, numbers) {
    at <- match(paste(numbers, names), paste(nodes$visit, nodes$base_name))
    ifelse(is.na(at), paste(names, labels[replace(numbers, numbers < 1, NA)], sep = "."),
           nodes$name[at])
  }
  list(from = named(arcs$from, earlier), to = named(arcs$to, number))
}
