# CRAN allows two cores. paralingam and parallelly read the first, and data.table the second.
Sys.setenv(`_R_CHECK_LIMIT_CORES_` = "true", R_DATATABLE_NUM_THREADS = 2)

library(testthat)
library(paralingam)

results <- as.data.frame(test_check("paralingam"))

report <- Sys.getenv("PARALINGAM_TEST_REPORT")
if (nzchar(report)) write.csv(results[c("file", "test", "skipped")], report)
