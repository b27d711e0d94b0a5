# Simulations of the statistical claims, against the truth. Each gives a share of `tables` tables.
# run-claims.R runs them at length, and the tests briefly.

noises <- list(
  uniform = stats::runif,
  exponential = stats::rexp,
  Poisson = function(n) stats::rpois(n, 2),
  Likert = function(n) sample(5, n, TRUE, c(0.1, 0.2, 0.35, 0.25, 0.1)),
  `zero-inflated` = function(n) stats::rbinom(n, 1, 0.3) * stats::rexp(n),
  `chi-squared` = function(n) stats::rchisq(n, 1),
  t3 = function(n) stats::rt(n, 3),
  `log-normal` = stats::rlnorm,
  `cubed normal` = function(n) stats::rnorm(n)^3
)

warning_causes <- function(code) {
  causes <- character()
  withCallingHandlers(code, paralingam_warning = function(warning) {
    causes <<- c(causes, sub("paralingam_warning_", "", class(warning)[1]))
    invokeRestart("muffleWarning")
  })
  causes
}

is_rejected <- function(X) {
  !paralingam::check_assumptions(suppressWarnings(paralingam::paralingam(X)))$independent
}

chain_of_four <- function(noise, n) {
  X <- matrix(noise(4 * n), n)
  for (k in 2:4) X[, k] <- X[, k] + stats::runif(1, 0.5, 1) * X[, k - 1]
  X
}

chains_rejected <- function(tables, noise, n) {
  mean(replicate(tables, is_rejected(chain_of_four(noise, n))))
}

# The hidden cause explains half of each variable's variance.
hidden_causes_found <- function(tables, noise, n) {
  mean(replicate(tables, is_rejected(noise(n) + matrix(noise(2 * n), n))))
}

chains_called_extreme <- function(tables, noise, n) {
  mean(replicate(tables, {
    causes <- warning_causes(paralingam::paralingam(chain_of_four(noise, n)))
    any(c("missing_code", "dominant_row") %in% causes)
  }))
}

# Sex and arm are correlated causes of y, and the effect of arm is -0.5.
arm_effects <- function(tables, noise, n, prior) {
  effects <- replicate(tables, {
    sex <- stats::rbinom(n, 1, 0.5)
    arm <- stats::rbinom(n, 1, 0.2 + 0.6 * sex)
    error <- noise(n)
    X <- data.frame(sex, arm, y = 2 * sex - 0.5 * arm + 0.5 * error / stats::sd(error))
    fit <- suppressWarnings(paralingam::paralingam(X, prior = prior))
    unlist(paralingam::total_effects(fit, "arm", "y")[c("estimate", "conf.low", "conf.high")])
  })
  covers <- effects[2, ] < -0.5 & -0.5 < effects[3, ]
  c(bias = mean(effects[1, ]) + 0.5, coverage = mean(covers %in% TRUE))
}

# In a chain x -> m -> y of 300 rows, the effect of x on y is 0.5.
halves_cover <- function(tables, noise, replicates) {
  mean(replicate(tables, {
    x <- noise(300)
    m <- x + noise(300)
    fit <- suppressWarnings(paralingam::sparse_lingam(cbind(x, m, y = 0.5 * m + noise(300))))
    boot <- suppressWarnings(paralingam::bootstrap_lingam(fit, replicates))
    effect <- paralingam::total_effects(boot, "x", "y")
    isTRUE(effect$conf.low < 0.5 && 0.5 < effect$conf.high)
  }))
}

# Each variable keeps `memory` of its last value, and b follows a. `level` is the standard deviation
# of the subjects' levels, in those of the noise.
draw_panel <- function(noise, subjects, visits, level = 0, memory = 0.3) {
  id <- rep(seq_len(subjects), each = visits)
  series <- function() {
    shocks <- matrix(scale(noise(subjects * (visits + 20))), ncol = subjects)
    c(stats::filter(shocks, memory, "recursive")[-(1:20), ]) + level * stats::rnorm(subjects)[id]
  }
  a <- series()
  data.frame(id, a, b = a + series())
}

panels_warned_of <- function(tables, ...) {
  mean(vapply(seq_len(tables), function(table) {
    causes <- warning_causes(paralingam::var_lingam(draw_panel(...), id = "id"))
    any(c("subject_levels", "centred_subjects") %in% causes)
  }, logical(1)))
}
