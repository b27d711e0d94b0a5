# A *role* is a use of a table's columns or rows other than as variables, such as a covariate, a
# group or an imputation. Everything that the path of a fit must know of it is declared once.

# A role is declared by a function `role_NAME()` that returns one of these. Roles take their turns
# in the order of their `rank`, the least being nearest to the variables.
#   is_in      function(data), whether a data set has it
#   read       function(X, input, rest). It takes what is its own from `X`, gets the data set of the
#              remainder from `rest(X, input)`, and adds its fields. role-read.R describes `input`
#   is_given   function(X, options), whether a call asks for it, by its options and labels. If
#              NULL, it is read for every estimator that has it
#   refuse     function(estimator), for an estimator that does not
#   by_row     the fields that have an element or a row for each row, and are subset with them
#   kept       the fields that a fit keeps with its rows
#   needed     function(data), its named columns that a complete row must have
#   check      function(data, where), which refuses what cannot be fitted, resamples too
#   rows       function(sets, data, observed), which changes the row sets of data-rows.R
#   finish     function(model, data, settings, prior), which completes what the estimator gave
#   store      function(model, data), which adds what a model needs of it even without the rows
#   restore    function(data, model), the reverse, for replicates
#   columns    function(model), its columns of the stored table
#   arguments  function(models, changed), what `update()` passes for it beside that table
#   carried    the fields that such a table cannot show, which `update()` copies
#   describe   function(model), a sentence for `print()`
#   caveats    function(model), a list of `new_caveat()`
new_role <- function(
  is_in, read = NULL, is_given = NULL, refuse = NULL, by_row = character(), kept = by_row,
  needed = function(data) NULL,
  check = function(data, where) NULL,
  rows = NULL,
  finish = function(model, data, settings, prior) model,
  store = function(model, data) model,
  restore = function(data, model) data,
  columns = function(model) NULL,
  arguments = function(models, changed) NULL,
  carried = character(),
  describe = function(model) NULL,
  caveats = function(model) NULL,
  rank = 1
) {
  mget(names(formals(new_role)))
}

# Each fit and replicate asks several times, and `vapply()` would take twice as long.
roles_in <- function(data) {
  if (all(names(data) %in% plain_fields)) {
    return(list())
  }
  roles <- declared("role")
  is_in <- logical(length(roles))
  for (k in seq_along(roles)) is_in[k] <- roles[[k]]$is_in(data)
  roles[is_in]
}

roles_of <- function(model) lapply(model$roles, declaration, family = "role")

# The names in one such list of fields, over `roles`.
fields_of <- function(roles, which) unlist(lapply(roles, `[[`, which), use.names = FALSE)

# Joins the lists that each of `roles` gives from one of its functions.
from_roles <- function(roles, which, ...) {
  do.call(c, lapply(unname(roles), function(role) role[[which]](...)))
}
