# Rscript run-interrupts.R [FILE.csv [PATTERN]]: how long Ctrl-C can wait, in each call whose text
# matches PATTERN and whose packages are installed. Not for Windows.
#
# Each call runs in a forked child, which is sent SIGINT twenty times a second. It notes when R
# answers and resumes, so the longest silence is the worst `delay` at any moment of the call. After
# `most_seconds` it lets the interrupt end the call, and the time that this takes counts too.

library(paralingam)
options(paralingam.threads = 2, warn = -1)

most_seconds <- 6

# The tables and fits are made when a call first needs them.
inputs <- new.env()
input <- function(...) {
  made <- eval(substitute(alist(...)))
  for (name in names(made)) do.call(delayedAssign, list(name, made[[name]], inputs, inputs))
}

input(
  wide = simulate_lingam(2000, 1000)$data,
  tall = simulate_lingam(1e6, 20)$data,
  genes = simulate_lingam(200, 3000, "random")$data,
  middling = simulate_lingam(2000, 100)$data,
  cohort = data.frame(tall[, 1:12], dead = as.integer(tall[, 13] + rnorm(1e6) > 0)),
  visits = data.frame(wide[, 1:100], id = rep(1:500, 4), visit = rep(1:4, each = 500)),
  centres = data.frame(tall[1:2e4, 1:10], centre = factor(sample(200, 2e4, replace = TRUE)),
                       time = survival::Surv(rexp(2e4), rbinom(2e4, 1, 0.7))),
  screen = data.frame(simulate_lingam(1e4, 1500, "random")$data,
                      target = c(character(2000), rep(paste0("V", 1:200), 40))),
  screen_fit = sparse_lingam(screen, targets = "target"),
  wide_fit = paralingam(wide),
  tall_fit = paralingam(tall),
  genes_fit = sparse_lingam(genes),
  middling_fit = paralingam(middling),
  routed_fit = paralingam(simulate_lingam(2000, 200)$data),
  measured = data.frame(exp(scale(tall[, 1:4])), floored = pmax(tall[, 5], 0), dead = cohort$dead,
                        stage = ordered(cut(tall[, 6] + rnorm(1e6), 4)),
                        group = cut(tall[, 7] + rnorm(1e6), 5)),
  measured_fit = additive_lingam(measured[1:2e5, ]),
  cohort_fit = paralingam(cohort, covariates = ~ V1 + V2, outcome = "dead"),
  series_fit = var_lingam(middling),
  boot = bootstrap_lingam(middling_fit, 50),
  group_boot = bootstrap_lingam(multigroup_lingam(middling, rep(1:2, 1000)), 20),
  tall_checks = check_edges(paralingam(tall[, 1:2] %*% rbind(1:0, 1)))
)

calls <- expression(
  simulate_lingam(1e6, 30), simulate_lingam(4000, 1000),
  paralingam(wide), paralingam(tall), paralingam(cohort, covariates = ~ V1 + V2, outcome = "dead"),
  paralingam(tall, covariates = paste0("V", 1:10)), multigroup_lingam(tall, rep(1:2, 5e5)),
  paralingam(centres, covariates = ~ centre, outcome = "time"),
  var_lingam(visits, id = "id", time = "visit", subject_effects = TRUE),
  var_lingam(wide[, 1:500]), var_lingam(tall), ica_lingam(wide[, 1:300]), ica_lingam(tall),
  longitudinal_lingam(visits, "id", "visit"), sparse_lingam(genes), sparse_lingam(tall),
  sparse_lingam(cohort), confounded_lingam(wide), confounded_lingam(tall),
  confounded_lingam(tall, method = "rcd"), confounded_lingam(wide[, 1:60], method = "rcd"),
  additive_lingam(wide), additive_lingam(genes), additive_lingam(measured),
  sparse_lingam(screen, targets = "target"), additive_lingam(screen, targets = "target"),
  rank_edges(screen_fit), perturbation_effects(screen_fit), check_edges(screen_fit),
  check_assumptions(measured_fit), check_edges(measured_fit), edge_curves(measured_fit),
  predict(measured_fit, measured), logLik(measured_fit, measured), simulate(measured_fit, 1e6),
  check_assumptions(wide_fit), check_assumptions(tall_fit), check_assumptions(genes_fit),
  check_assumptions(cohort_fit), check_edges(wide_fit), check_edges(tall_fit),
  check_edges(genes_fit), check_edges(cohort_fit),
  bootstrap_lingam(middling_fit, 30), bootstrap_lingam(tall_fit, 2), tidy(boot),
  total_effects(boot), path_probabilities(boot), order_positions(boot), consensus_graph(boot),
  edge_differences(group_boot), total_effects(wide_fit), total_effects(tall_fit),
  confint(wide_fit), confint(tall_fit), covariate_effects(cohort_fit), summary(wide_fit),
  intervention_effects(tall_fit, list(V1 = 1:10), c("V2", "V3")),
  intervention_effects(cohort_fit, list(V1 = 1:10), "dead", through = "V3"),
  intervention_effects(boot, list(V1 = 1:100), paste0("V", 2:100)),
  predict(wide_fit, wide), predict(tall_fit, tall), residuals(tall_fit), augment(tall_fit),
  logLik(wide_fit, wide), logLik(tall_fit, tall), simulate(wide_fit), simulate(tall_fit),
  simulate(series_fit, 1e5), compare_graphs(wide_fit, wide_fit), as_prior_knowledge(wide_fit),
  as_amat(genes_fit), as_lavaan(genes_fit), as_gauss_pardag(wide_fit), as_dagitty(middling_fit),
  as_bn_fit(middling_fit), as_bn_strength(boot),
  plot(wide_fit), plot(wide_fit, type = "graph"), plot(wide_fit, type = "heatmap"),
  plot(genes_fit, type = "graph"), plot(middling_fit, type = "graph", layout = "layers"),
  plot(routed_fit, type = "graph", layout = "layers"),
  plot(wide_fit, type = "graph", layout = "layers"), plot(boot, type = "graph"), plot(tall_checks),
  print(ggplot2::autoplot(wide_fit, type = "graph"))
)

now <- function() proc.time()[["elapsed"]]

# The signals begin `from` seconds into the call. Gives how the call `ended`, after how many
# `seconds`, the longest `delay`, and the `moment` at which that began.
in_child <- function(call, from) {
  grDevices::pdf(NULL)
  started <- now()
  answers <- from
  resume <- function(condition) {
    answers[length(answers) + 1] <<- now() - started
    if (now() - started < most_seconds) tryInvokeRestart("resume")
  }
  run <- function() {
    withCallingHandlers(allowInterrupts(eval(call, inputs)), interrupt = resume)
    "finished"
  }
  ended <- tryCatch(run(), interrupt = function(condition) "interrupted", error = function(error) {
    # igraph turns an interrupt into an error.
    if (grepl("nterrupt", conditionMessage(error))) "interrupted" else class(error)[1]
  })
  seconds <- now() - started
  delays <- pmax(0, diff(c(answers, seconds)))
  data.frame(ended, seconds, delay = max(delays), moment = answers[which.max(delays)])
}

signalled <- function(call, from) {
  child <- suspendInterrupts(parallel::mcparallel(in_child(call, from), mc.set.seed = FALSE))
  Sys.sleep(from)
  repeat {
    result <- parallel::mccollect(child, wait = FALSE, timeout = 0.05)
    if (!is.null(result)) return(result[[1]])
    tools::pskill(child$pid, tools::SIGINT)
  }
}

# Some packages' compiled code cannot resume. The call is then run again, with later signals.
worst_delay <- function(call) {
  mget(intersect(all.vars(call), names(inputs)), inputs)
  gc()
  runs <- signalled(call, 0)
  while (runs$ended[1] == "interrupted" && runs$seconds[1] < most_seconds) {
    runs <- rbind(signalled(call, 1.5 * runs$seconds[1] + 0.2), runs)
  }
  result <- data.frame(call = deparse1(call), runs[1, c("ended", "seconds")],
                       runs[which.max(runs$delay), c("delay", "moment")])
  message(do.call(sprintf, c("%-66s %-12s %5.1f s, delay %5.2f s at %4.1f s", result)))
  result
}

arguments <- commandArgs(trailingOnly = TRUE)
set.seed(20261226)
chosen <- grepl(c(arguments[-1], "")[1], vapply(calls, deparse1, character(1)))
delays <- do.call(rbind, lapply(calls[chosen], worst_delay))
delays <- delays[delays$ended != "paralingam_error_missing_package", ]
delays[-(1:2)] <- round(delays[-(1:2)], 2)
if (length(arguments) > 0) write.csv(delays, arguments[1], row.names = FALSE)
