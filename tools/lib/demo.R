library(paralingam)
options(warn = 1)

# The reader only warns when it leaves lines out, and a graph of half a file would mislead.
read_table <- function(path) {
  withCallingHandlers(
    data.table::fread(text = readr::read_file(path), data.table = FALSE, blank.lines.skip = TRUE,
                      integer64 = "double", na.strings = c("", "NA"), encoding = "UTF-8"),
    warning = function(problem) stop("The file is not one table. ", conditionMessage(problem))
  )
}

run_demo <- function(path) {
  if (!nzchar(path)) cat("MASS::Boston, without its two-valued column \"chas\"\n\n")
  X <- if (nzchar(path)) read_table(path) else MASS::Boston[names(MASS::Boston) != "chas"]
  fit <- paralingam(X, na_action = "omit", progress = isatty(stderr()))
  print(fit)
  grDevices::png("paralingam-demo.png", 8, 8, "in", res = 130)
  plot(fit)
  grDevices::dev.off()
  cat("\nThe graph is drawn in paralingam-demo.png\n")
}

tryCatch(run_demo(Sys.getenv("PARALINGAM_DEMO_FILE")), error = function(error) {
  message("Error: ", conditionMessage(error))
  quit(status = 1)
})
