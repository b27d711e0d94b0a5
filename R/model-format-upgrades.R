# The steps from each stored format to the next. Each gives exactly the next format, so a change to
# a function that one calls must leave that step's result as it was.

# By the format that they start from, and then by the kind of object, if that changed.
upgrades <- function() {
  list(
    list(model = model_from_1, prior = prior_from_1,
         bootstrap = function(boot) replace(boot, "unconverged", 0L)),
    list(model = model_from_2,
         consensus = function(consensus) with_names(consensus, c(links = "correlated")))
  )
}

with_names <- function(fields, renamed) {
  is_old <- names(fields) %in% names(renamed)
  if (any(is_old)) names(fields)[is_old] <- renamed[names(fields)[is_old]]
  fields
}

prior_from_1 <- function(prior) {
  prior$lagged <- data.frame(from = character(), to = character(), lag = integer(),
                             required = logical())
  prior
}

# Format 1 numbered variable k at a lag as k + p * lag, and `new_nodes()` lays them out in that way,
# so the edges of models and of bootstraps keep their numbers.
model_from_1 <- function(old) {
  model <- new_model(
    new_nodes(old$variables, old$lags), order(old$order), old[node_estimates], old$edges, old$n,
    old$stats, list(dependences = as.list(old$dependences), largest_root = old$largest_root)
  )
  model$diagnostics$extreme <- character()
  data <- new_dataset(old[["data"]], old$variables, old$row_names)
  data$omitted <- old$omitted
  settings <- old$settings
  # A summary's model has no rows, whatever the fit kept.
  settings$keep_data <- !is.null(data$values)
  if (old$lags > 0) {
    # It knew only which rows follow each other, so each unbroken run becomes a subject.
    data$subject <- cumsum(is.na(old$previous))
    data$time <- seq_along(old$previous)
    if (max(data$subject) > 1) model$sources <- c(id = NA_character_)
    settings$lags <- old$lags
  }
  c(model[!names(model) %in% c("diagnose", "fallback")],
    list(method = old$method, omitted = old$omitted, data = if (settings$keep_data) data,
         settings = settings, prior = old$prior, group = old[["group"]], groups = old$groups))
}

model_from_2 <- function(model) {
  model$specification <- specification_from_2(model)
  has <- function(field) !is.null(model[[field]])
  roles <- c(group = has("groups"), series = max(model$nodes$lag) > 0, visits = has("visits"),
             subject_effects = has("subjects"), covariates = has("covariates"),
             outcome = has("outcome"), imputation = has("imputations"))
  model$roles <- names(which(roles))
  model$nodes <- nodes_from_2(model$nodes, model[["visits"]])
  if (has("covariates")) model$covariates <- with_names(model$covariates, c(spans = "aliasing"))
  if (has("data")) model$data <- data_from_2(model)
  if (!is.null(model$diagnostics[["pairs"]])) {
    model <- with_pair_edges(model, model$diagnostics$pairs)
  }
  model$diagnostics$pairs <- NULL
  model[!names(model) %in% c("request", "sources")]
}

nodes_from_2 <- function(nodes, visits) {
  logistic <- which(nodes$type == "logistic")
  parameters <- Map(logistic_parameters, nodes$least[logistic], nodes$greatest[logistic])
  nodes <- with_parameters(nodes[!names(nodes) %in% c("least", "greatest")], logistic, parameters)
  nodes$rows <- visits$subjects[nodes$visit]
  nodes
}

data_from_2 <- function(model) {
  data <- with_names(model$data, c(has_levels = "has_subject_effects"))
  data$clusters <- with_names(data[["clusters"]], c(span_groups = "cross_groups"))
  data$step <- model[["step"]]
  # Only the mean of the shares was kept.
  observed <- model$request$observed
  if (!is.null(observed)) {
    data$imputed_shares <- rlang::rep_named(data$variables, 1 - observed)
  }
  data
}

# Format 2 kept the settings that were used, and a `request` for what those did not show.
specification_from_2 <- function(model) {
  request <- model[["request"]]
  sources <- as.list(model[["sources"]])
  covariates <- model[["covariates"]]
  known <- c(
    request[intersect(c("group", "penalty", "lags", "prior", "outcome"), names(request))],
    if (!is.null(model[["imputations"]])) list(penalty = NA_real_),
    if (!is.null(model[["outcome"]])) list(outcome = NA_character_),
    if (!is.null(covariates)) {
      list(covariates = list(terms = call("~", covariates$terms[[2]]), sources = covariates$sources,
                             bindings = covariates$bindings))
    },
    model$settings,
    list(group = NULL, id = sources[["id"]], time = sources[["time"]], visit = sources[["time"]],
         subject_effects = !is.null(model[["subjects"]]))
  )
  accepted <- names(formals(find_estimator(model$method)$entry))
  known[!duplicated(names(known)) & names(known) %in% accepted]
}
