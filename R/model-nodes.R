# A model's nodes are its variables, in the table's order, and then its outcome or their own past.
# Each reads one `column` of the data, `lag` steps back. With visits, the variables are repeated for
# each, and the columns are those of the wide table.

new_nodes <- function(variables, lags = 0L) {
  lag <- rep(0:lags, each = length(variables))
  column <- rep(seq_along(variables), lags + 1)
  is_past <- lag > 0
  list(name = variables[column], role = c("variable", "past")[1 + is_past],
       type = c("linear", NA)[1 + is_past], column = column, lag = lag,
       visit = rep(NA_integer_, length(lag)))
}

variable_nodes <- function(nodes) which(nodes$role == "variable")

greatest_lag <- function(nodes) max(nodes$lag)

has_past <- function(nodes) greatest_lag(nodes) > 0

node_at <- function(nodes, column, lag) {
  positions <- matrix(NA_integer_, max(nodes$column), greatest_lag(nodes) + 1)
  positions[cbind(nodes$column, nodes$lag + 1)] <- seq_along(nodes$column)
  positions[cbind(column, rep_len(lag, length(column)) + 1)]
}

node_labels <- function(nodes) {
  ifelse(nodes$lag > 0, paste0(nodes$name, " (lag ", nodes$lag, ")"), nodes$name)
}

has_visits <- function(nodes) !is.na(nodes$visit[1])

# With visits, a node's name holds its visit, and this is the name of its column in the table.
base_names <- function(nodes) nodes$base_name %||% nodes$name

arc_lags <- function(nodes, from, to) {
  if (has_visits(nodes)) nodes$visit[to] - nodes$visit[from] else nodes$lag[from]
}

# The `from`, `to` and, where they apply, `visit` (that of `to`) and `lag` columns of a table.
named_arcs <- function(nodes, from, to) {
  list(from = base_names(nodes)[from], to = base_names(nodes)[to], visit = nodes$label_of_visit[to],
       lag = if (has_past(nodes) || has_visits(nodes)) arc_lags(nodes, from, to))
}

# The nodes `from` and `to` of the rows of such a table.
arc_nodes <- function(nodes, table) {
  ends <- lapply(table[c("from", "to")], match, base_names(nodes))
  if (!has_visits(nodes)) {
    return(list(from = node_at(nodes, ends$from, table$lag %||% 0), to = ends$to))
  }
  before <- match(table$visit, nodes$label_of_visit) - 1L
  list(from = ends$from + before - table$lag * sum(nodes$visit == 1), to = ends$to + before)
}
