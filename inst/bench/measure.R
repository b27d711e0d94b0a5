# Each case runs in a fresh R process, so that its peak memory is its own.

measure_cases <- function(cases, is_quick) {
  settings <- c("data", "p", "n", "method", "threads")
  distinct <- cases[!duplicated(cases[settings]), c(settings, "part")]
  file <- tempfile()
  on.exit(unlink(file))
  measured <- lapply(split(distinct, distinct[1:3], drop = TRUE), function(same_table) {
    saveRDS(do.call(make_tables, same_table[1, 1:3]), file, compress = FALSE)
    do.call(rbind, lapply(split(same_table, seq_len(nrow(same_table))), function(case) {
      message(paste(names(case), case, collapse = ", "))
      budget <- if (is_quick) 1 else if (case$part == "targets") 20 else 3
      figures <- callr::r(measure, list(file, case$method, case$threads, budget))
      cbind(case[settings], signif(figures, 6))
    }))
  })
  measured <- do.call(rbind, unname(measured))
  rows <- match(do.call(paste, cases[settings]), do.call(paste, measured[settings]))
  cbind(part = cases$part, measured[rows, ])
}

# Seconds are for one call, or for one replicate of a bootstrap, in the median of as many runs as
# start within `budget` seconds. Accuracy is over the directed edges of all the tables.
measure <- function(file, method, threads, budget) {
  library(paralingam)
  replicates <- c(bootstrap = 5000, lingamr_bootstrap = 20)[method]
  fit <- function(X, ...) paralingam(X, backend = "cpu", threads = threads, progress = FALSE, ...)
  run <- switch(method,
    lingamr = function(X) t(lingamr::lingam_direct(X)$adjacency_matrix),
    pcalg = function(X) t(pcalg::lingam(X)$Bpruned),
    bnlearn = function(X) bnlearn::amat(bnlearn::direct.lingam(as.data.frame(X))),
    lingamr_bootstrap = function(X) {
      lingamr::lingam_direct_bootstrap(X, replicates, verbose = FALSE,
                                       compute_total_effects = FALSE)
    },
    bootstrap = function(X) bootstrap_lingam(fit(X), replicates),
    var = function(X) var_lingam(X, backend = "cpu", threads = threads),
    ica = function(X) ica_lingam(X, threads = threads),
    function(X) fit(X, search = method)
  )
  megabytes <- function(field) {
    as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
  }
  is_linux <- Sys.info()[["sysname"]] == "Linux"

  tables <- readRDS(file)
  set.seed(1)
  suppressWarnings(run(simulate_lingam(200, 3)$data))
  gc()
  if (is_linux) writeLines("5", "/proc/self/clear_refs")
  before <- if (is_linux) megabytes("^VmRSS")
  seconds <- numeric()
  stats <- list()
  while (sum(seconds) < budget) {
    started <- Sys.time()
    fits <- suppressWarnings(lapply(tables, function(table) run(table$data)))
    seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
    is_ours <- inherits(fits[[1]], "paralingam")
    stats[length(seconds)] <- list(if (is_ours && length(fits) == 1) search_stats(fits[[1]]))
    if (length(seconds) == 1) peak <- if (is_linux) megabytes("^VmHWM") - before else NA
  }

  middle <- order(seconds)[ceiling(length(seconds) / 2)]
  statistic <- function(name) c(stats[[middle]][[name]], NA)[1]
  is_true <- unlist(lapply(tables, `[[`, "adjacency")) != 0
  is_found <- NA
  if (length(is_true) == 0) {
    is_true <- NA
  } else {
    is_found <- unlist(if (is_ours) lapply(fits, coef) else fits) != 0
  }
  data.frame(
    seconds = seconds[middle] / max(length(tables), replicates, na.rm = TRUE),
    order_seconds = statistic("order_seconds"), edge_seconds = statistic("edge_seconds"),
    tests = statistic("pair_tests") / ncol(tables[[1]]$data)^2, peak_mb = peak,
    true_edges = sum(is_true), right = sum(is_true & is_found), wrong = sum(!is_true & is_found)
  )
}

describe_machine <- function() {
  version <- function(package) paste(package, utils::packageVersion(package))
  installed <- intersect(c("lingamr", "pcalg", "bnlearn"), .packages(all.available = TRUE))
  processor <- if (file.exists("/proc/cpuinfo")) {
    sub(".*: ", "", grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)[1])
  }
  paste(c(processor, paste(parallelly::availableCores(), "cores"), paralingam::backend_info()$simd,
          paste("R", getRversion()), vapply(installed, version, character(1))), collapse = ", ")
}
