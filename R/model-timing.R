# How a table's rows and a model's nodes are laid out in time. Verbs ask `timing(nodes)`, and so
# need not know of series or visits.

# A timing is declared by a function `timing_NAME()`. The defaults are those of a plain table.
#   windows       function(data, nodes): for each row of the design, the rows of the data behind it
#   new_windows   the same for new rows, none of which is left out
#   observed      function(data, windows), as `observed_of()`
#   read_times    function(model, table, id, time), the fields that the data set of new rows needs
#   by_row        function(values, windows, data, nodes, targets). From a row for each of the design
#                 and a column for each of `targets`, to a row for each of the data
#   labelled      function(values, data, nodes), the named rows that `fitted()` shows
#   push          as `push_noise()`
#   draw_sources  function(data, nodes, count, set), the covariates' sources for so many simulated
#                 rows, of which those named in `set` will be replaced. If they are whole rows of
#                 the design, the attribute `rows` says which
#   as_table      function(columns, model), from a column for each node to those of a table
#   effect_samples   function(query, data, has_path, sets), as in effects-adjusted.R
#   periods       function(model), as `periods_of()`
#   print_order   function(model)
new_timing <- function(
  windows = function(data, nodes) matrix(seq_len(nrow(data$values))),
  new_windows = windows,
  observed = observed_table,
  read_times = NULL,
  by_row = function(values, windows, data, nodes, targets) values,
  labelled = function(values, data, nodes) `rownames<-`(values, data$row_names),
  push = push_rows,
  draw_sources = function(data, nodes, count, set) {
    rows <- sample.int(nrow(data$given), count, replace = TRUE)
    `attr<-`(take_cells(data$given, rows), "rows", rows)
  },
  as_table = function(columns, model) columns,
  effect_samples = table_effect_samples,
  periods = whole_period,
  print_order = print_one_order
) {
  mget(names(formals(new_timing)))
}

timing_none <- function() new_timing()

timing <- function(nodes) {
  declared("timing")[[if (has_visits(nodes)) "visits" else if (has_past(nodes)) "series" else
    "none"]]
}

has_times <- function(nodes) !is.null(timing(nodes)$read_times)

# A *period* is a visit, or the whole of a model without visits. Each has an order, rows and
# covariates of its own. This is the number of each node's.
period_numbers <- function(nodes) replace(nodes$visit, is.na(nodes$visit), 1L)

has_periods <- function(nodes) max(period_numbers(nodes)) > 1

# For each period: its `prior`, its `nodes` as those of a series, and their `numbers` in the model.
periods_of <- function(model) timing(model$nodes)$periods(model)

whole_period <- function(model) {
  list(list(prior = model$prior, nodes = model$nodes, numbers = seq_along(model$nodes$name)))
}

# The columns of a wide table for `periods`, each of which has `count`.
columns_at <- function(periods, count) rep((periods - 1L) * count, each = count) + seq_len(count)

# The columns that `id` and `time` came from, or NA for one that came as values.
time_columns <- function(model) {
  arguments <- model$specification
  c(id = arguments[["id"]], time = arguments[["time"]] %||% arguments[["visit"]])
}
