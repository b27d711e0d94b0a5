# A model's nodes are its variables, in the table's order, and then what they are given, which is
# their own past. Each reads one `column` of the data, `lag` steps back.

new_nodes <- function(variables, lags = 0L) {
  lag <- rep(0:lags, each = length(variables))
  column <- rep(seq_along(variables), lags + 1)
  is_past <- lag > 0
  list(name = variables[column], role = c("variable", "past")[1 + is_past],
       type = c("linear", NA)[1 + is_past], column = column, lag = lag,
       visit = rep(NA_integer_, length(lag)))
}

variable_nodes <- function(nodes) which(nodes$role == "variable")

is_nonlinear <- function(nodes) !nodes$type %in% c("linear", NA)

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

# The `from`, `to` and, for a time series, `lag` columns of a table for users.
named_arcs <- function(nodes, from, to) {
  list(from = nodes$name[from], to = nodes$name[to], lag = if (has_past(nodes)) nodes$lag[from])
}

# What each weight is a change in, if that is not always the variable itself.
weight_scales <- function(nodes, to) {
  if (any(is_nonlinear(nodes))) unname(c(linear = "linear", logistic = "log odds")[nodes$type[to]])
}

# A column for each node, and a row for each of `windows`.
design_of <- function(nodes, data, windows = time_windows(data, greatest_lag(nodes))) {
  if (!has_past(nodes)) {
    return(data$values)
  }
  design <- matrix(0, nrow(windows), length(nodes$lag))
  for (lag in unique(nodes$lag)) {
    design[, nodes$lag == lag] <- data$values[windows[, lag + 1], nodes$column[nodes$lag == lag]]
  }
  design
}
