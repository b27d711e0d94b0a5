#' Learn a sparse causal graph, from few rows or many variables
#'
#' Fits the model of [paralingam()] by scoring whole graphs, and searching for the best. It needs
#' far fewer rows, takes more variables than rows, and gives two-valued variables logistic
#' equations. `vignette("accuracy")` sets it beside other methods, and `vignette("omics")` shows it
#' at work.
#'
#' # The score
#' Less is better. Each standardised variable with a linear equation adds
#' `n * log(v) - t^2 / (t + 4)` for a residual variance `v`, where `t` is `2 * n` times the
#' negentropy of the residual. That second term is what tells directions apart. A two-valued
#' variable adds its deviance.
#'
#' Each edge has a price, `penalty * (b + 2 * log(odds))`, where `odds` are those against a pair
#' being joined in the graph itself, and at least 1. `b` is about the mean logarithm of what the
#' graph's edges gain, so that weak edges are cheaper where most are weak. A variable's further
#' parents cost more as they use up the rows.
#'
#' # The search
#' It keeps an order, and each variable's parents among those before it. Each variable in turn
#' slides along the order to where the score is least, until none moves. Small graphs get several
#' starts. In a wide table of 500 or more variables that mostly correlate, as under a hidden common
#' cause, it stops sliding sooner and tries a substitute for each parent.
#'
#' The best graph is not guaranteed. No random numbers are drawn, and the result does not
#' depend on `threads`, on units, or on the order of the rows or the columns, apart from ties.
#'
#' A wrong model gives a wrong graph here too: use [check_assumptions()] and [bootstrap_lingam()].
#' Two variables with no path between them can come in either order in [causal_order()].
#'
#' # Two-valued variables
#' Numbers, logicals, factors and text with two values get logistic equations, whose weights are log
#' odds of the greater value or the second level. Text is in alphabetical order. As parents, factors
#' and text count as 0 and 1. If the parents separate the two values, the likelihood has no maximum.
#' The weights then get a normal prior, with a standard deviation of 2.5 for a standardised parent,
#' and the fit warns. The direction between two such variables rests on their other edges alone.
#'
#' # Experiments
#' With `targets`, each equation is fitted to the rows that did not perturb its variable. That
#' orients edges even under Gaussian noise, and holds for a knockout, a weak knockdown or a drug
#' alike. It needs no controls. `vignette("experiments")` works through a screen.
#'
#' * **Shifts.** A condition with five rows or more may also shift the variables that it does not
#'   target. Each equation buys the shifts that pay, at a little over the price of an edge. An
#'   `outcome` gets none.
#' * **Refuted edges.** An edge is refuted if perturbing its cause leaves its effect where it was,
#'   and only a shift can undo it in those rows. A hidden common cause makes such edges. If there
#'   are more than shifts off target would explain, they are banned and the search runs again: up to
#'   eight times, and on a large table once.
#' * **Few rows.** The edges from a target with under five rows are priced by how far their ends
#'   moved in those rows: from half as much again as usual, down to about nothing, or to
#'   about half where a longer path explains the movement. Such rows have no say in the shape of the
#'   noise.
#' * A warning names the targets whose mean and spread did not clearly change.
#'
#' Residuals, checks and the likelihood use each equation's own rows. Simulated rows are controls.
#' [perturbation_effects()] tests the graph against the experiments, and [rank_edges()] lists the
#' edges to follow up. Imputations cannot have `targets`.
#'
#' # Collinear data
#' A variable that its parents determine, or leave under 1e-4 of its standard deviation, is no
#' parent itself, and a warning names it. Of two duplicates that is the later column. Larger sets
#' are noticed only if the search comes upon them.
#'
#' # Memory
#' The correlations take 8 bytes for each variable times each that is not a sink: 3.2 GB for 20,000
#' variables. If only some variables can be causes, such as transcription factors, name all the
#' others as `sinks` in the prior. That saves time and memory in proportion. `targets` add one
#' copy of the perturbed rows and up to 270 MB, and so may variables with 16 or more parents.
#'
#' @inheritParams paralingam
#' @param X A data frame, a matrix or a sparse Matrix with a column for each variable, the
#'   imputations of `mice::mice()`, or a SummarizedExperiment, whose features are the variables. At
#'   least 10 rows, and at most 30,000 variables.
#' @param penalty Multiplies the price of an edge. Larger values give fewer edges.
#' @param max_parents The most parents that a variable may have. By default, half the rows.
#' @return A fit as from [paralingam()]. [glance()][tidy.paralingam] gives its `score` and its
#'   [log likelihood][logLik.paralingam].
#' @examples
#' set.seed(1)
#' truth <- simulate_lingam(150, 300, "random")
#' fit <- sparse_lingam(truth$data)
#' fit
#' table(true = truth$adjacency != 0, found = adjacency_matrix(fit) != 0)
#' plot(fit, around = "V1")
#' @export
sparse_lingam <- with_fit_options(
  without = c("edges", "backend", "search"),
  function(X, ..., targets = NULL, max_parents = NULL) {
    settings <- checked_options()
    if (!is.null(max_parents)) settings$max_parents <- check_count(max_parents, "max_parents", 0)
    check_search_memory(X, settings$prior, sparse_bytes, targets)
    estimate("sparse", X, settings, target_labels(targets))
  }
)

estimator_sparse <- function() {
  new_estimator(
    label = "Sparse LiNGAM", entry = sparse_lingam, fit = fit_sparse, needs_more_rows = FALSE,
    roles = c("outcome", "imputation", "targets"), types = c("linear", "logistic"),
    coded = two_levels, resampling = half_resampling, caveats = separation_caveats,
    tune = function(data, settings) {
      check_rows_for_search(data)
      # A resample must not change the type of an equation.
      c(settings, data$facts[c("two_valued", "least", "greatest")])
    }
  )
}

# Three copies of the table and one in floats, the correlations, and what the search remembers.
sparse_bytes <- function(rows, variables, sinks) {
  8 * variables * (3.5 * rows + variables - min(sinks, variables)) + min(3e8, 3e4 * variables)
}

fit_sparse <- function(data, settings, prior) {
  rows <- nrow(data$values)
  lists <- prior_lists(prior, data$variables)
  most <- most_parents(data, settings, lists)
  options <- list(penalty = settings$penalty, max_parents = most, simd = simd_level(),
                  is_two_valued = settings$two_valued, effective_rows = effective_rows(data),
                  unadjusted = data$unadjusted %||% data$values,
                  covariates = data$covariates %||% matrix(0, rows, 0),
                  threads = threads_for(list(data$values), settings))
  search_experiments(lists, data, settings, function(lists, experiments) {
    result <- core_fit_sparse(data$values, lists, c(options, list(experiments = experiments)),
                              settings$report)
    if (!is.null(result$failure)) {
      fail_memory(sparse_bytes(rows, length(data$variables), sum(lists$is_sink)),
                  search_memory_advice)
    }
    check_none_determined(data, lists, result$unexplained)
    parts <- parted_edges(result$edges, length(data$variables), settings$shifting)
    model <- sparse_model(replace(result, "edges", parts["edges"]), data$variables, rows, settings)
    model$nodes$shifts <- parts$shifts
    model
  })
}

sparse_model <- function(result, variables, rows, settings) {
  result$determined <- which(result$unexplained < determined_share)
  is_dependent <- result$unexplained[result$edges$to] <= near_share
  result$dependences <- lapply(result$edges, `[`, is_dependent)
  is_logistic <- result$is_logistic
  is_linear <- !is_logistic & result$unexplained >= determined_share
  entropies <- log(result$scale * result$unexplained) + (1 + log(2 * pi)) / 2 - result$negentropy
  diagnostics <- list(
    score = result$score, base_price = result$base_price,
    log_likelihood = -rows * sum(entropies[is_linear]) - sum(result$deviance) / 2,
    separated = variables[result$is_separated]
  )
  model <- linear_model(new_nodes(variables), result, rows, settings, NULL, diagnostics,
                        stats = result$stats)
  # The linear intercept is the mean less the parents' share, and here the log odds are that mean.
  model$nodes$intercept <- model$nodes$intercept + is_logistic * (result$log_odds - result$center)
  model$nodes$sigma[is_logistic] <- NA
  model$nodes$type[is_logistic] <- "logistic"
  values <- lapply(settings[c("least", "greatest")], `[`, is_logistic)
  model$nodes <- with_parameters(model$nodes, which(is_logistic),
                                 Map(logistic_parameters, values$least, values$greatest))
  model
}
