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

# Tasks for `future_lapply(tasks, run_on_card)`, which gives each worker one stretch of them.
# Options do not travel to workers, so the tasks carry the allowed cards.
deal_to_cards <- function(chunks) {
  stretches <- parallel::splitIndices(length(chunks), min(future::nbrOfWorkers(), length(chunks)))
  Map(function(chunk, worker) list(chunk = chunk, worker = worker, cards = allowed_cards()),
      chunks, rep(seq_along(stretches), lengths(stretches)))
}

# Runs on a worker. Gives the list that `run()` does, with a `fallback` if the CPU had to step in.
run_on_card <- function(task, run, settings, ...) {
  if (!is.null(task$cards)) withr::local_options(paralingam.device = task$cards)
  core_take_turn(task$worker)
  tryCatch(run(task$chunk, settings = settings, ...), paralingam_error = function(error) {
    causes <- names(device_advice)
    cause <- causes[paste0("paralingam_error_cuda_", causes) == class(error)[1]]
    if (length(cause) == 0) stop(error)
    settings$backend <- "cpu"
    result <- run(task$chunk, settings = settings, ...)
    device <- open_device()
    result$fallback <- if (is.null(device$failure)) list(failure = cause, detail = "") else device
    result
  })
}
