#' ICA-LiNGAM, as a second opinion
#'
#' The original estimator of the same model. Independent component analysis of the standardised
#' data gives each variable as a mixture of independent components. The variable that is most nearly
#' a single component comes first, and is regressed out of the others, and so on.
#' The edges are estimated as in [paralingam()].
#'
#' ICA starts from a random point, so use `set.seed()`. It can stop at a local optimum, and it needs
#' more rows than DirectLiNGAM does. Edges on which the two disagree deserve doubt. It refuses
#' collinear columns.
#'
#' The components come from symmetric FastICA with the contrast log cosh, in at most 500 steps. If
#' it does not converge, the fit warns, says so when printed, and has `search_stats(fit)$converged`
#' set to `FALSE`.
#'
#' @inheritParams paralingam
#' @inherit paralingam return
#' @references Shimizu S, Hoyer PO, Hyvarinen A, Kerminen A (2006). A linear non-Gaussian acyclic
#'   model for causal discovery. *Journal of Machine Learning Research* 7, 2003-2030.
#' @examples
#' set.seed(1)
#' X <- simulate_lingam(2000, 5)$data
#' ica_lingam(X)
#' paralingam(X)
#' @export
ica_lingam <- with_fit_options(without = c("prior", "backend", "search"), function(X, ...) {
  settings <- checked_options()
  estimate("ica", X, settings)
})

estimator_ica <- function() {
  new_estimator(
    label = "ICA-LiNGAM", entry = ica_lingam, fit = fit_ica, roles = c("outcome", "imputation"),
    tune = function(data, settings) {
      count <- length(data$variables)
      c(settings, list(start = matrix(stats::rnorm(count^2), count)))
    },
    caveats = function(model) {
      problem <- "ICA did not converge, so the order is not to be trusted."
      advice <- "That happens with Gaussian noise or too few rows. Compare with `paralingam()`."
      if (isFALSE(model$stats$converged)) {
        list(new_caveat("not_converged", problem, c(problem, advice)))
      }
    }
  )
}

fit_ica <- function(data, settings, prior) {
  started <- proc.time()[["elapsed"]]
  scaled <- unit_scaled(data$values)
  threads <- threads_for(list(scaled), settings)
  check_full_rank(scaled, data$variables, "ICA cannot unmix", threads)
  ica <- checked_result(core_ica(scaled, settings$start, algebra_options(threads), settings$report))
  order <- order_by_purity(ica$mixing)
  seconds <- proc.time()[["elapsed"]] - started
  result <- regress_in_order(data$values, order, settings)
  stats <- c(replace(result$stats, "order_seconds", seconds), converged = ica$converged)
  linear_model(new_nodes(data$variables), result$groups[[1]], nrow(scaled), settings, NULL,
               stats = stats)
}

# What is left of a column below this share is too little to take for a variable's own noise.
check_full_rank <- function(scaled, variables, limit, threads = 1L) {
  dependent <- variables[aliased_columns(scaled, 1e-6, threads)]
  if (length(dependent) > 0) {
    fail("collinear",
         paste0(columns_that(dependent), " determined by others, which ", limit, "."),
         "Drop derived columns, such as totals. `paralingam()` names the dependent sets.",
         columns = dependent)
  }
}

# `mixing` has a row for each component and a column for each variable. Its errors are of one size
# throughout, whereas one strong edge magnifies those of its inverse.
order_by_purity <- function(mixing) {
  left <- seq_len(ncol(mixing))
  order <- integer()
  # A row for each variable that is left.
  loadings <- t(mixing)
  while (length(left) > 0) {
    squares <- loadings^2
    totals <- rowSums(squares)
    root <- which.max(squares[cbind(seq_along(left), max.col(squares, "first"))] / totals)
    direction <- loadings[root, ] / sqrt(totals[root])
    loadings <- loadings[-root, , drop = FALSE]
    loadings <- loadings - loadings %*% direction %*% t(direction)
    order <- c(order, left[root])
    left <- left[-root]
  }
  order
}
