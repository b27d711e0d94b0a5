# run-tests.R FOLDER REPORT.csv [FILTER]: tests the installed package, and lists what was skipped.

arguments <- commandArgs(trailingOnly = TRUE)
# Without the second, callr keeps parallel from hearing that its forked children have ended.
Sys.setenv(NOT_CRAN = "true", PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
results <- as.data.frame(testthat::test_dir(
  arguments[1], filter = if (length(arguments) > 2) arguments[3], package = "paralingam",
  load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))
is_failed <- results$failed > 0 | results$error | results$warning > 0
is_skipped <- results$skipped & !is_failed
utils::write.csv(data.frame(results[c("file", "test", "real")], skipped = is_skipped), arguments[2])
cat(sprintf("R: %d ok, %d not ok, %d not run\n", sum(!is_failed & !is_skipped), sum(is_failed),
            sum(is_skipped)))
quit(status = any(is_failed))
