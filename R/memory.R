# Linux promises memory that it does not have, and then kills the process. So ask first.
check_memory <- function(bytes, advice) {
  free <- if (bytes > 2^29) free_memory() else Inf
  if (bytes > free) fail_memory(bytes, advice, free)
}

fail_memory <- function(bytes, advice, free = NULL) {
  gigabytes <- function(bytes) paste(format(signif(bytes / 1e9, 2), scientific = FALSE), "GB")
  fail("memory", paste0("This fit needs about ", gigabytes(bytes), " of memory, and ",
                        if (is.null(free)) "that could not be had" else "only ",
                        if (!is.null(free)) paste(gigabytes(free), "is free"), "."),
       advice)
}

free_memory <- function() min(ps::ps_system_memory()$avail, control_group_limit())

# A container or a scheduler's job may have less than its machine.
control_group_limit <- function(listing = "/proc/self/cgroup", root = "/sys/fs/cgroup") {
  group <- if (file.exists(listing)) sub("^0::", "", grep("^0::", readLines(listing), value = TRUE))
  folders <- Reduce(file.path, unlist(strsplit(as.character(group), "/")), root, accumulate = TRUE)
  files <- Filter(file.exists, file.path(folders, "memory.max"))
  min(Inf, suppressWarnings(as.numeric(unlist(lapply(files, readLines)))), na.rm = TRUE)
}
