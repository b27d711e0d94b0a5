test_that("a two-worker cluster gives the same result, and leaves the same random state", {
  fits <- list(paralingam(diamond_data(200)), multigroup_lingam(trial_data(), "arm"),
               var_lingam(series_data(200)))
  run <- function(fit) withr::with_seed(1, list(bootstrap_lingam(fit, 21), runif(1)))
  expected <- lapply(fits, run)
  local_workers(2)
  expect_identical(lapply(fits, run), expected)
})

test_that("a lost worker is an error, never a short result", {
  skip_on_os("windows")
  cluster <- local_workers(2)
  # The worker dies when it starts on its first chunk.
  parallel::clusterEvalQ(cluster[1], suppressMessages(
    trace("prior_flags", quote(tools::pskill(Sys.getpid(), tools::SIGKILL)), print = FALSE,
          where = asNamespace("paralingam"))
  ))
  expect_error(suppressWarnings(bootstrap_lingam(paralingam(chain_data()), 40)),
               class = "paralingam_error_worker_lost")
})

test_that("progress is reported through progressr", {
  withr::local_options(progressr.enable = TRUE)
  amounts <- numeric()
  withCallingHandlers(
    progressr::with_progress(bootstrap_lingam(paralingam(chain_data(100)), 40, threads = 1),
                             handlers = progressr::handler_void()),
    progression = function(step) if (step$type == "update") amounts <<- c(amounts, step$amount)
  )
  expect_identical(sum(amounts), 40)
  expect_gt(length(amounts), 1)
})

test_that("a worker that cannot start is not said to be lost", {
  skip_if(!"FutureLaunchError" %in% ls(asNamespace("future")), "needs a later version of future")
  cluster <- local_workers(2)
  parallel::clusterEvalQ(cluster, .libPaths(setdiff(.libPaths(), dirname(system.file(
    package = "paralingam"
  ))), include.site = FALSE))
  expect_error(suppressWarnings(bootstrap_lingam(paralingam(chain_data()), 4)),
               class = "paralingam_error_worker_start")
})

# A fresh R process under `plan`, with a fit whose long bootstrap would run for many minutes.
busy_session <- function(plan, envir = parent.frame()) {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  session <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(session$kill_tree(), envir = envir)
  session$run(function(plan, X) {
    if (plan != "sequential") future::plan(plan, workers = 2)
    assign("fit", paralingam::paralingam(X, search = "exhaustive", backend = "cpu"), globalenv())
    NULL
  }, list(plan, simulated(1, 2000, 40)$data))
  session
}

expect_free_workers <- function(session) {
  session$call(function() {
    paralingam::glance(paralingam::bootstrap_lingam(get("fit", globalenv()), 4))$replicates
  })
  expect_identical(session$poll_process(60000), "ready")
  expect_identical(session$read()$result, 4L)
}

for (plan in c("sequential", "multisession")) {
  test_that(paste("an interrupt stays one and frees the workers, under the plan", plan), {
    session <- busy_session(plan)
    session$call(function() {
      system(sprintf("(sleep 3; kill -INT %d) &", Sys.getpid()))
      tryCatch(paralingam::bootstrap_lingam(get("fit", globalenv()), 1e5),
               interrupt = function(condition) "interrupted", error = conditionMessage)
    })
    expect_identical(session$poll_process(60000), "ready")
    expect_identical(session$read()$result, "interrupted")
    expect_free_workers(session)
  })

  test_that(paste("a time limit stays an error and frees the workers, under the plan", plan), {
    session <- busy_session(plan)
    session$call(function() {
      setTimeLimit(elapsed = 2, transient = TRUE)
      tryCatch(paralingam::bootstrap_lingam(get("fit", globalenv()), 1e5),
               interrupt = function(condition) "interrupted", error = conditionMessage)
    })
    expect_identical(session$poll_process(60000), "ready")
    outcome <- session$read()$result
    expect_match(outcome, "elapsed time limit")
    expect_free_workers(session)
  })
}

test_that("an interrupt while a worker is being handed its share leaves it usable", {
  session <- busy_session("multisession")
  outcome <- session$run(function() {
    # The worker is held still, so the interrupt is sure to come before its answer.
    worker <- future::value(future::future(Sys.getpid()))
    tools::pskill(worker, tools::SIGSTOP)
    system(sprintf("(sleep 2; kill -INT %d; sleep 0.2; kill -CONT %d) &", Sys.getpid(), worker))
    tryCatch(paralingam::bootstrap_lingam(get("fit", globalenv()), 1e5),
             interrupt = function(condition) "interrupted", error = conditionMessage)
  })
  expect_identical(outcome, "interrupted")
  expect_free_workers(session)
})
