# Rscript run-beside.R LIBRARY [ROUNDS [PATTERN]]: how many times faster this build is than the one
# that is installed in LIBRARY, on two threads, in the cases whose "method data p n" match PATTERN.
#
# The builds take turns, and the figures are medians of the rounds. The cases are run.R's parts
# "tuning" and "huge".

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("peers.R", "accuracy.R", "cases.R", "measure.R")) source(file.path(folder, file))

arguments <- commandArgs(trailingOnly = TRUE)
other_library <- dirname(find.package("paralingam", arguments[1]))
rounds <- as.integer(c(arguments[-1], 3)[1])
cases <- bench_cases(threads = 2, peers = list())
cases <- cases[cases$part %in% c("tuning", "huge"), c("method", "data", "p", "n", "threads")]
cases <- cases[grepl(c(arguments[-(1:2)], "")[1], do.call(paste, cases[1:4])), ]

ratios <- for_each_case(cases, function(case, file) {
  figures <- replicate(rounds, {
    other <- measure_alone(folder, case, file, 3, libpath = c(other_library, .libPaths()))
    this <- measure_alone(folder, case, file, 3)
    c(other = other$seconds, this = this$seconds, ratio = other$seconds / this$seconds,
      other_mb = other$peak_mb, this_mb = this$peak_mb)
  })
  cbind(case[1:4], t(signif(c(apply(figures, 1, stats::median), least = min(figures["ratio", ]),
                              most = max(figures["ratio", ])), 3)))
})
options(width = 200, scipen = 9)
print(ratios, row.names = FALSE)
