# readme-figures.R BENCH_FOLDER: the README's headline figures, from the benchmarks' files.

setwd(commandArgs(trailingOnly = TRUE))
report <- new.env()
sys.source("report.R", report)
figure <- report$figure
accuracy_cells <- report$accuracy_cells

headlines <- read.csv(text = "
  label,                               file,                     case
  'Simulated: curves, factors, limits', accuracy-measured.csv,    everything
  'Simulated: curves and logs',        accuracy-measured.csv,    wide panel
  'Simulated: linear',                 accuracy.csv,             genome
  'Simulated: many weak parents',      accuracy.csv,             'paper, large'
  A light tunnel,                      accuracy-public.csv,      chamber
  Proteins (Sachs),                    accuracy-public.csv,      Sachs
  'The same, perturbed',               accuracy-experiments.csv, 'Sachs, all conditions'
", quote = "'", strip.white = TRUE)
ours <- c("additive_lingam", "sparse_lingam", "paralingam")
peers <- c(ges = "GES", tabu = "tabu", gies = "GIES", gies_twice = "GIES", lingam_lim = "LiM",
           lingam_high_dim = "lingamr")

table_row <- function(label, file, case) {
  results <- read.csv(file)
  results <- results[results$case == case, ]
  others <- results[results$method %in% names(peers), ]
  best <- others[which.max(others$f1), ]
  size <- paste(figure(results$n[1], 7), "x", figure(results$p[1], 7))
  own <- accuracy_cells(results)[match(ours, results$method)]
  c(label, size, replace(own, is.na(own), ""),
    paste(c(accuracy_cells(best), peers[best$method]), collapse = " "))
}

heading <- c("data", "size", "additive", "sparse", "`paralingam()`", "best peer")
rows <- c(list(heading, rep("---", 6)), do.call(Map, c(table_row, headlines)))

timings <- read.csv("results.csv")
seconds <- function(method, p) {
  is_chosen <- timings$part == "peers" & timings$method == method & timings$p == p
  if (sum(is_chosen) != 1) stop("results.csv has no time for ", method, " on ", p, " variables.")
  figure(timings$seconds[is_chosen], 2)
}

writeLines(c(
  "The F1 of directed edges (1 is perfect) and the seconds. Ours have two threads, peers one, on",
  paste0("this processor: ", sub(",.*", "", readLines("machine.txt")),
         ". A blank was too large, or took over two minutes."),
  "",
  gsub("  ", " ", paste("|", vapply(rows, paste, character(1), collapse = " | "), "|")),
  "",
  sprintf("On 1,024 x 100, `paralingam()` takes %s s and lingamr %s s.",
          seconds("best_first", 100), seconds("lingamr", 100)),
  sprintf("On 1,024 x 50 it takes %s s and `bnlearn::direct.lingam()` %s s.",
          seconds("best_first", 50), seconds("bnlearn", 50))
))
