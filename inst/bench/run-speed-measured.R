# Rscript run-speed-measured.R FILE.csv: the speed and memory of additive_lingam() on two threads,
# as ratios within one run. L is the time of lingamr::lingam_direct() on 1,024 x 100. For Linux.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
scripts <- normalizePath(file.path(folder, c("accuracy.R", "measured-tables.R")))

# The mean over `tables`, in a fresh process.
cost <- function(method, draw, tables = 1) {
  callr::r(args = list(scripts, method, substitute(draw), tables), function(scripts, method, draw,
                                                                            tables) {
    bench <- new.env()
    for (script in scripts) sys.source(script, bench)
    methods <- c(bench$measured_methods, list(direct = list(
      package = "lingamr", learn = function(X) names(lingamr::lingam_direct(X))
    )))
    case <- bench$accuracy_case(tables, function() eval(draw, bench))
    seconds <- bench$measure_accuracy(case, methods[[method]])[["seconds"]]
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    list(seconds = seconds, gigabytes = as.numeric(gsub("\\D", "", peak)) / 2^20)
  })
}

ours <- "additive_lingam"
unit <- cost("direct", paper_graph(1024, 100, "sparse"))$seconds
square <- cost(ours, measured_cases$`square panel`$draw())
figures <- rbind(
  `panel, 500 x 200: pcalg::ges() over ours` = c(
    cost("ges", measured_cases$`wide panel`$draw())$seconds /
      cost(ours, measured_cases$`wide panel`$draw())$seconds, 5, Inf
  ),
  `everything, 1,000 x 20: in L` = c(cost(ours, measured_cases$everything$draw(), 4)$seconds / unit,
                                     0, 0.1),
  `panel, 1,000 x 1,000: in L` = c(square$seconds / unit, 0, 5),
  `panel, 1,000 x 1,000: peak GB` = c(square$gigabytes, 0, 2),
  `panel, 30 variables: 20,000 rows over 2,000` = c(
    cost(ours, measured_graph(20000, 30, curved = 0.3, logged = 0.5), 3)$seconds /
      cost(ours, measured_graph(2000, 30, curved = 0.3, logged = 0.5), 3)$seconds, 0, 12
  ),
  `all kinds, 20 variables: 20,000 rows over 2,000` = c(
    cost(ours, everything_graph(20000, 20), 3)$seconds /
      cost(ours, everything_graph(2000, 20), 3)$seconds, 0, 12
  )
)
results <- data.frame(
  case = rownames(figures), measured = signif(figures[, 1], 3),
  target = ifelse(figures[, 2] > 0, paste("at least", figures[, 2]),
                  paste("at most", figures[, 3])),
  met = ifelse(figures[, 1] >= figures[, 2] & figures[, 1] <= figures[, 3], "yes", "NO")
)
message("L is ", signif(unit, 3), " s")
write.csv(results, commandArgs(trailingOnly = TRUE)[1], row.names = FALSE)
