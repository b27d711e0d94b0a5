# Rscript run-claims.R [FILE.csv]: measures the statistical claims, for each kind of noise.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
for (file in c("claims.R", "claims-rounding.R")) source(file.path(folder, file))

noises$sparse <- function(n) stats::rbinom(n, 1, 0.1) * stats::rexp(n)
set.seed(2026)
tables <- 500
exogenous <- paralingam::prior_knowledge(exogenous = c("sex", "arm"))
claims <- t(vapply(noises, function(noise) {
  c(rejected_300 = chains_rejected(2 * tables, noise, 300),
    rejected_3000 = chains_rejected(2 * tables, noise, 3000),
    hidden_found = hidden_causes_found(2 * tables, noise, 1000),
    called_extreme = chains_called_extreme(tables, noise, 300),
    arm_effects(tables, noise, 1000, exogenous),
    levels_invented = panels_warned_of(tables, noise, 100, 6),
    levels_found = panels_warned_of(tables / 5, noise, 100, 6, level = 1))
}, numeric(8)))
set.seed(2026)
claims <- cbind(claims, t(vapply(noises, function(noise) {
  c(rounding_found = fluxes_called_rounding(tables, noise),
    rounding_in_units = units_called_rounding(tables, noise),
    rounding_if_centred = units_called_rounding(tables, noise, is_centred = TRUE))
}, numeric(3))))
print(round(claims, 3))
cat("\nCoverage of 95% intervals from halves, for sparse_lingam():\n")
set.seed(2026)
print(vapply(noises[c("uniform", "Poisson", "zero-inflated", "log-normal")], function(noise) {
  halves_cover(100, noise, 100)
}, numeric(1)))
file <- commandArgs(trailingOnly = TRUE)
if (length(file) > 0) write.csv(data.frame(noise = names(noises), round(claims, 4)), file,
                                row.names = FALSE)
