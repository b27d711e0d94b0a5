# What is measured: one row for each method on each table. It needs accuracy.R.

bench_cases <- function(threads, peers) {
  rows <- function(part, data, p, n, method = "best_first", threads = NA) {
    expand.grid(method = method, threads = threads, n = n, p = p, data = data, part = part,
                stringsAsFactors = FALSE)[6:1]
  }
  searches <- c("best_first", "threshold", "exhaustive")
  cases <- rbind(
    rows("targets", "sparse", 100, 1024, c("lingamr", "best_first")),
    rows("targets", c("sparse", "random"), 1000, 8192),
    rows("targets", "random", 300, 2048, searches[1:2]),
    rows("targets", "sparse", 500, 4096, threads = c(1, 2)),
    rows("targets", "pbc", 10, 276, c("lingamr_bootstrap", "bootstrap")),
    rows("peers", "sparse", c(10, 20, 50, 100), 1024, c(names(peer_functions), "best_first")),
    rows("searches", "sparse", c(10, 20, 50, 100, 200, 500), 1024, searches),
    rows("searches", c("random", "gaussian"), 300, 2048, searches),
    rows("grid", c("sparse", "dense"), c(100, 200, 500, 1000), c(1024, 2048, 4096, 8192)),
    rows("data", "flux", 87, 10000, searches),
    rows("data", "pbmc", 200, 700, searches),
    rows("rows", "sparse", 50, c(1e5, 1e6)),
    rows("variants", "many", c(5, 10, 20), 2000, c("ica", "pcalg", "best_first")),
    rows("tuning", c("sparse", "random"), 1000, 8192),
    rows("tuning", "sparse", 1000, 8192, "sparse_lingam"),
    rows("tuning", "factor", 2000, 200, "sparse_lingam"),
    rows("tuning", "binary", 100, 2000, "sparse_lingam"),
    rows("tuning", "sparse", 50, 1e6),
    rows("tuning", "sparse", 100, 1024, c("best_first", "total_effects")),
    rows("tuning", "sparse", 10, 300, "bootstrap"),
    rows("tuning", "series", 500, 4000, "var"),
    rows("tuning", "sparse", 100, 2000, "ica"),
    rows("tuning", "sparse", 10, 1e6, "check_assumptions"),
    rows("tuning", "sparse", 1000, 2000, "check_assumptions"),
    rows("tuning", "sparse", 150, 2000, "plot"),
    rows("tuning", "centres", 10, 4000, "cox"),
    rows("tuning", "panel", 100, 3000, "subject_effects"),
    rows("tuning", "random", 2000, 200, c("sparse_lingam", "check_edges")),
    rows("tuning", "random", 1000, 500, c("sparse_lingam", "check_edges")),
    rows("huge", "sparse", 3000, 10000)
  )
  # bnlearn takes minutes at 50 variables, and its time grows with their cube.
  cases <- cases[cases$method != "bnlearn" | cases$p <= 50, ]
  is_peer <- cases$method %in% names(peer_packages)
  cases$threads[is.na(cases$threads)] <- ifelse(is_peer, 1, threads)[is.na(cases$threads)]
  cost <- cases$n * cases$p^2 * ifelse(cases$method %in% searches[-1], cases$p / 6, 1)
  cases$is_quick <- ifelse(is_peer, cases$p <= 10 | cases$part == "targets",
                           cost < 5e8 | cases$part == "targets" & cases$p < 1000)
  is_absent <- is_peer & !peer_packages[cases$method] %in% names(peers)
  is_public <- cases$data %in% names(public_files)
  cases[!is_absent & (!is_public | nzchar(Sys.getenv("PARALINGAM_TEST_DATA"))), ]
}

public_files <- c(flux = "ecoli_core_flux.csv.gz", pbmc = "pbmc_lognorm_700x200.csv")

# A list of tables, each with `data` and, if it is known, the true `adjacency`.
make_tables <- function(data, p, n) {
  set.seed(1)
  if (data == "many") {
    graphs <- rep(c("sparse", "dense", "random"), 10)
    return(lapply(graphs, function(graph) paralingam::simulate_lingam(n, p, graph)))
  }
  pbc <- c("age", "bili", "chol", "albumin", "copper", "alk.phos", "ast", "trig", "platelet",
           "protime")
  list(switch(data,
    pbc = list(data = as.matrix(na.omit(survival::pbc[pbc]))),
    gaussian = list(data = matrix(rnorm(n * p), n)),
    flux = , pbmc = list(data = as.matrix(read.csv(
      file.path(Sys.getenv("PARALINGAM_TEST_DATA"), public_files[[data]]), check.names = FALSE
    ))),
    series = {
      # Each variable carries 0.4 of its own last value.
      truth <- paralingam::simulate_lingam(n, p, "random")
      truth$data[] <- stats::filter(truth$data, 0.4, "recursive")
      truth
    },
    factor = list(data = random_graph(n, p)$data + rnorm(n)),
    binary = list(data = random_graph(n, p, binary = 1)$data),
    centres = list(data = centres_table(p, n)),
    panel = list(data = panel_table(p, n)),
    paralingam::simulate_lingam(n, p, data)
  ))
}

# A small table that the same calls take.
warm_up_table <- function(data) {
  switch(data, centres = centres_table(3, 200, 2), panel = panel_table(3, 200),
         paralingam::simulate_lingam(200, 3)$data)
}

# A survival time that depends on three variables, and on which centre a row is from.
centres_table <- function(p, n, centres = 200) {
  table <- data.frame(paralingam::simulate_lingam(n, p, "random")$data)
  table$centre <- factor(sample(centres, n, replace = TRUE))
  baselines <- rnorm(centres, 0, 0.3)
  time <- rexp(n, exp(scale(table[1:3]) %*% c(0.5, -0.3, 0.2) + baselines[table$centre]))
  end <- rexp(n, 0.5)
  table$time <- survival::Surv(pmin(time, end), time < end)
  table
}

# Ten visits of each subject. Each variable carries 0.4 of its last value, about their level.
panel_table <- function(p, n) {
  values <- paralingam::simulate_lingam(n, p, "random")$data
  values[] <- stats::filter(values, 0.4, "recursive")
  id <- (seq_len(n) + 9) %/% 10
  data.frame(values + matrix(rnorm(max(id) * p), ncol = p)[id, ], id)
}
