# Messages are pasted together and never interpolated, so users' text cannot become code.

# `columns` names the columns at fault.
fail <- function(cause, problem, ..., columns = NULL, parent = NULL) {
  details <- as.character(c(...))
  rlang::abort(c(problem, rlang::set_names(details, rep("i", length(details)))),
               class = error_classes(cause), columns = columns, call = user_call(), parent = parent)
}

error_classes <- function(cause) c(paste0("paralingam_error_", cause), "paralingam_error")

# The outermost of our calls that led here. It follows callers and not the stack, on which
# `total_effects(paralingam(X))` would take the blame for a fault in `X`.
user_call <- function() {
  callers <- sys.parents()
  frame <- sys.nframe()
  while (frame > 0) {
    if (identical(environment(sys.function(frame)), environment(user_call))) outermost <- frame
    frame <- if (callers[frame] < frame) callers[frame] else 0
  }
  call <- sys.call(outermost)
  generic <- sys.frame(outermost)$.Generic
  as.call(c(if (is.null(generic)) call[[1]] else as.name(generic), as.list(call)[-1]))
}

# A plain condition, since rlang takes longer to format one than a small fit takes.
caution <- function(cause, problem, ..., columns = NULL) {
  classes <- c(paste0("paralingam_warning_", cause), "paralingam_warning")
  lines <- c(problem, paste(cli::symbol$info, c(...), recycle0 = TRUE))
  warning(warningCondition(paste(lines, collapse = "\n"), columns = columns, class = classes))
}

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    install <- if (package %in% c("graph", "pcalg", "SummarizedExperiment")) {
      "Install it with `BiocManager::install(\"%s\")`, which also finds its Bioconductor parts."
    } else {
      "Install it with `install.packages(\"%s\")`."
    }
    fail("missing_package", paste(purpose, "needs the package", paste0(package, ".")),
         sprintf(install, package))
  }
}
