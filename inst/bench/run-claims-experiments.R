# Rscript run-claims-experiments.R FILE.csv [DESIGN]...: measures the claims about experiments.
#
# By default, every design. FILE keeps its rows for the others. The rankings of public tables need
# PARALINGAM_TEST_DATA. `speed` needs Linux, pcalg and lingamr, whose time on 1,024 x 100 is L.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (script in c("accuracy", "experiment-tables", "experiment-cases", "claims-experiments")) {
  source(file.path(folder, paste0(script, ".R")))
}
library(paralingam)

kinds <- c(lapply(rlang::set_names(names(experiment_noises)), function(noise) list(noise = noise)),
           list(`off target` = list(noise = "skewed", off_target = 0.15),
                `weak knockdowns` = list(noise = "skewed", kept = 0.5, level = -0.5)))

for_each_kind <- function(claims, ..., chosen = names(kinds)) {
  arguments <- list(...)
  lapply(kinds[chosen], function(kind) function() do.call(claims, c(arguments, kind)))
}

seconds <- function(code) system.time(suppressWarnings(code))[["elapsed"]]

beside_gies <- function() {
  X <- draw_experiment(200, 1000, 30)$data
  loadNamespace("pcalg")
  ours <- median(replicate(5, seconds(sparse_lingam(X, targets = "target", threads = 2))))
  c(times_gies = seconds(gies_edges(X, 1)) / ours,
    times_gies_twice = seconds(gies_edges(X, 2)) / ours)
}

# 20,000 cells, 2,000 genes and 500 targets, in a process of its own.
whole_screen <- function() {
  file <- tempfile()
  known <- draw_experiment(2000, 2500, 35, targeted = 1 / 4, noise = "skewed", off_target = 0.001)
  saveRDS(known$data, file, compress = FALSE)
  run <- callr::r(function(file) {
    X <- readRDS(file)
    took <- system.time(fit <- paralingam::sparse_lingam(X, targets = "target", threads = 2))
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    list(seconds = took[["elapsed"]], edges = paralingam::tidy(fit),
         bytes = 1024 * as.numeric(gsub("\\D", "", peak)))
  }, list(file))
  unit <- seconds(lingamr::lingam_direct(simulate_lingam(1024, 100)$data))
  c(in_L = run$seconds / unit, seconds = run$seconds, gigabytes = run$bytes / 1e9,
    f1 = compare_graphs(run$edges, known$adjacency)$f1)
}

ranked_cases <- c(
  lapply(experiment_cases[c(3, 6, 9:14)], function(case) {
    function() rowMeans(replicate(min(4, case$tables), ranking_claims(case$draw())))
  }),
  lapply(c(`DREAM4 1, no targets` = "dream4_1", `DREAM4 2, no targets` = "dream4_2",
           `NetSim 4, no targets` = "netsim4"), function(name) {
    function() ranking_claims(public_experiment(name))
  })
)

designs <- list(
  sparse_weights = for_each_kind(experiment_weight_claims, 100, sparse_lingam),
  direct_weights = for_each_kind(experiment_weight_claims, 100, paralingam, chosen = -1),
  checks = for_each_kind(experiment_check_claims, 200),
  perturbations = for_each_kind(perturbation_claims, 50, chosen = 1:4),
  bootstrap = for_each_kind(experiment_bootstrap_claims, 15, 100, chosen = c(1, 2, 5)),
  ranking = ranked_cases,
  speed = list(`200 variables` = beside_gies, screen = whole_screen)
)

arguments <- commandArgs(trailingOnly = TRUE)
chosen <- if (length(arguments) > 1) arguments[-1] else names(designs)
claims <- if (file.exists(arguments[1])) read.csv(arguments[1])
claims <- claims[!claims$design %in% chosen, ]
for (design in chosen) {
  for (case in names(designs[[design]])) {
    figures <- signif(withr::with_seed(20261231, designs[[design]][[case]]()), 3)
    message(design, ", ", case, ": ", paste(names(figures), figures, collapse = ", "))
    claims <- rbind(claims, data.frame(design, case, figure = names(figures),
                                       value = unname(figures)))
    write.csv(claims[order(match(claims$design, names(designs))), ], arguments[1],
              row.names = FALSE)
  }
}
