# Each case runs in a fresh R process, so that its peak memory is its own.

# Calls `visit(case, file)` for each case, where the file holds the case's tables.
for_each_case <- function(cases, visit) {
  file <- tempfile()
  on.exit(unlink(file))
  visited <- lapply(split(cases, cases[c("data", "p", "n")], drop = TRUE), function(same_table) {
    tables <- do.call(make_tables, same_table[1, c("data", "p", "n")])
    saveRDS(list(tables = tables, warm_up = warm_up_table(same_table$data[1])), file,
            compress = FALSE)
    do.call(rbind, lapply(split(same_table, seq_len(nrow(same_table))), function(case) {
      message(paste(names(case), case, collapse = ", "))
      visit(case, file)
    }))
  })
  do.call(rbind, unname(visited))
}

# `folder` holds these scripts, and `...` is for callr::r().
measure_alone <- function(folder, case, file, budget, ...) {
  callr::r(args = list(folder, file, case$method, case$threads, budget), function(folder, ...) {
    bench <- new.env()
    for (script in c("calls.R", "measure.R")) sys.source(file.path(folder, script), bench)
    bench$measure(...)
  }, ...)
}

measure_cases <- function(folder, cases, is_quick, peers) {
  settings <- c("data", "p", "n", "method", "threads")
  distinct <- cases[!duplicated(cases[settings]), c(settings, "part")]
  measured <- for_each_case(distinct, function(case, file) {
    budget <- if (is_quick) 1 else if (case$part == "targets") 20 else 3
    process <- peers[[peer_packages[case$method]]]$process
    figures <- do.call(measure_alone, c(list(folder, case, file, budget), process))
    cbind(case[settings], signif(figures, 6))
  })
  rows <- match(do.call(paste, cases[settings]), do.call(paste, measured[settings]))
  cbind(part = cases$part, measured[rows, ])
}

# Over the directed edges of all the tables. A peer's fit is its matrix.
edge_counts <- function(tables, fits) {
  is_true <- unlist(lapply(tables, `[[`, "adjacency")) != 0
  if (inherits(fits[[1]], "paralingam")) fits <- lapply(fits, coef)
  is_found <- if (is.matrix(fits[[1]])) unlist(fits) != 0
  if (length(is_true) == 0 || is.null(is_found)) is_true <- is_found <- NA
  list(true_edges = sum(is_true), right = sum(is_true & is_found), wrong = sum(!is_true & is_found))
}

# Seconds are for one call, or for one replicate of a bootstrap, in the median of as many runs as
# start within `budget` seconds.
measure <- function(file, method, threads, budget) {
  call <- bench_call(method, threads)
  megabytes <- function(field) {
    as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
  }
  is_linux <- Sys.info()[["sysname"]] == "Linux"

  stored <- readRDS(file)
  tables <- stored$tables
  set.seed(1)
  options(warn = -1)
  call$run(call$prepare(stored$warm_up))
  inputs <- lapply(tables, function(table) call$prepare(table$data))
  gc()
  if (is_linux) writeLines("5", "/proc/self/clear_refs")
  before <- if (is_linux) megabytes("^VmRSS")
  seconds <- numeric()
  stats <- list()
  while (sum(seconds) < budget) {
    started <- Sys.time()
    fits <- lapply(inputs, call$run)
    seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
    is_ours <- inherits(fits[[1]], "paralingam")
    stats[length(seconds)] <- list(if (is_ours && length(fits) == 1) {
      paralingam::search_stats(fits[[1]])
    })
    if (length(seconds) == 1) peak <- if (is_linux) megabytes("^VmHWM") - before else NA
  }

  middle <- order(seconds)[ceiling(length(seconds) / 2)]
  statistic <- function(name) c(stats[[middle]][[name]], NA)[1]
  data.frame(
    seconds = seconds[middle] / max(length(tables), replicates[method], na.rm = TRUE),
    order_seconds = statistic("order_seconds"), edge_seconds = statistic("edge_seconds"),
    tests = statistic("pair_tests") / ncol(tables[[1]]$data)^2, peak_mb = peak,
    edge_counts(tables, fits)
  )
}

describe_machine <- function(peers) {
  processor <- if (file.exists("/proc/cpuinfo")) {
    sub(".*: ", "", grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)[1])
  }
  paste(c(processor, paste(parallelly::availableCores(), "cores"), paralingam::backend_info()$simd,
          paste("R", getRversion()), vapply(peers, `[[`, "", "version")), collapse = ", ")
}
