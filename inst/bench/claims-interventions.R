# Simulations of what is claimed for `intervention_effects()`, against the truth.
# run-claims-interventions.R runs them at length, and the tests briefly.
#
# Age acts on everything. The dose acts on the outcome directly and through a marker. A bystander
# follows the dose and age, and causes nothing. All additive noise is exponential.

skewed_noise <- function(n) stats::rexp(n) - 1

# Each kind of outcome has its `marker` and `signal`, the `expected` value of its first target given
# that signal, the columns that it `records`, and how to `fit` those.
intervention_design <- function(records, expected, fit, times = NULL,
                                marker = function(dose) 0.7 * dose,
                                signal = function(dose, marker) 0.4 * dose + 0.5 * marker) {
  mget(names(formals(intervention_design)))
}

fit_with_outcome <- function(outcome) {
  function(X) paralingam::paralingam(X, covariates = ~ age, outcome = outcome)
}

# The hazards of the outcome and of what competes with it.
main_hazard <- function(signal) 0.08 * exp(signal)
rival_hazard <- function(signal) 0.06 * exp(-0.6 * signal)

first_events <- function(...) {
  times <- cbind(stats::runif(length(..1), 2, 15), ...)
  first <- max.col(-times, "first")
  data.frame(time = times[cbind(seq_along(first), first)], status = first - 1)
}

additive_records <- function(signal) data.frame(y = signal + skewed_noise(length(signal)))

intervention_designs <- list(
  linear = intervention_design(additive_records, identity, fit_with_outcome(NULL)),
  curved = intervention_design(
    additive_records, identity, function(X) paralingam::additive_lingam(X, covariates = ~ age),
    marker = function(dose) 2 * tanh(dose / 1.5),
    signal = function(dose, marker) 0.4 * dose + 0.5 * marker + 0.1 * marker^2
  ),
  logistic = intervention_design(
    function(signal) data.frame(y = stats::rbinom(length(signal), 1, stats::plogis(signal - 0.5))),
    function(signal) stats::plogis(signal - 0.5), fit_with_outcome("y")
  ),
  cox = intervention_design(
    function(signal) first_events(stats::rexp(length(signal), main_hazard(signal))),
    function(signal) 1 - exp(-5 * main_hazard(signal)),
    fit_with_outcome(~ survival::Surv(time, status)), times = 5
  ),
  competing = intervention_design(
    function(signal) {
      first_events(stats::rexp(length(signal), main_hazard(signal)),
                   stats::rexp(length(signal), rival_hazard(signal)))
    },
    function(signal) {
      both <- main_hazard(signal) + rival_hazard(signal)
      main_hazard(signal) / both * (1 - exp(-5 * both))
    },
    fit_with_outcome(~ survival::Surv(time, factor(status))), times = 5
  )
)

# `signal(shift, marker_shift)` is the outcome's, when the dose is raised by `shift` for the outcome
# and by `marker_shift` for the marker.
draw_patients <- function(design, n) {
  age <- stats::runif(n, -1.7, 1.7)
  dose <- 0.6 * age + skewed_noise(n)
  rest <- 0.4 * age + skewed_noise(n)
  list(table = data.frame(bystander = 0.5 * dose + 0.5 * age + skewed_noise(n),
                          marker = design$marker(dose) + rest, dose, age),
       signal = function(shift, marker_shift) {
         design$signal(dose + shift, design$marker(dose + marker_shift) + rest) + 0.4 * age
       })
}

draw_intervention_table <- function(design, n) {
  patients <- draw_patients(design, n)
  cbind(patients$table, design$records(patients$signal(0, 0)))
}

# Of raising the dose by 1, in the population.
true_intervention_effects <- function(design, n = 1e6) {
  patients <- withr::with_seed(1, draw_patients(design, n))
  mean_under <- function(...) mean(design$expected(patients$signal(...)))
  means <- c(mean_under(0, 0), mean_under(1, 0), mean_under(1, 1))
  c(total = means[3] - means[1], direct = means[2] - means[1], indirect = means[3] - means[2])
}

raised_by_one <- function(x, fit, design, cause, through) {
  target <- setdiff(names(igraph::V(fit)), c("bystander", "marker", "dose"))[1]
  paralingam::intervention_effects(x, stats::setNames(list(function(x) x + 1), cause), target,
                                   through = through, times = design$times)
}

# The mean error of each effect as a share of the truth, and that mean's standard error.
intervention_bias <- function(tables, design, n = 1000, truth = true_intervention_effects(design)) {
  errors <- replicate(tables, suppressWarnings({
    fit <- design$fit(draw_intervention_table(design, n))
    raised_by_one(fit, fit, design, "dose", "marker")$estimate / truth - 1
  }))
  c(bias = rowMeans(errors), bias_error = apply(errors, 1, stats::sd) / sqrt(tables))
}

# How often the intervals cover the dose's effects, and exclude 0 for effects that are 0: those of
# the bystander, and that of the dose through it.
intervention_coverage <- function(tables, design, replicates, n = 1000,
                                  truth = true_intervention_effects(design)) {
  holds <- function(table, value) table$conf.low <= value & value <= table$conf.high
  rowMeans(replicate(tables, suppressWarnings({
    fit <- design$fit(draw_intervention_table(design, n))
    boot <- paralingam::bootstrap_lingam(fit, replicates)
    effects <- function(cause, through) raised_by_one(boot, fit, design, cause, through)
    c(covered = holds(effects("dose", "marker"), truth) & truth != 0,
      false_alarm = stats::setNames(!holds(effects("bystander", "marker"), 0), names(truth)),
      false_alarm.through_bystander = !holds(effects("dose", "bystander"), 0)[3])
  })))
}

# With six more variables, so that there are ten. Three lie on further paths from the dose.
widened_table <- function(design, n) {
  patients <- draw_patients(design, n)
  more <- matrix(skewed_noise(6 * n), n, dimnames = list(NULL, paste0("x", 1:6)))
  more[, 1] <- more[, 1] + 0.6 * patients$table$dose
  for (k in c(2, 3, 5, 6)) more[, k] <- more[, k] + 0.6 * more[, k - 1]
  cbind(patients$table, more, design$records(patients$signal(0, 0) + 0.3 * more[, 3]))
}

cpu_seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])

# For 1,000 rows, 200 replicates and ten values of `cause`.
intervention_speed <- function(tables, design, cause = "dose", values = seq(-1, 1.25, 0.25)) {
  seconds <- rowSums(replicate(tables, suppressWarnings({
    fit <- design$fit(widened_table(design, 1000))
    target <- if (is.null(design$times)) "y"
    c(cpu_seconds(boot <- paralingam::bootstrap_lingam(fit, 200)),
      cpu_seconds(paralingam::intervention_effects(boot, stats::setNames(list(values), cause),
                                                   target, times = design$times)))
  })))
  c(bootstrap_seconds = seconds[1] / tables, effects_seconds = seconds[2] / tables,
    ratio = seconds[2] / seconds[1])
}

# The greatest size of R's heap during 200 settings of 1,000 rows, garbage included. A number for
# each row, setting and replicate would take 1.6 MB for each replicate.
intervention_memory <- function(design, replicates) {
  suppressWarnings({
    boot <- paralingam::bootstrap_lingam(design$fit(draw_intervention_table(design, 1000)),
                                         replicates)
    gc(reset = TRUE)
    paralingam::intervention_effects(boot, list(dose = seq(-1, 1, length.out = 200)), "y")
  })
  c(peak_megabytes = 8 * gc()["Vcells", "max used"] / 1e6)
}
