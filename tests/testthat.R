library(testthat)
library(paralingam)

results <- as.data.frame(test_check("paralingam"))

report <- Sys.getenv("PARALINGAM_TEST_REPORT")
if (nzchar(report)) write.csv(results[c("file", "test", "skipped")], report)
