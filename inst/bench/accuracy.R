# Linear tables with a known graph, and the methods whose accuracy is measured on them.
# run-accuracy.R runs them.

unit_variance <- function(x) (x - mean(x)) / stats::sd(x)

accuracy_noises <- list(
  uniform = stats::runif, exponential = stats::rexp, t5 = function(n) stats::rt(n, 5),
  gumbel = function(n) log(stats::rexp(n)), gaussian = stats::rnorm
)

# Each variable has two parents on average, and is standardised so that its variance does not give
# the order away. Its noise is one of `noises`, or with probability `binary` it is logistic.
random_graph <- function(n, p, noises = names(accuracy_noises), binary = 0) {
  X <- matrix(0, n, p, dimnames = list(NULL, paste0("V", sample.int(p))))
  parents <- vector("list", p)
  for (k in seq_len(p)) {
    parents[[k]] <- sample.int(k - 1, stats::rbinom(1, k - 1, 4 / p))
    weights <- stats::runif(length(parents[[k]]), 0.3, 0.9)
    signal <- X[, parents[[k]], drop = FALSE] %*% (weights * sign(stats::rnorm(length(weights))))
    X[, k] <- unit_variance(if (stats::runif(1) < binary) {
      stats::rlogis(n) < 1.5 * signal
    } else {
      signal + unit_variance(accuracy_noises[[sample(noises, 1)]](n))
    })
  }
  list(data = X[, paste0("V", seq_len(p))],
       edges = paste(colnames(X)[unlist(parents)], rep(colnames(X), lengths(parents))))
}

edges_in <- function(adjacency, names) {
  ends <- which(adjacency != 0, arr.ind = TRUE)
  paste(names[ends[, 1]], names[ends[, 2]])
}

paper_graph <- function(n, p, graph) {
  truth <- paralingam::simulate_lingam(n, p, graph)
  list(data = truth$data, edges = edges_in(truth$adjacency, colnames(truth$data)))
}

accuracy_case <- function(tables, draw, is_public = FALSE) mget(c("tables", "draw", "is_public"))

accuracy_cases <- list(
  small = accuracy_case(20, function() random_graph(300, 10)),
  short = accuracy_case(5, function() random_graph(100, 50)),
  gaussian = accuracy_case(5, function() random_graph(500, 50, "gaussian")),
  binary = accuracy_case(5, function() random_graph(500, 30, binary = 1 / 3)),
  medium = accuracy_case(2, function() random_graph(500, 200)),
  wide = accuracy_case(1, function() random_graph(200, 400)),
  square = accuracy_case(1, function() random_graph(1024, 1000)),
  `very wide` = accuracy_case(1, function() random_graph(500, 5000)),
  genome = accuracy_case(1, function() random_graph(500, 20000)),
  `paper, sparse` = accuracy_case(1, function() paper_graph(1024, 100, "sparse")),
  `paper, dense` = accuracy_case(1, function() paper_graph(1024, 100, "dense")),
  `paper, large` = accuracy_case(1, function() paper_graph(8192, 1000, "sparse"))
)

tidy_edges <- function(fit) do.call(paste, paralingam::tidy(fit)[c("from", "to")])

# GES and tabu search have twice the BIC's penalty, and are scored on the DAG that they return.
accuracy_methods <- list(
  additive_lingam = list(package = "paralingam", learn = function(X) {
    if (ncol(X) <= 5000) tidy_edges(paralingam::additive_lingam(X, threads = 2))
  }),
  sparse_lingam = list(package = "paralingam", learn = function(X) {
    tidy_edges(paralingam::sparse_lingam(X, threads = 2))
  }),
  paralingam = list(package = "paralingam", learn = function(X) {
    if (nrow(X) > ncol(X)) tidy_edges(paralingam::paralingam(X, threads = 2, backend = "cpu"))
  }),
  ges = list(package = "pcalg", learn = function(X) {
    score <- methods::new(methods::getClass("GaussL0penObsScore", where = asNamespace("pcalg")), X,
                          lambda = log(nrow(X)), intercept = TRUE)
    edges_in(methods::as(pcalg::ges(score)$repr, "matrix"), colnames(X))
  }),
  tabu = list(package = "bnlearn", learn = function(X) {
    arcs <- bnlearn::arcs(bnlearn::tabu(as.data.frame(X), score = "bic-g", k = log(nrow(X))))
    paste(arcs[, 1], arcs[, 2])
  }),
  lingam_high_dim = list(package = "lingamr", learn = function(X) {
    edges_in(t(lingamr::lingam_high_dim(X)$adjacency_matrix), colnames(X))
  })
)

# The mean F1 of directed edges, and the mean seconds. NULL if the method does not take the tables.
measure_accuracy <- function(case, method) {
  loadNamespace(method$package)
  runs <- lapply(seq_len(case$tables), function(table) {
    set.seed(500 + table)
    truth <- if (length(formals(case$draw)) > 0) case$draw(table) else case$draw()
    seconds <- system.time(edges <- suppressWarnings(method$learn(truth$data)))[["elapsed"]]
    if (!is.null(edges)) {
      c(f1 = 2 * sum(edges %in% truth$edges) / length(c(edges, truth$edges)), seconds = seconds)
    }
  })
  if (!is.null(runs[[1]])) rowMeans(do.call(cbind, runs))
}
