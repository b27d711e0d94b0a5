experiment_simulations <- function() {
  claims <- new.env()
  for (file in c("experiment-tables.R", "claims-experiments.R")) {
    sys.source(system.file("bench", file, package = "paralingam"), claims)
  }
  claims
}

simulated_experiment <- function(seed, ...) {
  withr::with_seed(seed, experiment_simulations()$draw_experiment(...))
}

# The chain a -> b -> c -> d with unit weights, and e apart. Each target is set to about -3.
chain_experiment <- function(target = rep(c("", "a", "b", "c"), c(300, 100, 100, 100)),
                             noise = rnorm, shifts = list(), age = 0, seed = 1) {
  withr::local_seed(seed)
  sets <- strsplit(target, ";")
  made <- function(name, signal) {
    is_set <- vapply(sets, function(set) name %in% set, TRUE)
    ifelse(is_set, rnorm(length(target), -3, 0.5),
           signal + age + (shifts[[name]] %||% 0) + noise(length(target)))
  }
  a <- made("a", 0)
  b <- made("b", a)
  c <- made("c", b)
  data.frame(d = made("d", c), b, e = made("e", 0), c, a, target)
}

chain_arcs <- c("a b", "b c", "c d")

skewed_noise <- function(n) rexp(n) - 1

experiment_objects <- function() {
  withr::local_seed(9)
  target <- rep(c("", "a", "b", "c"), c(90, 30, 30, 30))
  X <- chain_experiment(target, skewed_noise, list(e = 3 * (target == "a")))
  fit <- quiet(sparse_lingam(X, targets = "target"))
  list(screen = fit, screen_boot = quiet(bootstrap_lingam(fit, 4)),
       screen_checks = check_edges(fit), perturbations = perturbation_effects(fit),
       ranking = rank_edges(fit))
}

experiment_answers_of <- function(objects) {
  fit <- objects$screen
  boot <- objects$screen_boot
  list(
    edges = tidy(fit, conf.int = TRUE), residuals = residuals(fit), printed = printed(fit),
    changes = perturbation_effects(fit)[1:6], resampled = tidy(boot),
    rows = lapply(boot$seeds, replicate_rows(boot, 1)),
    checks = printed(objects$screen_checks), perturbations = printed(objects$perturbations),
    areas = compare_graphs(objects$ranking, fit)
  )
}
