# Rscript run.R [--quick] [--threads=2] [--out=bench-results] [--other-r=PROGRAM] [PART]...
#
# Parts: targets peers searches grid data rows variants tuning huge. By default, all. Naming parts
# keeps the other parts' rows in the output folder. --quick leaves out what takes over a few
# seconds, but for lingamr's one run that sets the unit L. A peer that this R lacks is run in
# --other-r, the path of another R, or else left out. So are the public tables if
# PARALINGAM_TEST_DATA does not name their folder. Needs callr, and lingamr and bnlearn need glmnet.
# Peak memory is measured on Linux.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("peers.R", "accuracy.R", "cases.R", "measure.R", "report.R")) {
  source(file.path(folder, file))
}

arguments <- commandArgs(trailingOnly = TRUE)
option <- function(name, default) {
  given <- grep(paste0("^--", name, "="), arguments, value = TRUE)
  if (length(given) == 0) default else sub("^[^=]*=", "", given[1])
}
peers <- find_peers(option("other-r", NULL))
cases <- bench_cases(as.integer(option("threads", "2")), peers)
parts <- grep("^--(quick$|threads=|out=|other-r=)", arguments, value = TRUE, invert = TRUE)
if (!all(parts %in% cases$part)) {
  stop("The parts are: ", paste(unique(cases$part), collapse = " "), call. = FALSE)
}
if (length(parts) > 0) cases <- cases[cases$part %in% parts, ]
is_quick <- "--quick" %in% arguments
results <- measure_cases(folder, cases[cases$is_quick | !is_quick, ], is_quick, peers)
out <- option("out", "bench-results")
dir.create(out, showWarnings = FALSE, recursive = TRUE)
file <- file.path(out, "results.csv")
others <- if (length(parts) > 0 && file.exists(file)) read.csv(file)
write.csv(rbind(results, others[!others$part %in% parts, ]), file, row.names = FALSE)
writeLines(describe_machine(peers), file.path(out, "machine.txt"))

options(width = 200)
writeLines(describe_machine(peers))
print(results_table(results), row.names = FALSE)
print(targets_table(results), row.names = FALSE, right = FALSE)
if ("peers" %in% results$part) {
  png(file.path(out, "speed.png"), 7, 4.5, "in", res = 130)
  plot_speed(results)
  invisible(dev.off())
}
