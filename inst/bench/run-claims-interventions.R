# Rscript run-claims-interventions.R FILE.csv [DESIGN[:CASE]]...: measures the claims about
# `intervention_effects()`, on one thread.
#
# By default, every design and case. FILE keeps its rows for the others. Each figure rests on
# `tables` tables of 1,000 rows, and on bootstraps of so many `replicates`. Times are CPU seconds.

folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(folder, "claims-interventions.R"))
library(paralingam)
options(paralingam.threads = 1)

measured <- function(tables, replicates, figures) {
  figures <- withr::with_seed(20261230, figures)
  data.frame(figure = names(figures), value = signif(unname(figures), 4), tables, replicates)
}

covered_tables <- c(linear = 200, curved = 80, logistic = 60, cox = 60, competing = 50)

# Beside the five outcomes: a plain table, whose bootstrap is the quickest, a covariate's effect,
# and a two-valued marker, whose noise is drawn.
speed_cases <- c(intervention_designs, list(
  plain = replace(intervention_designs$linear, "fit", list(paralingam)),
  covariate = c(intervention_designs$linear, cause = "age"),
  drawn = replace(intervention_designs$linear, "fit", list(function(X) {
    X$marker <- X$marker > 0
    sparse_lingam(X, covariates = ~ age)
  }))
))

designs <- list(
  # It comes first, since R collects garbage later once its heap has grown.
  memory = lapply(c(few = 10, many = 200), function(replicates) {
    function() {
      measured(1, replicates, intervention_memory(intervention_designs$logistic, replicates))
    }
  }),
  bias = lapply(intervention_designs, function(design) {
    function() measured(200, 0, intervention_bias(200, design))
  }),
  coverage = Map(function(design, tables) {
    function() measured(tables, 100, intervention_coverage(tables, design, 100))
  }, intervention_designs, covered_tables),
  speed = Map(function(design, tables) {
    cause <- c(design$cause, "dose")[1]
    function() measured(tables, 200, intervention_speed(tables, design, cause))
  }, speed_cases, ifelse(names(speed_cases) %in% c("logistic", "cox", "competing"), 1, 5))
)

runs <- do.call(rbind, Map(data.frame, design = names(designs), case = lapply(designs, names)))
keys <- function(table) paste(table$design, table$case, sep = ":")
arguments <- commandArgs(trailingOnly = TRUE)
chosen <- if (length(arguments) > 1) arguments[-1] else names(designs)
stopifnot(chosen %in% c(names(designs), keys(runs)))
for (k in which(runs$design %in% chosen | keys(runs) %in% chosen)) {
  figures <- designs[[runs$design[k]]][[runs$case[k]]]()
  message(keys(runs)[k], ": ", paste(figures$figure, figures$value, collapse = ", "))
  claims <- if (file.exists(arguments[1])) read.csv(arguments[1])
  claims <- rbind(claims[keys(claims) != keys(runs)[k], ], data.frame(as.list(runs[k, ]), figures))
  write.csv(claims[order(match(keys(claims), keys(runs))), ], arguments[1], row.names = FALSE)
}
