# Shares the replicates among the workers of the future plan.

distribute <- function(seeds, job, threads) {
  workers <- min(future::nbrOfWorkers(), 256)
  threads <- threads %||% if (workers > 1) 1L else job$settings$threads %||% default_threads()
  job$settings$threads <- threads
  # Enough chunks for a progress bar, each long enough to keep the threads busy.
  size <- min(ceiling(length(seeds) / workers), max(8 * threads, length(seeds) %/% 20))
  chunks <- unname(split(seeds, (seq_along(seeds) - 1L) %/% as.integer(size)))
  advance <- progressr::progressor(length(seeds))
  results <- if (inherits(future::plan(), "sequential")) {
    run_chunks(chunks, job, advance)
  } else {
    shares <- split(chunks, ceiling(seq_along(chunks) * workers / length(chunks)))
    run_futures(unname(shares), job, advance)
  }
  warn_of_fallback(Find(Negate(is.null), lapply(results, `[[`, "fallback")))
  do.call(c, lapply(results, `[[`, "replicates"))
}

run_chunks <- function(chunks, job, advance) {
  lapply(chunks, function(seeds) {
    result <- on_card_or_cpu(function(settings) run_replicates(seeds, job, settings), job$settings)
    advance(amount = length(seeds))
    result
  })
}

# Runs on a worker. It gives NULL if it is interrupted, or once `stop_file` exists.
run_share <- function(chunks, job, advance, stop_file) {
  if (!is.null(job$cards)) withr::local_options(paralingam.device = job$cards)
  core_take_turn(job$worker)
  job$settings$report <- function(stage, fraction) {
    if (file.exists(stop_file)) rlang::signal("", "paralingam_stop")
  }
  stopped <- function(condition) NULL
  tryCatch(run_chunks(chunks, job, function(amount) {
    advance(amount = amount)
    job$settings$report()
  }), interrupt = stopped, paralingam_stop = stopped)
}

# The waiting is done here, since future's own turns an interrupt into an error.
run_futures <- function(shares, job, advance) {
  stop_file <- tempfile("paralingam-stop-")
  futures <- list()
  on.exit(stop_workers(futures, stop_file))
  # Options do not travel to workers.
  job$cards <- allowed_cards()
  for (worker in seq_along(shares)) {
    globals <- list(chunks = shares[[worker]], job = c(job, worker = worker), advance = advance,
                    stop_file = stop_file)
    without_break(futures[[worker]] <- launched(globals))
  }
  results <- vector("list", length(futures))
  pause <- 0.02
  while (any(lengths(results) == 0)) {
    # Asking a scheduler is costly, so a long run asks less often.
    Sys.sleep(pause)
    pause <- min(1.03 * pause, 2)
    for (k in which(lengths(results) == 0)) results[k] <- list(collected(futures[[k]]))
  }
  futures <- list()
  do.call(c, results)
}

# Were `run_share()` among the globals, each launch would wait for its worker to load the package.
launched <- function(globals) {
  task <- quote(asNamespace("paralingam")$run_share(chunks, job, advance, stop_file))
  tryCatch(future::future(task, substitute = FALSE, globals = globals, packages = "paralingam"),
           FutureError = fail_to_start)
}

# An exchange that is cut short leaves its worker out of step for good, so an interrupt waits for
# the end of it. A second one does not. R ignores `suspendInterrupts()` while it waits on a socket.
without_break <- function(exchange) {
  is_interrupted <- FALSE
  value <- withCallingHandlers(exchange, interrupt = function(condition) {
    if (!is_interrupted) {
      is_interrupted <<- TRUE
      tryInvokeRestart("resume")
    }
  })
  if (is_interrupted) rlang::interrupt()
  value
}

is_resolved <- function(future) without_break(future::resolved(future, timeout = 0.001))

# NULL while the future is still running.
collected <- function(future) {
  tryCatch(
    if (is_resolved(future)) future::value(future) %||% rlang::interrupt(),
    FutureError = function(error) {
      if (inherits(error, "FutureLaunchError")) fail_to_start(error)
      fail("worker_lost", "A worker was lost, so the bootstrap is incomplete and was discarded.",
           "It may have run out of memory or time. Set the `future::plan()` again, and retry.",
           parent = error)
    }
  )
}

fail_to_start <- function(error) {
  fail("worker_start", "A worker could not start on the bootstrap.",
       "Each needs paralingam installed. Check that, and set the `future::plan()` again.",
       parent = error)
}

# Workers on this machine see the file within a second. `cancel()`, which later versions of future
# have, ends those elsewhere, but at the price of starting them again.
stop_workers <- function(futures, stop_file) {
  if (length(futures) == 0) {
    return(invisible())
  }
  file.create(stop_file)
  is_running <- function(future) {
    tryCatch(!is_resolved(future), FutureError = function(error) FALSE)
  }
  for (wait in 1:20) {
    if (length(futures) > 0) Sys.sleep(0.05)
    futures <- Filter(is_running, futures)
  }
  cancel <- get0("cancel", asNamespace("future"), inherits = FALSE)
  if (!is.null(cancel)) lapply(futures, cancel)
}
