# Which card a process uses.

allowed_cards <- function() {
  cards <- getOption("paralingam.device")
  if (is.null(cards)) {
    return(NULL)
  }
  name <- "options(paralingam.device)"
  if (!is.numeric(cards) || length(cards) == 0) {
    fail_argument(name, "the numbers of one or more cards, counted from 0", cards)
  }
  unique(vapply(cards, check_count, integer(1), name, least = 0, USE.NAMES = FALSE))
}

apply_device_option <- function() core_allow_cards(as.integer(allowed_cards()))

open_device <- function() {
  apply_device_option()
  core_open_device()
}

# Gives the list that `run(settings)` does, with a `fallback` if the CPU had to step in.
on_card_or_cpu <- function(run, settings) {
  tryCatch(run(settings), paralingam_error = function(error) {
    causes <- names(device_advice)
    cause <- causes[paste0("paralingam_error_cuda_", causes) == class(error)[1]]
    if (length(cause) == 0) stop(error)
    result <- run(replace(settings, "backend", "cpu"))
    device <- open_device()
    result$fallback <- if (is.null(device$failure)) list(failure = cause, detail = "") else device
    result
  })
}
