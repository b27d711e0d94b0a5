# The one door to the compiled core.

fit_settings <- function(edges, penalty, na_action, keep_data, backend, threads, search) {
  if (!is_number(penalty) || penalty < 0) {
    fail_argument("penalty", "a number of at least 0", penalty)
  }
  list(
    edges = match_option(edges, "edges", c("adaptive_lasso", "ols", "none")),
    penalty = as.double(penalty),
    na_action = match_option(na_action, "na_action", c("fail", "omit")),
    keep_data = check_flag(keep_data, "keep_data"),
    backend = match_option(backend, "backend", c("auto", "cpu", "cuda")),
    threads = if (!is.null(threads)) check_count(threads, "threads"),
    search = match_option(search, "search", c("best_first", "threshold", "exhaustive"))
  )
}

# Counting the cores takes longer than a small fit, so it is done only when `is_wanted`.
default_threads <- function(is_wanted = TRUE) {
  option <- getOption("paralingam.threads")
  if (!is.null(option)) {
    return(check_count(option, "options(paralingam.threads)"))
  }
  if (is_wanted) as.integer(parallelly::availableCores()) else 1L
}

simd_level <- function() {
  forced <- tolower(trimws(Sys.getenv("PARALINGAM_SIMD")))
  levels <- core_simd_levels()
  if (!nzchar(forced)) {
    return(levels[1])
  }
  if (!forced %in% levels) {
    fail_argument("PARALINGAM_SIMD",
                  paste(listed(quoted(levels), last = " or "), "on this processor"), forced)
  }
  forced
}

core_options <- function(matrices, settings, flags) {
  apply_device_option()
  list(backend = settings$backend, search = settings$search, edges = settings$edges,
       penalty = settings$penalty, simd = simd_level(), flags = flags,
       threads = settings$threads %||% default_threads(core_wants_threads(matrices)))
}

# `matrices` has one element for each group, and is named if there are groups.
run_engine <- function(matrices, variables, settings, flags, progress = FALSE) {
  report <- if (progress) progress_reporter(environment())
  result <- core_fit(matrices, core_options(matrices, settings, flags), report)
  if (identical(result$failure, "partly_determined")) {
    fail("partly_determined",
         paste0(columns_that(variables[result$variable]),
                " an exact combination of others in group ", quoted(names(matrices)[result$group]),
                ", but not in every group."),
         "The groups then have no shared order. Drop that column or that group.")
  }
  stop_on_failure(result)
  warn_of_fallback(result$fallback)
  result
}

stop_on_failure <- function(result) {
  if (identical(result$failure, "memory")) {
    fail("memory", "There is not enough memory for this fit.",
         "It needs up to three times the size of the table, and 40 bytes for each pair of columns.")
  }
  if (!is.null(result$failure)) {
    fail(device_causes(result), paste("The GPU cannot be used:", device_problem(result)),
         device_advice[[result$failure]], "`backend = \"cpu\"` gives the same result.")
  }
}

warn_of_fallback <- function(fallback) {
  if (!is.null(fallback)) {
    caution("cuda_fallback", paste("The GPU could not be used:", device_problem(fallback)),
            "The CPU did the work, and the result is the same.", device_advice[[fallback$failure]])
  }
}

# The bar is made at the first report, which a quick fit never sends. It closes with `frame`.
progress_reporter <- function(frame) {
  bar <- NULL
  stages <- c(order = "Finding the order", edges = "Estimating edges")
  function(stage, fraction) {
    bar <<- bar %||% cli::cli_progress_bar(
      total = 1000, format = "{cli::pb_status} {cli::pb_bar} {cli::pb_percent}",
      auto_terminate = FALSE, .envir = frame
    )
    cli::cli_progress_update(set = round(1000 * fraction), status = stages[[stage]], id = bar)
  }
}
