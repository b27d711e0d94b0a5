awkward_tables <- function() {
  withr::local_seed(7)
  design <- as.matrix(expand.grid(rep(list(c(-1, 0, 1)), 4)))
  base <- simulate_lingam(301, 4)$data
  mirrored <- chain_data(200)[, 1:2]
  tables <- list(
    pair = simulate_lingam(17, 2)$data,
    sparse = simulate_lingam(203, 12)$data,
    dense = simulate_lingam(1031, 9, "dense")$data,
    literal = simulate_lingam(150, 20, "dense", rescale = FALSE)$data,
    few_rows = simulate_lingam(11, 10, "random")$data,
    gaussian = matrix(rnorm(990), 99),
    heavy = matrix(rcauchy(1500), 250) %*% upper.tri(diag(6), diag = TRUE),
    balanced = design,
    tied = rbind(mirrored, mirrored[, 2:1]),
    close = cbind(base, base[, 2] + 1e-6 * runif(301)),
    collinear = cbind(base, base[, 1] - 2 * base[, 3], base[, 2])
  )
  lapply(tables, function(X) `colnames<-`(X, paste0("V", seq_len(ncol(X)))))
}

test_that("every search and SIMD level gives the order of the plain definition", {
  tables <- awkward_tables()
  for (name in names(tables)) {
    expected <- reference_order(tables[[name]])
    for (level in backend_info()$simd_levels) {
      withr::local_envvar(PARALINGAM_SIMD = level)
      for (search in c("best_first", "threshold", "exhaustive")) {
        fit <- quiet(paralingam(tables[[name]], search = search, backend = "cpu"))
        expect_identical(causal_order(fit), expected, label = paste(name, level, search))
        expect_identical(search_stats(fit)$simd, level)
      }
    }
  }
})

test_that("threads change nothing, and only large problems use them", {
  X <- simulated(1, 2003, 70)$data
  two <- paralingam(X, threads = 2, backend = "cpu")
  expect_identical(search_stats(two)$threads, 2L)
  expect_same_fit(two, paralingam(X, threads = 1, backend = "cpu"))
  expect_identical(search_stats(paralingam(chain_data(50), threads = 2))$threads, 1L)

  withr::local_options(paralingam.threads = 1)
  expect_identical(search_stats(paralingam(X, backend = "cpu"))$threads, 1L)
  withr::local_options(paralingam.threads = 0)
  expect_refusal(paralingam(X), "argument")
})

test_that("the order of rows and of columns does not change the graph", {
  withr::local_seed(1)
  for (graph in c("sparse", "dense", "random")) {
    X <- simulate_lingam(500, 15, graph)$data
    fit <- paralingam(X)
    expect_same_fit(paralingam(X[sample(500), sample(15)]), fit, tolerance = 1e-9)
  }
})

test_that("best-first needs far fewer pair tests than the others", {
  X <- simulated(1, 1024, 60)$data
  tests <- function(search) search_stats(paralingam(X, search = search, backend = "cpu"))$pair_tests
  expect_equal(tests("exhaustive"), choose(61, 3))
  expect_lt(tests("best_first"), 2.5 * 60^2)
  expect_lt(tests("best_first"), tests("threshold"))
})

test_that("an unknown SIMD level is refused", {
  withr::local_envvar(PARALINGAM_SIMD = "avx1024")
  expect_error(paralingam(chain_data()), "PARALINGAM_SIMD", class = "paralingam_error_argument")
})

test_that("a fit changes neither the table nor the random seed", {
  X <- chain_data()
  copy <- X + 0
  withr::local_seed(1)
  seed <- .Random.seed
  paralingam(X)
  expect_identical(X, copy)
  expect_identical(.Random.seed, seed)

  rm(".Random.seed", envir = globalenv())
  paralingam(X)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("forked children can fit after a threaded fit in the parent", {
  skip_on_os("windows")
  X <- simulated(1, 2000, 70)$data
  order_of <- function(...) causal_order(paralingam(X, threads = 2, backend = "cpu"))
  expected <- order_of()
  expect_identical(parallel::mclapply(1:2, order_of, mc.cores = 2), list(expected, expected))
})

# A fresh R process with a table, on which `search = "exhaustive"` would run for many minutes.
large_session <- function(rows = 8192, envir = parent.frame()) {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  # With the large heap of the test runs, R's own garbage would use up a limit on memory.
  session <- withr::with_envvar(c(R_NSIZE = NA, R_VSIZE = NA),
                                callr::r_session$new(wait_timeout = 60000))
  withr::defer(session$kill(), envir = envir)
  session$run(function(rows) {
    loadNamespace("paralingam")
    set.seed(1)
    invisible(assign("X", `dim<-`(stats::runif(rows * 1000), c(rows, 1000)), globalenv()))
  }, list(rows))
  session
}

test_that("an interrupt ends a long fit, which showed its progress, and the next fit works", {
  session <- large_session()
  shown <- withr::local_tempfile(lines = character())
  session$call(function(shown) {
    options(cli.progress_show_after = 0)
    X <- get("X", globalenv())
    withCallingHandlers(
      tryCatch(paralingam::paralingam(X, search = "exhaustive", backend = "cpu", progress = TRUE),
               interrupt = function(condition) "interrupted"),
      cliMessage = function(report) cat(conditionMessage(report), file = shown, append = TRUE)
    )
  }, list(shown))
  for (wait in 1:600) if (file.size(shown) == 0) Sys.sleep(0.1)
  session$interrupt()
  expect_identical(session$poll_process(60000), "ready")
  expect_identical(session$read()$result, "interrupted")
  expect_match(readLines(shown, 1), "Finding the order")
  refit <- function(X) paralingam::causal_order(paralingam::paralingam(X))
  expect_identical(session$run(refit, list(chain_data())), c("x", "y", "z"))
})

test_that("running out of memory is an R error, and R lives on", {
  skip_if(!nzchar(Sys.which("prlimit")), "needs prlimit")
  outcome <- large_session(rows = 40000)$run_with_output(function(small) {
    # R itself can crash at the limit. So all that a fit and a refusal load is loaded first, and the
    # limit leaves R far more than it needs, but not the 320 MB of one copy of the table.
    paralingam::paralingam(small)
    try(paralingam::paralingam(NULL), silent = TRUE)
    gc()
    status <- grep("^VmSize", readLines("/proc/self/status"), value = TRUE)
    limit <- 1024 * as.numeric(gsub("\\D", "", status)) + 280e6
    system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f", limit)))
    X <- get("X", globalenv())
    error <- tryCatch(paralingam::paralingam(X, backend = "cpu", threads = 2), error = identity)
    list(class(error)[1], paralingam::causal_order(paralingam::paralingam(small)))
  }, list(chain_data()))
  expect_identical(outcome$result, list("paralingam_error_memory", c("x", "y", "z")),
                   info = paste(outcome$message, outcome$stderr))
})

test_that("a forked child takes one thread unless it is given more", {
  skip_on_os("windows")
  X <- simulated(1, 2000, 70)$data
  withr::local_options(paralingam.threads = NULL, parallelly.availableCores.methods = "custom",
                       parallelly.availableCores.custom = function() 2L)
  used <- function(threads) search_stats(paralingam(X, threads = threads, backend = "cpu"))$threads
  expect_identical(used(NULL), 2L)
  expect_identical(parallel::mclapply(list(NULL, 2), used, mc.cores = 2), list(1L, 2L))
})

test_that("a time limit ends a fit with its own error", {
  outcome <- large_session()$run(function() {
    setTimeLimit(elapsed = 0.5, transient = TRUE)
    X <- get("X", globalenv())
    tryCatch(paralingam::paralingam(X, search = "exhaustive", backend = "cpu"),
             error = conditionMessage, interrupt = function(condition) "interrupted")
  })
  expect_match(outcome, "elapsed time limit")
})

test_that("edges for a known order are those that the search gives with it", {
  X <- as.matrix(transform(diamond_data(), total = a + e))
  settings <- list(edges = "adaptive_lasso", penalty = 1)
  searched <- search_order(list(X), colnames(X), settings, NULL)$groups[[1]]
  expect_identical(regress_in_order(X, searched$order, settings)$groups[[1]], searched)
})

test_that("a large machine gives all its cores, but only two to CRAN's check", {
  limit <- "_R_CHECK_LIMIT_CORES_"
  withr::local_options(paralingam.threads = NULL, parallelly.availableCores.custom = function() 16L,
                       parallelly.availableCores.methods = c("custom", limit))
  threads_if <- function(value) withr::with_envvar(setNames(value, limit), default_threads())
  expect_identical(c(threads_if("false"), threads_if("true")), c(16L, 2L))
})
