# Rows that belong to groups: each has its `group`, until the data set is parted by that.

role_group <- function() {
  new_role(
    is_in = function(data) !is.null(data$group), by_row = "group",
    read = function(X, input, rest) {
      if (is_table_list(X)) stack_groups(X, input, rest) else label_groups(X, input, rest)
    },
    arguments = function(models, changed) {
      sizes <- vapply(models, function(model) nrow(model$data$values), integer(1))
      list(group = factor(rep(names(models), sizes), names(models)))
    }
  )
}

is_table_list <- function(X) is.list(X) && !is.data.frame(X) && !is_imputed(X) && !isS4(X)

label_groups <- function(X, input, rest) {
  check_tabular(X, "X")
  taken <- take_role(X, input$labels$group, "group")
  labels <- with_missing_level(taken$labels)
  if (is.character(labels)) labels <- factor(labels, unique(labels))
  data <- rest(taken$X, input)
  data$group <- factor(labels, exclude = c(NA, NaN, ""))
  data
}

stack_groups <- function(X, input, rest) {
  group <- input$labels$group
  if (!is.null(group)) fail_argument("group", "left out when `X` is a list of tables", group)
  if (length(X) == 0 || !rlang::is_dictionaryish(X)) {
    fail("names", "Each table in `X` needs a name of its own.",
         "For example, `list(placebo = a, drug = b)`.")
  }
  parts <- Map(function(table, argument) rest(table, replace(input, "argument", argument)),
               X, paste0("X[[", quoted(names(X)), "]]"))
  variables <- parts[[1]]$variables
  values <- Map(function(part, name) {
    odd <- c(setdiff(variables, part$variables), setdiff(part$variables, variables))
    if (length(odd) > 0) {
      fail("names", paste0(columns_that(odd), " in only one of the groups ",
                           name_list(c(names(X)[1], name)), "."),
           "Every group needs the same columns, in any order.", columns = odd)
    }
    part$values[, match(variables, part$variables), drop = FALSE]
  }, parts, names(X))
  row_names <- lapply(parts, row_labels)
  data <- new_dataset(do.call(rbind, values), variables, unlist(row_names, use.names = FALSE))
  data$group <- factor(rep(names(X), lengths(row_names)), names(X))
  data
}

# One data set for each group, by name, or one without a name.
parts_of <- function(data) {
  if (is.null(data$group)) {
    return(list(data))
  }
  rows <- split(seq_along(data$group), data$group)
  data$group <- NULL
  lapply(rows, function(own) {
    part <- take_rows(data, own)
    part$facts <- core_column_facts(part$values)
    part
  })
}

in_group <- function(name) {
  if (is.null(name)) "" else ifelse(nzchar(name), paste(" in group", quoted(name)), "")
}
