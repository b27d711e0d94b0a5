#' ICA-LiNGAM, as a second opinion
#'
#' The original estimator of the same model. Independent component analysis of the standardised
#' data gives an unmixing matrix. Its rows are matched to the variables so that the diagonal is far
#' from zero, and the variables are then ordered so that it is as nearly triangular as can be found.
#' The edges are estimated as in [paralingam()].
#'
#' ICA starts from a random point, so use `set.seed()`. It can stop at a local optimum, and it needs
#' more rows than DirectLiNGAM does. Edges on which the two disagree deserve doubt. It needs the
#' packages fastICA and clue, and refuses collinear columns.
#'
#' @inheritParams paralingam
#' @inherit paralingam return
#' @references Shimizu S, Hoyer PO, Hyvarinen A, Kerminen A (2006). A linear non-Gaussian acyclic
#'   model for causal discovery. *Journal of Machine Learning Research* 7, 2003-2030.
#' @examplesIf rlang::is_installed(c("fastICA", "clue"))
#' set.seed(1)
#' X <- simulate_lingam(2000, 5)$data
#' ica_lingam(X)
#' paralingam(X)
#' @export
ica_lingam <- function(X, ...,
                       edges = c("adaptive_lasso", "ols", "none"), penalty = 1,
                       na_action = c("fail", "omit"), keep_data = TRUE, threads = NULL,
                       progress = interactive()) {
  check_no_dots()
  settings <- fit_settings(edges, penalty, na_action, keep_data, "cpu", threads, "best_first")
  check_flag(progress, "progress")
  table <- checked_table(X, settings$na_action)
  count <- length(table$variables)
  settings$start <- matrix(stats::rnorm(count^2), count)
  result <- fit_ica(table$values, table$variables, settings, progress)
  if (!result$converged) {
    caution("not_converged", "ICA did not converge, so the order is not to be trusted.",
            "That happens with Gaussian noise or too few rows. Compare with `paralingam()`.")
  }
  review_findings(list(result$found), table$variables, NULL)
  new_fit(new_model("ica", table, result$found, result$stats, settings, NULL))
}

fit_ica <- function(values, variables, settings, progress = FALSE) {
  for (package in c("fastICA", "clue")) need_package(package, "ICA-LiNGAM")
  started <- proc.time()[["elapsed"]]
  scaled <- unit_scaled(values)
  check_full_rank(scaled, variables)
  ica <- unmix(scaled, settings$start)
  order <- triangular_order(ica$unmixing)
  seconds <- proc.time()[["elapsed"]] - started
  result <- run_engine(list(values), variables, settings, as_flags(chain_of(order)), progress)
  stats <- result$stats
  stats[c("order_seconds", "edge_seconds")] <- c(seconds, stats$order_seconds + stats$edge_seconds)
  list(found = result$groups[[1]], stats = stats, converged = ica$converged)
}

# Whitening goes through the covariances, so it cannot resolve less than this.
check_full_rank <- function(scaled, variables) {
  decomposition <- qr(scaled, tol = 1e-6)
  if (decomposition$rank < ncol(scaled)) {
    dependent <- decomposition$pivot[-seq_len(decomposition$rank)]
    fail("collinear",
         paste(columns_that(variables[dependent]), "determined by others, which ICA cannot unmix."),
         "Drop derived columns, such as totals. `paralingam()` names the dependent sets.")
  }
}

# The unmixing matrix has a column for each component.
unmix <- function(scaled, start) {
  if (ncol(scaled) == 1) {
    return(list(unmixing = matrix(1), converged = TRUE))
  }
  run <- function(start, steps) {
    fastICA::fastICA(scaled, ncol(scaled), w.init = start, maxit = steps, tol = 1e-8)
  }
  ica <- run(start, 500)
  # fastICA does not say whether it converged, so see if one more step moves it.
  further <- run(t(ica$W), 2)
  list(unmixing = ica$K %*% ica$W, converged = min(abs(colSums(ica$W * further$W))) > 1 - 1e-4)
}

triangular_order <- function(unmixing) {
  costs <- 1 / pmax(abs(unmixing), 1e-12)
  unmixing <- unmixing[, as.integer(clue::solve_LSAP(costs)), drop = FALSE]
  squares <- (unmixing / rep(diag(unmixing), each = nrow(unmixing)))^2
  diag(squares) <- 0
  # Next comes the variable that depends least on those that are left.
  order <- integer()
  dependence <- colSums(squares)
  while (length(order) < ncol(squares)) {
    root <- which.min(dependence)
    order <- c(order, root)
    dependence <- replace(dependence - squares[root, ], root, Inf)
  }
  order
}
