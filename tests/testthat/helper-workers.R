# Makes the plan a cluster of new processes, which start with the environment variables in `env`.
local_workers <- function(count, env = character(), envir = parent.frame()) {
  skip_on_cran()
  cluster <- withr::with_envvar(
    env, parallelly::makeClusterPSOCK(count, rscript_libs = .libPaths())
  )
  old <- future::plan(future::cluster, workers = cluster)
  withr::defer(envir = envir, {
    # A test may have killed one.
    suppressWarnings(future::plan(old))
    for (k in seq_len(count)) try(parallel::stopCluster(cluster[k]), silent = TRUE)
  })
  cluster
}
