#' Simulate data with a known causal graph
#'
#' The generator of the ParaLiNGAM paper. Weights are uniform on 0.5 to 0.95, with a random sign.
#' Each variable's noise is `sign(z) * abs(z)^q` for Gaussian `z`, with `q` uniform on 0.5 to 0.8 or
#' on 1.2 to 2, scaled to unit variance. The columns are shuffled.
#'
#' @param n,p The numbers of rows and of variables.
#' @param graph In a `"sparse"` graph each variable has between 1 and `0.2 * p` parents, and in a
#'   `"dense"` one between `0.25 * p` and `0.5 * p`, as far as there are earlier variables. In a
#'   `"random"` graph each earlier variable is a parent with probability `4 / p`.
#' @param rescale Scale each variable's weights so that its parents' sum has a standard deviation
#'   between 0.5 and 1.5? Without that, standard deviations reach 1e6 at `p = 100`, and at
#'   `p = 1000` a double no longer holds the noise.
#' @return A list of `data` (a matrix with columns `V1`, `V2`, ...), `adjacency` (the true weights,
#'   \[from, to\]) and `order` (the names in a true causal order, of which there may be several).
#' @examples
#' set.seed(1)
#' truth <- simulate_lingam(2000, 6, "random")
#' fit <- paralingam(truth$data)
#' table(true = truth$adjacency != 0, found = adjacency_matrix(fit) != 0)
#' @export
simulate_lingam <- function(n, p, graph = c("sparse", "dense", "random"), rescale = TRUE) {
  n <- check_count(n, "n", least = 2)
  p <- check_count(p, "p", most = most_variables)
  graph <- match_option(graph, "graph", c("sparse", "dense", "random"))
  check_flag(rescale, "rescale")
  check_memory(8 * (as.double(n) * (p + 4) + as.double(p)^2), "Use fewer rows or variables.")
  names <- paste0("V", seq_len(p))
  data <- matrix(0, n, p, dimnames = list(NULL, names))
  adjacency <- matrix(0, p, p, dimnames = list(names, names))
  order <- sample.int(p)
  for (k in seq_len(p)) {
    allow_interrupt()
    parents <- order[sample.int(k - 1, parent_count(graph, k - 1, p))]
    weights <- stats::runif(length(parents), 0.5, 0.95) * sample(c(-1, 1), length(parents), TRUE)
    signal <- drop(data[, parents, drop = FALSE] %*% weights)
    gain <- if (rescale && length(parents) > 0) stats::runif(1, 0.5, 1.5) / stats::sd(signal) else 1
    adjacency[parents, order[k]] <- gain * weights
    data[, order[k]] <- gain * signal + power_noise(n)
  }
  list(data = data, adjacency = adjacency, order = names[order])
}

parent_count <- function(graph, earlier, p) {
  between <- function(least, most) least + sample.int(max(1, most - least + 1), 1) - 1
  min(earlier, switch(graph,
    sparse = between(1, floor(0.2 * p)),
    dense = between(ceiling(0.25 * p), floor(0.5 * p)),
    random = stats::rbinom(1, earlier, min(1, 4 / p))
  ))
}

power_noise <- function(n) {
  power <- if (stats::runif(1) < 0.5) stats::runif(1, 0.5, 0.8) else stats::runif(1, 1.2, 2)
  z <- stats::rnorm(n)
  noise <- sign(z) * abs(z)^power
  noise / stats::sd(noise)
}
