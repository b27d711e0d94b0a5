# Rscript run-accuracy.R [--measured | --public | --experiment] FILE.csv [METHOD]...: measures
# accuracy and time, each in a fresh process. An option takes the cases of measured-tables.R,
# public-tables.R or experiment-cases.R, in place of those of accuracy.R.
#
# By default, every method whose package is installed. FILE keeps its rows for the others. The
# public tables need PARALINGAM_TEST_DATA. Each method has `patience` seconds a case. Peers get at
# most 400 variables, and no case at least as large as one on which they ran out of time.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
scripts <- normalizePath(file.path(folder, c("accuracy.R", "measured-tables.R", "public-tables.R",
                                             "experiment-tables.R", "experiment-cases.R")))
for (script in scripts) source(script)
arguments <- commandArgs(trailingOnly = TRUE)
set <- if (startsWith(arguments[1], "--")) substring(arguments[1], 3) else "accuracy"
arguments <- arguments[!startsWith(arguments, "--")]
accuracy_cases <- get(paste0(set, "_cases"))
accuracy_methods <- get(paste0(set, "_methods"))
patience <- 120

measure_alone <- function(scripts, set, case, method) {
  bench <- new.env()
  for (script in scripts) sys.source(script, bench)
  bench$measure_accuracy(bench[[paste0(set, "_cases")]][[case]],
                         bench[[paste0(set, "_methods")]][[method]])
}

methods <- if (length(arguments) > 1) arguments[-1] else names(accuracy_methods)
methods <- Filter(function(name) rlang::is_installed(accuracy_methods[[name]]$package), methods)
has_public <- nzchar(Sys.getenv("PARALINGAM_TEST_DATA"))
cases <- Filter(function(case) has_public || !case$is_public, accuracy_cases)
shapes <- lapply(cases, function(case) {
  data <- case$draw()$data
  dim(data) - c(0, "target" %in% colnames(data))
})

results <- if (file.exists(arguments[1])) read.csv(arguments[1])
results <- results[!results$method %in% methods, ]
for (method in methods) {
  is_peer <- accuracy_methods[[method]]$package != "paralingam"
  too_large <- list(c(0, 401))
  for (case in names(cases)) {
    shape <- shapes[[case]]
    if (is_peer && any(vapply(too_large, function(least) all(shape >= least), logical(1)))) next
    figures <- tryCatch(
      callr::r(measure_alone, list(scripts, set, case, method), timeout = patience),
      callr_timeout_error = function(error) {
        too_large <<- c(too_large, list(shape))
        NULL
      }
    )
    if (is.null(figures)) next
    row <- data.frame(case, n = shape[1], p = shape[2], method, t(signif(figures, 3)))
    message(paste(row, collapse = "  "))
    results <- rbind(results, row)
    write.csv(results, arguments[1], row.names = FALSE)
  }
}
