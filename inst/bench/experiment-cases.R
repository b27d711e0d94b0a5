# Experiments with a known graph, and the methods whose accuracy is measured on them. It needs
# accuracy.R and experiment-tables.R.

simulated_case <- function(tables, draw, ...) {
  arguments <- list(...)
  accuracy_case(tables, function() {
    known <- do.call(draw, arguments)
    c(known, list(edges = edges_in(known$adjacency, colnames(known$adjacency))))
  })
}

# What each reagent of Sachs and others (2005) acts on. The two that stimulate every cell do not.
sachs_reagents <- c(aktinhib = "akt", g0076 = "pkc", psitect = "pip2", u0126 = "mek", ly = "pip3",
                    pma = "pkc", b2camp = "pka")

public_experiment <- function(name, edges = name) {
  read <- function(name) read.csv(paste0(Sys.getenv("PARALINGAM_TEST_DATA"), "/", name, ".csv"))
  data <- read(name)
  if (!is.null(data$condition)) {
    data$target <- vapply(data$condition, function(condition) {
      paste(sachs_reagents[endsWith(condition, names(sachs_reagents))], collapse = ";")
    }, character(1))
    data$condition <- NULL
  }
  arcs <- read(paste0(edges, "_edges"))
  list(data = data, edges = paste(arcs$from, arcs$to), arcs = arcs[c("from", "to")])
}

public_experiment_case <- function(...) {
  accuracy_case(1, function() public_experiment(...), is_public = TRUE)
}

experiment_cases <- list(
  gaussian = simulated_case(10, draw_experiment, 20, 500, 100),
  skewed = simulated_case(10, draw_experiment, 20, 500, 100, noise = "skewed"),
  `off target` = simulated_case(10, draw_experiment, 20, 500, 100, off_target = 0.15),
  `weak knockdowns` = simulated_case(10, draw_experiment, 20, 500, 100, kept = 0.5, level = -0.5),
  curved = simulated_case(10, draw_experiment, 20, 500, 100, curved = 0.5, level = 2),
  `hidden cause` = simulated_case(10, draw_experiment, 20, 500, 100, targeted = 1, hidden = 0.4),
  `no controls` = simulated_case(10, draw_experiment, 20, 0, 50, targeted = 1),
  `three a row` = simulated_case(10, draw_experiment, 20, 200, 60, targeted = 1, together = 3),
  `one row each` = simulated_case(4, draw_experiment, 50, 100, 1, targeted = 1, level = -5),
  `kinetic, one row each` = simulated_case(4, draw_knockouts, 100, measured = 0.05, hubs = 2),
  chamber = public_experiment_case("chamber_perturbed", "chamber"),
  `DREAM4 knockouts 1` = public_experiment_case("knockouts_1"),
  `DREAM4 knockouts 2` = public_experiment_case("knockouts_2"),
  `Sachs, all conditions` = public_experiment_case("sachs_full", "sachs"),
  `gaussian, wide` = simulated_case(2, draw_experiment, 200, 1000, 30)
)

without_target <- function(X) X[names(X) != "target"]

# NULL where it refuses for want of unperturbed rows.
with_targets <- function(name) {
  list(package = "paralingam", learn = function(X) {
    estimator <- getExportedValue("paralingam", name)
    tryCatch(tidy_edges(estimator(X, targets = "target", threads = 2)),
             paralingam_error_too_few_rows = function(error) NULL)
  })
}

# The DAG that GIES returns, with the BIC's penalty times `penalty`.
gies_edges <- function(X, penalty) {
  sets <- lapply(strsplit(X$target, ";"), function(names) sort(match(names, colnames(X))))
  values <- as.matrix(without_target(X))
  score <- methods::new(methods::getClass("GaussL0penIntScore", where = asNamespace("pcalg")),
                        values, unique(sets), match(sets, unique(sets)),
                        lambda = penalty * log(nrow(X)) / 2, intercept = TRUE)
  edges_in(methods::as(pcalg::gies(score)$repr, "matrix"), colnames(values))
}

experiment_methods <- c(
  sapply(c("sparse_lingam", "additive_lingam", "paralingam"), with_targets, simplify = FALSE),
  list(
    pooled = list(package = "paralingam", learn = function(X) {
      tidy_edges(paralingam::sparse_lingam(without_target(X), threads = 2))
    }),
    gies = list(package = "pcalg", learn = function(X) gies_edges(X, 1)),
    gies_twice = list(package = "pcalg", learn = function(X) gies_edges(X, 2))
  )
)
