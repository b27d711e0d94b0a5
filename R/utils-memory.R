# Linux promises memory that it does not have, and then kills the process. So ask first.
check_memory <- function(bytes, advice) {
  free <- if (bytes > 2^29) free_memory() else Inf
  if (bytes > free) fail_memory(bytes, advice, free)
}

fail_memory <- function(bytes, advice, free = NULL) {
  gigabytes <- function(bytes) paste(format(signif(bytes / 1e9, 2), scientific = FALSE), "GB")
  fail("memory", paste0("This needs about ", gigabytes(bytes), " of memory, and ",
                        if (is.null(free)) "that could not be had" else "only ",
                        if (!is.null(free)) paste(gigabytes(free), "is free"), "."),
       advice)
}

free_memory <- function() {
  min(ps::ps_system_memory()$avail, control_group_limit(), 2^20 * mem.maxVSize())
}

# A container or a scheduler's job may have less than its machine. Clusters often have version 1 of
# control groups, in which memory has a tree of its own.
control_group_limit <- function(listing = "/proc/self/cgroup", root = "/sys/fs/cgroup") {
  lines <- if (file.exists(listing)) readLines(listing)
  files_in <- function(prefix, top, file) {
    group <- sub(prefix, "", grep(prefix, lines, value = TRUE))
    folders <- Reduce(file.path, unlist(strsplit(group, "/")), top, accumulate = TRUE)
    Filter(file.exists, file.path(folders, file))
  }
  files <- c(files_in("^0::", root, "memory.max"),
             files_in("^[0-9]+:([^:]*,)?memory(,[^:]*)?:", file.path(root, "memory"),
                      "memory.limit_in_bytes"))
  min(Inf, suppressWarnings(as.numeric(unlist(lapply(files, readLines)))), na.rm = TRUE)
}

# So many of these `columns` at a time that a copy of them stays small.
column_blocks <- function(columns, rows) {
  unname(split(columns, as.integer((seq_along(columns) - 1) %/% max(1, 2e6 %/% rows))))
}
