# The call that each method of cases.R stands for.

replicates <- c(bootstrap = 5000, lingamr_bootstrap = 20)

# `run` is timed, on what `prepare` makes of a table.
bench_call <- function(method, threads) {
  options(paralingam.threads = threads)
  fit <- function(X, ...) paralingam::paralingam(X, backend = "cpu", progress = FALSE, ...)
  timed <- function(run, prepare = identity) list(run = run, prepare = prepare)
  switch(method,
    lingamr = timed(function(X) t(lingamr::lingam_direct(X)$adjacency_matrix)),
    pcalg = timed(function(X) t(pcalg::lingam(X)$Bpruned)),
    bnlearn = timed(function(X) bnlearn::amat(bnlearn::direct.lingam(X)), as.data.frame),
    lingamr_bootstrap = timed(function(X) {
      lingamr::lingam_direct_bootstrap(X, replicates[[method]], verbose = FALSE,
                                       compute_total_effects = FALSE)
    }),
    bootstrap = timed(function(fit) paralingam::bootstrap_lingam(fit, replicates[[method]]), fit),
    var = timed(function(X) paralingam::var_lingam(X, backend = "cpu")),
    subject_effects = timed(function(X) {
      paralingam::var_lingam(X, id = "id", subject_effects = TRUE, backend = "cpu")
    }),
    cox = timed(function(X) fit(X, covariates = ~ centre, outcome = "time")),
    sparse_lingam = timed(paralingam::sparse_lingam),
    check_edges = timed(paralingam::check_edges, paralingam::sparse_lingam),
    ica = timed(paralingam::ica_lingam),
    check_assumptions = timed(paralingam::check_assumptions, fit),
    total_effects = timed(paralingam::total_effects,
                          function(X) paralingam::bootstrap_lingam(fit(X), 200)),
    plot = timed(prepare = fit, function(fit) {
      grDevices::pdf(NULL)
      on.exit(grDevices::dev.off())
      plot(fit, type = "graph")
      NULL
    }),
    timed(function(X) fit(X, search = method))
  )
}
