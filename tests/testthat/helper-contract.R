# A *cell* of the contract is the diamond with one more variable, y, of some kind of equation. Its
# signal has the slope 1 in b, and 0.5 in any covariate.

contract_rows <- 600

# For each role, what it makes of a cell. One that is declared and is not here fails the contract.
role_cases <- function() {
  rows <- seq_len(contract_rows)
  labelled <- function(...) {
    function(cell) {
      cell$X[...names()] <- list(...)
      cell$arguments[...names()] <- ...names()
      cell
    }
  }
  with_argument <- function(...) {
    function(cell) replace(cell, "arguments", list(c(cell$arguments, list(...))))
  }
  list(
    group = labelled(group = rows %% 2),
    series = labelled(id = (rows - 1) %/% 150, time = rows),
    visits = labelled(id = rows %% 300, visit = 1 + (rows > 300)),
    subject_effects = with_argument(subject_effects = TRUE),
    covariates = with_argument(covariates = "age"),
    outcome = function(cell) with_argument(outcome = with(cell$X["y"], ~ y))(cell),
    cluster = function(cell) c(cell, list(cluster = rows %% 100)),
    imputation = function(cell) {
      skip_if_not_installed("mice")
      gappy <- cell$X[setdiff(names(cell$X), all.vars(cell$arguments$outcome))]
      gappy$e[1:30] <- NA
      c(cell, list(imputed = mice::mice(gappy, 2, maxit = 1, printFlag = FALSE, seed = 1)))
    },
    # With the knocked rows, d would have 1.6 of b and not 2.
    targets = function(cell) {
      cell$X$d[1:120] <- cell$X$d[121:240] - 3
      cell$X$e[111:180] <- cell$X$e[111:180] + 2
      labelled(targets = rep(c("d", "d;e", "e", ""), c(110, 10, 60, 420)))(cell)
    },
    # Its estimator takes the columns' order. With the forced rows, d would have 1.6 of b and not 2.
    forced = function(cell) {
      cell$X <- cell$X[order(match(names(cell$X), c("a", "b", "c", "d")))]
      cell$X$d[1:120] <- cell$X$d[121:240]
      labelled(forced = ifelse(rows <= 120, "d", ""))(cell)
    }
  )
}

# Those that an estimator always reads.
required_roles <- function(estimator) {
  Filter(function(name) is.null(declaration("role", name)$is_given), estimator$roles)
}

new_cell <- function(estimator, roles = character(), type = "linear", X = NULL) {
  withr::local_seed(2)
  roles <- intersect(names(declared("role")), c(roles, required_roles(estimator)))
  cell <- list(estimator = estimator, roles = roles, type = type, X = X, arguments = list())
  if (is.null(X)) {
    cell$X <- diamond_data(contract_rows)
    if ("covariates" %in% roles) cell$X$age <- runif(contract_rows, -1, 1)
    parent <- cell$X$b - mean(cell$X$b)
    baseline <- 0.5 * (cell$X$age %||% 0)
    cell$signal <- parent + baseline
    cell$X$y <- kind_of(cell)$example(parent, baseline)
  }
  for (role in roles) cell <- role_cases()[[role]](cell)
  cell
}

cell_fit <- function(cell, ...) {
  for (package in cell$estimator$packages) skip_if_not_installed(package)
  arguments <- c(list(cell$imputed %||% cell$X), cell$arguments, list(...))
  withr::with_seed(1, do.call(cell$estimator$entry, arguments, quote = TRUE))
}

# What the cell lacks follows from what its kind, its roles and its estimator declare.
cell_lacks <- function(cell) {
  has <- function(role) role %in% cell$roles
  traits <- c("linear_in_parents", "additive_noise", "one_number")
  c(setdiff(traits, kind_of(cell)$traits), names(which(c(
    one_graph = has("group"), groups = !has("group"), no_past = has("series"),
    no_times = has("series") || has("visits"), regression = has("subject_effects"),
    targets = !has("targets"), covariates = !has("covariates"), own_likelihood = has("imputation"),
    pairs = !identical(cell$estimator$entry, confounded_lingam),
    # Only an outcome's effects are worked out in its own kind of regression, if it has all rows.
    conditional_effects = !is_linear(cell) && (!has("outcome") || has("targets"))
  ))))
}

# The conditions that a verb may give for each thing that it needs. With a warning, it gives NA.
refusals <- list(
  edges = "error_no_edges", rows = "error_no_data", one_graph = "error_several_groups",
  groups = "error_one_group", no_past = "error_time_series", covariates = "error_no_covariates",
  no_times = "error_time_series", regression = "error_subject_effects",
  own_likelihood = "error_no_likelihood", pairs = "error_no_pairs", one_number = "error_argument",
  linear_in_parents = c("error_logistic", "warning_logistic_path"),
  additive_noise = c("error_logistic", "warning_logistic_path"),
  conditional_effects = "warning_logistic_path", targets = "error_no_targets"
)

expect_contract <- function(fit, cell, lacks = character()) {
  verbs <- contract_verbs(fit, cell)
  for (name in names(verbs)) {
    if (!rlang::is_installed(verbs[[name]]$package)) next
    unmet <- intersect(verbs[[name]]$needs, c(lacks, cell_lacks(cell)))
    answer <- tryCatch(verbs[[name]]$run(), paralingam_error = identity,
                       paralingam_warning_logistic_path = identity)
    if (length(unmet) == 0) {
      expect_true(answer, label = name)
    } else {
      expect_true(inherits(answer, paste0("paralingam_", unlist(refusals[unmet]))),
                  label = paste("the refusal of", name))
    }
  }
}

# Declares the example of CONTRIBUTING.md until `frame` ends.
local_extension <- function(frame = parent.frame()) {
  families <- c("equation", "role", "estimator")
  before <- sapply(families, declared, simplify = FALSE)
  withr::defer(list2env(before, declarations), frame)
  extension <- new.env(parent = asNamespace("paralingam"))
  sys.source(test_path("extension.R"), extension)
  for (family in families) declare(family, extension)
}
