# readme-example.R README.md PICTURE.png: runs the README's example, and words its result.

arguments <- commandArgs(trailingOnly = TRUE)
lines <- readLines(arguments[1])
first <- match("```r", lines) + 1
last <- first + match("```", lines[-seq_len(first)]) - 1

png(arguments[2], 620, 400, res = 96)
effect <- suppressMessages(eval(parse(text = lines[first:last]), new.env()))
invisible(dev.off())

percent <- lapply(effect[c("reference", "mean", "conf.low", "conf.high")], `*`, 100)
cat(do.call(sprintf, c(paste(
  "Halving each patient's bilirubin takes the five-year risk of death from %.0f%% to %.0f%% (95%%",
  "interval\nof the change: %.0f to %.0f points)."
), unname(percent))))
