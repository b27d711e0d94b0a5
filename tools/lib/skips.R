# skips.R REPORT.csv...: fails if a test was skipped in every report that lists it.

read_report <- function(file) utils::read.csv(file)[c("test", "skipped")]
reports <- do.call(rbind, lapply(commandArgs(trailingOnly = TRUE), read_report))
never_run <- names(which(tapply(reports$skipped, reports$test, all)))
if (length(never_run) > 0) {
  stop("Skipped in every set-up:\n", paste(never_run, collapse = "\n"), call. = FALSE)
}
cat("Every test ran in at least one set-up.\n")
