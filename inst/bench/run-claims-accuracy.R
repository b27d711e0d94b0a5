# Rscript run-claims-accuracy.R [FILE.csv]: measures the rows that each estimator needs, and what a
# wrong model does. Sachs's data are left out unless PARALINGAM_TEST_DATA has them.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(folder, "claims-accuracy.R"))
options(paralingam.threads = 1)

measured <- function(design, case, figures) {
  figures <- withr::with_seed(20261226, figures)
  message(design, ", ", case, ": ", paste(names(figures), round(figures, 3), collapse = ", "))
  data.frame(design, case, figure = names(figures), value = round(unname(figures), 4))
}

rows_needed <- function(tables, p, rows_a_variable) {
  do.call(rbind, lapply(rows_a_variable, function(ratio) {
    measured(paste(p, "variables"), ratio, rows_claims(tables, ratio * p, p))
  }))
}

flaws_measured <- function(tables, n) {
  do.call(rbind, lapply(model_flaws, function(flaw) {
    measured(paste(n, "rows"), flaw, flaw_claims(tables, n, flaw))
  }))
}

claims <- rbind(
  rows_needed(50, 10, c(2, 5, 10, 20, 50, 100)),
  rows_needed(20, 50, c(0.5, 1, 2, 5, 10, 20, 50)),
  flaws_measured(100, 1000),
  flaws_measured(100, 10000),
  if (nzchar(Sys.getenv("PARALINGAM_TEST_DATA"))) {
    rbind(
      measured("Sachs", "paralingam", sachs_claims(paralingam::paralingam, identity)),
      measured("Sachs", "paralingam, logged", sachs_claims(paralingam::paralingam, log)),
      measured("Sachs", "sparse_lingam", sachs_claims(paralingam::sparse_lingam, identity)),
      measured("Sachs", "sparse_lingam, logged", sachs_claims(paralingam::sparse_lingam, log))
    )
  }
)
file <- commandArgs(trailingOnly = TRUE)
if (length(file) > 0) write.csv(claims, file, row.names = FALSE)
