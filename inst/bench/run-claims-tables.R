# Rscript run-claims-tables.R [FILE.csv] [SEED] [PATTERN]: measures the warnings about tables.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("claims.R", "claims-cohort.R", "claims-tables.R")) source(file.path(folder, file))
options(paralingam.threads = 1)
arguments <- c(commandArgs(trailingOnly = TRUE), NA)[1:3]
seed <- if (is.na(arguments[2])) 20261229 else as.integer(arguments[2])

measured <- function(design, case, figures) {
  if (is.na(arguments[3]) || grepl(arguments[3], design)) {
    figures <- withr::with_seed(seed, figures)
    message(design, ", ", case, ": ", paste(names(figures), round(figures, 3), collapse = ", "))
    data.frame(design, case, figure = names(figures), value = round(unname(figures), 4))
  }
}

for_each_noise <- function(design, simulate,
                           chosen = c("uniform", "Poisson", "Likert", "zero-inflated",
                                      "log-normal")) {
  do.call(rbind, lapply(chosen, function(name) measured(design, name, simulate(noises[[name]]))))
}

linear <- function(m) 0.6 * m
early_spread <- function(time) if (time < 3) 2 else 1
claims <- rbind(
  for_each_noise("valid rows", function(noise) valid_tables_warned(100, noise), names(noises)),
  measured("faulty rows", "copies", row_fault_claims(
    30, function() matrix(stats::runif(60 * 30), 60)[rep(1:60, 4), ], unique
  )),
  do.call(rbind, lapply(c(2, 4), function(cells) {
    measured("faulty rows", paste("genes in", cells, "cells"), row_fault_claims(
      30, function() draw_rare_genes(cells), function(X) X[, colSums(X != 0) >= 10]
    ))
  })),
  do.call(rbind, lapply(c(1, 3), function(bad) {
    measured("faulty rows", paste(bad, "bad samples"),
             row_fault_claims(30, function() draw_bad_samples(bad), function(X) X[-(1:bad), ]))
  })),
  for_each_noise("faulty batch", function(noise) {
    row_fault_claims(30, function() draw_noisy_batch(4, noise), scaled_within_batches,
                     covariates = "batch")
  }, c("uniform", "exponential", "Poisson")),
  measured("imputed", "outcome", imputed_false_edges(60, "dead")),
  measured("imputed", "variable", imputed_false_edges(60, "X1")),
  for_each_noise("recorded as it is", function(noise) recording_claims(100, noise, identity)),
  measured("recorded floor", "Gaussian effect", recording_claims(100, stats::rnorm, with_floor)),
  measured("recorded floor", "uniform effect", recording_claims(100, stats::runif, with_floor)),
  measured("recorded floor", "uniform cause", recording_claims(100, stats::runif, with_floor, "x")),
  measured("recorded floor", "both Gaussian",
           recording_claims(100, stats::rnorm, with_floor, c("x", "y"))),
  measured("recorded rating", "both Gaussian",
           recording_claims(100, stats::rnorm, as_rating, c("x", "y"))),
  measured("recorded rating", "Gaussian effect", recording_claims(100, stats::rnorm, as_rating)),
  measured("recorded rating", "skewed effect", recording_claims(100, stats::rexp, as_rating)),
  for_each_noise("outcome valid", function(noise) misfits_found(60, noise, linear)),
  measured("outcome valid", "tied times", misfits_found(60, stats::runif, linear, grid = 0.5)),
  measured("outcome valid", "tied times, log-normal",
           misfits_found(60, stats::rlnorm, linear, grid = 0.5)),
  measured("outcome faulty", "U", misfits_found(30, stats::runif, function(m) 0.4 * m^2)),
  measured("outcome faulty", "crossing",
           misfits_found(30, stats::runif, linear, function(m) -0.3 * m)),
  for_each_noise("panel valid", function(noise) {
    panel_shock_claims(60, noise, 300, leaves = function(x, level) stats::plogis(level - 2.5))
  }),
  measured("panel faulty", "drop-out", panel_shock_claims(
    20, stats::rexp, 2000, leaves = function(x, level) stats::plogis(x - 5)
  )),
  measured("panel faulty", "spread", panel_shock_claims(20, stats::rexp, 500, early_spread,
                                                        visits = 8)),
  measured("panel faulty", "spread, after the advice", panel_shock_claims(
    20, stats::rexp, 500, early_spread, visits = 8, kept = function(rows) rows[rows$time >= 3, ]
  ))
)
if (isTRUE(nzchar(arguments[1], keepNA = TRUE))) write.csv(claims, arguments[1], row.names = FALSE)
