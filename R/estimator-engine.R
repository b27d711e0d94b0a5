# Runs the compiled core's fits, and words its failures.

# Counting the cores takes longer than a small fit, so it is done only when `is_wanted`.
default_threads <- function(is_wanted = TRUE) {
  option <- getOption("paralingam.threads")
  if (!is.null(option)) {
    return(check_count(option, "options(paralingam.threads)"))
  }
  # A forked child has siblings, which would each take every core too.
  if (is_wanted && !parallelly::isForkedChild()) as.integer(parallelly::availableCores()) else 1L
}

threads_for <- function(matrices, settings) {
  settings$threads %||% default_threads(core_wants_threads(matrices))
}

# A variable is determined, or nearly so, if under this share of its standard deviation is left.
determined_share <- 1e-9
near_share <- 1e-4

simd_level <- function() {
  forced <- Sys.getenv("PARALINGAM_SIMD")
  if (nzchar(forced)) forced <- tolower(trimws(forced))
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

# `settings$priced_rows` has the `effective_rows()` of each matrix, if they are not its own.
core_options <- function(matrices, settings, flags) {
  apply_device_option()
  list(backend = settings$backend %||% "cpu", search = settings$search %||% "best_first",
       edges = settings$edges, penalty = settings$penalty, simd = simd_level(), flags = flags,
       tolerance = settings$tolerance %||% 0, threads = threads_for(matrices, settings),
       effective_rows = as.integer(settings$priced_rows))
}

# DirectLiNGAM. `matrices` has one element for each group, and is named if there are groups.
search_order <- function(matrices, variables, settings, flags) {
  result <- core_fit(matrices, core_options(matrices, settings, flags), settings$report)
  if (identical(result$failure, "partly_determined")) {
    fail("partly_determined",
         paste0(columns_that(variables[result$variable]),
                " an exact combination of others in group ", quoted(names(matrices)[result$group]),
                ", but not in every group."),
         "The groups then have no shared order. Drop that column or that group.",
         columns = variables[result$variable])
  }
  stop_on_failure(result)
  result
}

# Chooses edges without a search. The columns that `order` leaves out are the last ones, and are
# given: they can be parents, but get none.
regress_in_order <- function(values, order, settings, flags = NULL) {
  given <- seq_len(ncol(values))[-seq_along(order)]
  result <- core_fit_in_order(values, c(given, order), length(given),
                              core_options(list(values), settings, flags), settings$report)
  stop_on_failure(result)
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
