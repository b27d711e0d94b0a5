# Fits the weights of rank_edges() to simulated networks, and prints them.
#
#   Rscript inst/bench/run-ranking-weights.R

library(paralingam)
here <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(here, "experiment-tables.R"))

kinetic <- function(...) function() draw_knockouts(...)
structural <- function(...) function() draw_experiment(...)
designs <- list(
  plain = list(
    kinetic(80, 100, targeted = 0, wander = 0.6),
    kinetic(80, 100, targeted = 0, wander = 0.4, hubs = 3, measured = 0.06, degree = 3.5),
    kinetic(80, 200, targeted = 0, wander = 0.4, hubs = FALSE),
    structural(60, 100, 0, noise = "skewed"), structural(60, 100, 0, hubs = TRUE, degree = 4),
    structural(60, 150, 0, noise = "zeros", curved = 0.5, hubs = TRUE),
    structural(60, 150, 0, noise = "discrete", hidden = 0.3)
  ),
  experiments = list(
    kinetic(100), kinetic(100, intrinsic = 0.02, measured = 0.05, hubs = FALSE, back = 0.15),
    kinetic(100, intrinsic = 0.01, measured = 0.04, hubs = 3, degree = 3.5),
    kinetic(100, intrinsic = 0.02, measured = 0.07, hubs = 5, back = 0.03),
    kinetic(100, kept = 0.3, hubs = 3, intrinsic = 0.03), kinetic(60, each = 3, wander = 0.3),
    kinetic(60, 200, each = 10, targeted = 0.5, hubs = 2, measured = 0.06),
    structural(60, 20, 1, targeted = 1, level = -6, curved = 0.3, off_target = 0.01),
    structural(60, 100, 10, off_target = 0.05, kept = 0.5, level = -1, hidden = 0.3)
  )
)

# A row for each pair.
signs_of <- function(known, kind) {
  if (kind == "plain") {
    boot <- bootstrap_lingam(sparse_lingam(known$data[names(known$data) != "target"]), 50)
    model <- boot$models[[1]]
    support <- paralingam:::resampled_support(boot, 1)
  } else {
    model <- paralingam:::model_of(sparse_lingam(known$data, targets = "target"))
    support <- paralingam:::fitted_support(model)
  }
  signs <- paralingam:::edge_signs(model, support)(seq_len(ncol(known$adjacency)))
  is_pair <- row(known$adjacency) != col(known$adjacency)
  data.frame(is_edge = known$adjacency[is_pair], lapply(signs, `[`, is_pair))
}

for (kind in names(designs)) {
  tables <- lapply(designs[[kind]], function(draw) {
    do.call(rbind, lapply(1:4, function(seed) {
      set.seed(seed)
      suppressWarnings(signs_of(draw(), kind))
    }))
  })
  signs <- names(paralingam:::ranking_weights[[kind]])
  fit <- suppressWarnings(glm(reformulate(signs, "is_edge"), binomial, do.call(rbind, tables)))
  print(round(coef(fit)[-1], 2))
}
