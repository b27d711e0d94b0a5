# Rscript run-networks.R OUT.csv TABLE...: fits each table of fluxes on two threads, with
# `constant = "drop", tolerance = 1e-9`. Linux only.
#
# A table is a matrix in a .rds file, or a .csv file, with a column for each reaction. README.md
# says how those of networks.csv were drawn. If BESIDE names a library with another build, that is
# timed too, on the columns that were kept.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("measure.R", "networks.R")) source(file.path(folder, file))
tolerance <- 1e-9

# In a fresh process, whose peak includes R and the table.
timed <- function(X, fit, libpath = .libPaths()) {
  callr::r(args = list(X, fit), libpath = libpath, function(X, fit) {
    loadNamespace("paralingam")
    seconds <- system.time(result <- fit(X))[["elapsed"]]
    peak <- gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))
    list(fit = result, seconds = seconds, peak_mb = round(as.numeric(peak) / 1024))
  })
}

measure_network <- function(file) {
  X <- if (endsWith(file, ".rds")) readRDS(file) else as.matrix(read.csv(file, check.names = FALSE))
  run <- timed(X, local(function(X) fit_fluxes(X, tolerance, backend = "cpu", threads = 2),
                        list2env(mget(c("fit_fluxes", "tolerance"), globalenv()))))
  if (nzchar(Sys.getenv("BESIDE"))) {
    other <- timed(X[, colnames(X) %in% paralingam::causal_order(run$fit)],
                   function(X) paralingam::paralingam(X, backend = "cpu", threads = 2),
                   c(Sys.getenv("BESIDE"), .libPaths()))
    message(sprintf("The other build took %.1f s and %d MB, or %.2f times as long.", other$seconds,
                    other$peak_mb, other$seconds / run$seconds))
  }
  set.seed(2026)
  agrees <- replicate(3, subset_agrees(X, run$fit, tolerance, 150))
  print(data.frame(
    network = sub("[.].*", "", basename(file)), network_figures(X, run$fit, tolerance),
    seconds = round(run$seconds, 2), peak_mb = run$peak_mb, subsets = length(agrees),
    subsets_agreeing = sum(agrees), machine = describe_machine(list())
  ))
}

arguments <- commandArgs(trailingOnly = TRUE)
write.csv(do.call(rbind, lapply(arguments[-1], measure_network)), arguments[1], row.names = FALSE)
