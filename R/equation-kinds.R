# What a kind of equation must say of itself. Verbs ask for its traits, and know no kind by name.

# A kind is declared by a function `equation_TYPE()` that returns one of these. Its functions take
# the `equation` first, as equation.R describes it.
#   label       as in "a logistic equation"
#   variable    the type of variable that has it
#   scale       what its weights are changes in
#   ratio       what their exponentials are, if they are logarithms
#   traits      any of
#                 "linear_in_parents"  its terms are the weighted sum of its parents
#                 "additive_noise"     its value is its signal plus noise
#                 "noise_on_scale"     that holds on the scale of its coding
#                 "signal_by_level"    its signal is a matrix, with a column for each level but one
#                 "one_number"         its value is one number, which can be set, and be a cause
#   fit         function(equation, rows), where `rows` has the matrices `given` and `parents`, the
#               `response` and perhaps an `offset`. It gives an `estimate` and `std.error` for each
#               of those columns, their `freedom`, the `intercept`, `sigma` and any `parameters`,
#               which are averaged over imputations. Unless it has residuals, also the `deviance`
#               and whether each estimate `is_unbounded`. An outcome's has each row's `score` and
#               `information`: the slope of its log likelihood in its signal, and the expected
#               curvature. A `table_freedom` takes the place of `freedom` when imputations are
#               pooled. To be fitted to terms, it needs the estimates' `correlation()`
#   example     function(parent, baseline), which draws a column for the contract test. Its weight
#               on `parent`, whose mean is 0, is 1
#   terms       function(equation, parents), their part of the signal
#   signal      function(equation, terms, covariates), the whole
#   predict     function(equation, signal), the expected value
#   probabilities   NULL, or function(equation, signal), with a column for each level
#   residual    function(equation, signal, response)
#   log_likelihood   function(equation, signal, response, of_noise), where `of_noise(residuals)` is
#               that of additive noise. Unless it is an outcome's, it is for each row
#   noise_in    function(equation, signal, response), what these rows tell of their noise. These
#               are the `residuals` of the next two
#   noise       function(equation, residuals), as many draws as there are resampled `residuals`
#   own_noise   the same, but each draw gives back the value of the row that its residual is from
#   respond     function(equation, signal, noise, own), the values. `own` has the `signal` and
#               `response` of the fitted rows, and the `new_covariates` of the rows to be drawn
#   extra_parameters   function(equation), their number beyond weights and covariates' slopes
#   check_values       function(equation, values), which refuses what the variable cannot be
#   time_tests         NULL, or function(signal, response, columns): for each column, the p-value of
#                      its effect changing with time
#   risks              NULL, or function(signal, response): the `stratum` and `time` of each event,
#                      and the `hazard` that it adds where the signal is 0
# A kind that can be an outcome also has
#   read        function(column, name). NULL for a column that is not its kind, or else a matrix of
#               `values`, and any `parameters` and `levels`. If it makes several `vertices`, that is
#               a named list of their parameters, each with the outcome's name as its `column`
#   as_column   function(equation, values), the reverse
#   response    function(equation, observed), unless its value is one number
#   read_again  function(equation, column), the `values` of new rows, unless it is one number
#   join        function(equation, columns), one column from what `respond` gave for each vertex
#   events, size   function(equation, values): what limits its coefficients, and the BIC's count
#   weights_text   function(equation, levels), as in "Weights into it are ..."
new_equation_kind <- function(
  label, scale, traits, fit, example, ratio = NA_character_, variable = "continuous",
  terms = function(equation, parents) drop(parents %*% equation$weights),
  signal = function(equation, terms, covariates) terms + baseline_of(equation, covariates),
  predict = function(equation, signal) signal,
  probabilities = NULL,
  residual = function(equation, signal, response) response - predict(equation, signal),
  log_likelihood = function(equation, signal, response, of_noise) of_noise(response - signal),
  noise_in = residual,
  noise = function(equation, residuals) residuals,
  own_noise = noise,
  respond = function(equation, signal, noise, own) signal + noise,
  extra_parameters = function(equation) 2,
  check_values = function(equation, values) NULL,
  time_tests = NULL,
  risks = NULL,
  read = function(column, name) NULL,
  as_column = function(equation, values) values[, 1],
  response = function(equation, observed) observed$outcome,
  read_again = function(equation, column) read(column, equation$name)$values,
  join = NULL,
  events = function(equation, values) nrow(values),
  size = function(equation, values) nrow(values),
  weights_text = function(equation, levels) paste("on the scale", quoted(scale))
) {
  mget(names(formals(new_equation_kind)))
}

kind_of <- function(equation) declaration("equation", equation$type)

# For each of `nodes`, or for one equation. A node of the past has no equation to lack a trait.
has_traits <- function(nodes, traits) {
  kinds <- declared("equation")
  having <- NA
  for (type in names(kinds)) if (all(traits %in% kinds[[type]]$traits)) having <- c(having, type)
  is_having <- nodes$type %in% having
  if (is.null(nodes$has_terms) || !"linear_in_parents" %in% traits) is_having else
    is_having & !nodes$has_terms
}

# Then each row's noise is known, and the checks can test it.
has_residuals <- function(nodes) {
  is_additive <- if (is_coded(nodes)) has_traits(nodes, "additive_noise") else is_linear(nodes)
  is_additive | has_traits(nodes, "noise_on_scale")
}

# Then matrix algebra gives the answers.
is_linear <- function(nodes) has_traits(nodes, c("linear_in_parents", "additive_noise"))

# A `field` of the kind of each of the nodes `among`.
kind_texts <- function(nodes, among, field) {
  unname(vapply(declared("equation"), `[[`, character(1), field)[nodes$type[among]])
}

has_field <- function(nodes, field) {
  nodes$type %in% names(Filter(function(kind) !is.null(kind[[field]]), declared("equation")))
}

# As in "logistic or Cox".
nonlinear_text <- function(nodes, among = which(!is_linear(nodes))) {
  labels <- unique(kind_texts(nodes, among, "label"))
  if (length(labels) %in% 1:2 && !"linear" %in% labels) listed(labels, last = " or ") else
    "nonlinear"
}

# What each weight is a change in, if that is not always the variable itself, and per what.
weight_scales <- function(nodes, to, from = NULL) {
  if (!is_coded(nodes)) {
    return(if (!all(is_linear(nodes))) kind_texts(nodes, to, "scale"))
  }
  own <- scale_names(nodes$coding)
  scales <- own[to]
  scales[scales == "linear"] <- kind_texts(nodes, to, "scale")[scales == "linear"]
  per <- if (!is.null(from)) ifelse(own == "linear", "", paste(" per", own))[from]
  paste0(scales, per)
}

# A weight times this is standardised. Log odds and log hazards have no units to take out.
weight_units <- function(nodes, from, to) spreads_of(nodes)[from] / signal_units(nodes)[to]

signal_units <- function(nodes) {
  has_units <- has_traits(nodes, "additive_noise")
  if (is_coded(nodes)) has_units <- measurements_of(nodes) == "continuous"
  replace(spreads_of(nodes), !has_units, 1)
}
