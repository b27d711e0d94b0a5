# Tables and the plot, from the results that the run*.R scripts write. The vignettes use them.

figure <- function(x, digits = 3) {
  ifelse(is.na(x), "", formatC(signif(x, digits), digits, format = "fg", big.mark = ",", width = 1))
}

results_table <- function(results) {
  results <- results[order(results$part != "targets"), ]
  results <- results[!duplicated(results[c("data", "p", "n", "method", "threads")]), ]
  results <- results[order(results$data, results$p, results$n), ]
  percent <- function(share) ifelse(is.na(share), "", sprintf("%.1f", 100 * share))
  data.frame(
    data = results$data, p = results$p, n = figure(results$n, 7), method = results$method,
    threads = results$threads, seconds = figure(results$seconds),
    order = figure(results$order_seconds, 2), edges = figure(results$edge_seconds, 2),
    tests = figure(results$tests), MB = figure(round(results$peak_mb)),
    recall = percent(results$right / results$true_edges),
    precision = percent(results$right / (results$right + results$wrong))
  )
}

grid_table <- function(results) {
  results <- results[results$part == "grid" & results$data == "sparse", ]
  seconds <- tapply(figure(results$seconds, 2), results[c("p", "n")], identity)
  colnames(seconds) <- paste(figure(as.numeric(colnames(seconds)), 7), "rows")
  data.frame(variables = figure(as.numeric(rownames(seconds)), 7), seconds, check.names = FALSE)
}

# Ratios within one run. L is lingamr's time at p = 100, n = 1024.
targets_table <- function(results) {
  results <- results[results$part == "targets", ]
  of <- function(data, p, method = "best_first", column = "seconds", threads = results$threads) {
    results[[column]][results$data == data & results$p == p & results$method == method &
                        results$threads == threads][1]
  }
  unit <- of("sparse", 100, "lingamr")
  row <- function(case, measured, bound, target) {
    is_met <- if (bound == "at most") measured <= target else measured >= target
    data.frame(case, measured = figure(measured), target = paste(bound, figure(target)),
               met = ifelse(is_met, "yes", "NO"))[!is.na(measured), ]
  }
  rbind(
    row("sparse, p = 100: L over the whole call", unit / of("sparse", 100), "at least", 500),
    row("sparse, p = 1000: order, in L", of("sparse", 1000, column = "order_seconds") / unit,
        "at most", 1),
    row("sparse, p = 1000: whole call, in L", of("sparse", 1000) / unit, "at most", 1.5),
    row("random, p = 1000: whole call, in L", of("random", 1000) / unit, "at most", 2),
    row("sparse, p = 1000: tests, in p^2", of("sparse", 1000, column = "tests"), "at most", 1.6),
    row("random, p = 1000: tests, in p^2", of("random", 1000, column = "tests"), "at most", 3.5),
    row("random, p = 300: threshold over best_first",
        of("random", 300, "threshold") / of("random", 300), "at least", 5),
    row("sparse, p = 500: one thread over two",
        of("sparse", 500, threads = 1) / of("sparse", 500, threads = 2), "at least", 1.7),
    row("pbc bootstrap: replicates a second over lingamr's",
        of("pbc", 10, "lingamr_bootstrap") / of("pbc", 10, "bootstrap"), "at least", 200)
  )
}

accuracy_cells <- function(results) sprintf("%.2f (%s)", results$f1, figure(results$seconds, 2))

accuracy_table <- function(file, methods) {
  results <- utils::read.csv(system.file("bench", file, package = "paralingam"))
  table <- results[results$method == names(which.max(table(results$method))), c("case", "n", "p")]
  for (method in methods) {
    rows <- results[results$method == method, ]
    table[[method]] <- c(accuracy_cells(rows), "")[match(table$case, rows$case, nrow(rows) + 1)]
  }
  knitr::kable(table, row.names = FALSE, align = c("l", rep("r", length(methods) + 2)))
}

# `figures` are named by their headings. All but the `unscaled` are shown as percentages.
claims_table <- function(design, figures, cases = "noise", unscaled = NULL,
                         file = "claims-cohort.csv") {
  claims <- utils::read.csv(system.file("bench", file, package = "paralingam"))
  claims <- claims[claims$design == design, ]
  rows <- unique(claims$case)
  columns <- lapply(figures, function(name) {
    values <- claims$value[match(paste(rows, name), paste(claims$case, claims$figure))]
    text <- if (name %in% unscaled) format(round(values, 3)) else sprintf("%.1f", 100 * values)
    replace(text, is.na(values), "")
  })
  knitr::kable(list2DF(c(stats::setNames(list(rows), cases), columns)),
               align = c("l", rep("r", length(figures))))
}

# One of claims-accuracy.csv's designs, with a row for each case and a column for each figure.
accuracy_figures <- function(design) {
  claims <- utils::read.csv(system.file("bench", "claims-accuracy.csv", package = "paralingam"))
  claims <- claims[claims$design == design, ]
  in_order <- function(labels) factor(labels, unique(labels))
  tapply(claims$value, lapply(claims[c("case", "figure")], in_order), identity)
}

f1_text <- function(f1) ifelse(is.na(f1), "", sprintf("%.2f", f1))

rows_table <- function(design) {
  f1 <- t(f1_text(accuracy_figures(design)))
  knitr::kable(data.frame(`rows a variable:` = rownames(f1), f1, check.names = FALSE),
               row.names = FALSE, align = c("l", rep("r", ncol(f1))))
}

flaws_table <- function(design) {
  figures <- accuracy_figures(design)
  f1 <- f1_text(figures[, c("paralingam", "sparse_lingam", "confounded_lingam")])
  knitr::kable(data.frame(flaw = rownames(f1), f1, `checks pass, %` = 100 * figures[, "unnoticed"],
                          check.names = FALSE), row.names = FALSE, align = "lrrrr")
}

plot_speed <- function(results) {
  colours <- c(best_first = "#0072B2", threshold = "#56B4E9", exhaustive = "#009E73",
               lingamr = "#D55E00", pcalg = "#CC79A7", bnlearn = "#000000")
  results <- results[results$data == "sparse" & results$n == 1024, ]
  results <- results[results$method %in% names(colours), ]
  results <- results[!duplicated(results[c("p", "method")]), ]
  lines <- split(results[order(results$p), ], results$method[order(results$p)])
  old <- par(mar = c(4, 4.5, 1, 1), las = 1)
  on.exit(par(old))
  plot(range(results$p), range(results$seconds), type = "n", log = "xy", yaxt = "n",
       bty = "l", xlab = "Variables (sparse graph, 1,024 rows)", ylab = "Seconds for the whole fit")
  axis(2, 10^(-4:3), figure(10^(-4:3)), cex.axis = 0.8)
  for (method in names(lines)) {
    line <- lines[[method]]
    points(line$p, line$seconds, type = "o", pch = 16, lwd = 2, col = colours[[method]])
  }
  labels <- c(best_first = "paralingam()", threshold = "search = \"threshold\"",
              exhaustive = "search = \"exhaustive\"", lingamr = "lingamr::lingam_direct()",
              pcalg = "pcalg::lingam()", bnlearn = "bnlearn::direct.lingam()")
  shown <- rev(intersect(names(colours), names(lines)))
  legend("bottomright", labels[shown], col = colours[shown], lwd = 2, pch = 16, bty = "n",
         cex = 0.8)
}
