# skips.R REPORT.csv...: fails if a test that needs no GPU was skipped in every report.

reports <- do.call(rbind, lapply(commandArgs(trailingOnly = TRUE), utils::read.csv))
is_never_run <- tapply(reports$skipped, reports$test, all)
never_run <- grep("^on a GPU", names(which(is_never_run)), value = TRUE, invert = TRUE)
if (length(never_run) > 0) {
  stop("Skipped in every set-up:\n", paste(never_run, collapse = "\n"), call. = FALSE)
}
cat("Every test that needs no GPU ran in at least one set-up.\n")
