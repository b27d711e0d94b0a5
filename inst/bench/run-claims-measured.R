# Rscript run-claims-measured.R FILE.csv: bias, coverage and false alarms of additive_lingam().

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("claims.R", "accuracy.R", "measured-tables.R", "claims-measured.R")) {
  source(file.path(folder, file))
}
options(paralingam.threads = 1)

measured <- function(design, case, figures) {
  figures <- withr::with_seed(20261230, figures)
  message(design, ", ", case, ": ", toString(paste(names(figures), signif(figures, 3))))
  data.frame(design, case, figure = names(figures), value = signif(unname(figures), 4))
}

chosen <- c(noises[c("uniform", "exponential", "Poisson", "zero-inflated", "t3")],
            Gaussian = stats::rnorm)
tables <- list(
  linear = list(), `linear, Gaussian` = list(noises = "gaussian"), curved = list(curved = 0.5),
  logged = list(logged = 0.5), categories = list(ordinal = 0.25, nominal = 0.15),
  limits = list(floored = 0.3), `effects multiply` = list(flaw = flawed_noises$product),
  `spread follows mean` = list(flaw = flawed_noises$spread),
  `hidden causes` = list(flaw = flawed_noises$hidden)
)
rows <- c(
  lapply(names(chosen), function(name) {
    do.call(rbind, c(
      lapply(setdiff(names(responses), if (name != "Gaussian") "score"), function(response) {
        measured(response, name, weight_claims(100, chosen[[name]], response))
      }),
      list(measured("chance", name, c(edges = edges_by_chance(20, chosen[[name]]))))
    ))
  }),
  lapply(names(bends), function(name) {
    measured("bands", name, band_claims(30, chosen$exponential, bends[[name]]))
  }),
  lapply(names(tables), function(name) {
    measured("checks", name, do.call(check_claims, c(40, tables[[name]])))
  }),
  lapply(c("linear", "curved", "logged"), function(name) {
    measured("held out", name, c(gain = do.call(held_out_gain, c(10, tables[[name]]))))
  })
)
write.csv(do.call(rbind, rows), commandArgs(trailingOnly = TRUE)[1], row.names = FALSE)
