# `a` causes `b`. Death is hastened by `b`, and a transplant put off by `a`. Each site has hazards
# of its own shape. Times are whole numbers if there are `ticks` in a unit.
causes_data <- function(n = 400, seed = 1, ticks = 20) {
  skip_if_not_installed("survival")
  withr::local_seed(seed)
  X <- data.frame(age = runif(n, 40, 70), site = sample(c("north", "south", "west"), n, TRUE))
  X$a <- 0.03 * (X$age - 55) + (X$site == "south") + rexp(n) - 1
  X$b <- 0.8 * X$a + runif(n, -1.5, 1.5)
  power <- c(north = 1, south = 0.5, west = 1.5)[X$site]
  times <- cbind(rexp(n, 0.3), rexp(n, 0.6 * exp(0.7 * X$b + 0.03 * (X$age - 55)))^power,
                 rexp(n, 0.6 * exp(-0.8 * X$a))^power)
  X$time <- apply(times, 1, min)
  if (!is.null(ticks)) X$time <- ceiling(ticks * X$time)
  X$status <- factor(max.col(-times), 1:3, c("alive", "death", "transplant"))
  X
}

causes_fit <- function(X = causes_data(), covariates = ~ age + site, ..., entry = paralingam) {
  entry(X, covariates = covariates, outcome = ~ survival::Surv(time, status), ...)
}

death_fit <- function(X = causes_data(), covariates = ~ age + site, ..., entry = paralingam) {
  entry(X, covariates = covariates, outcome = ~ survival::Surv(time, status == "death"), ...)
}

# `coxph()` finds `strata()` only by that name.
cox_model <- function(formula, X, ...) {
  environment(formula) <- list2env(list(Surv = survival::Surv, strata = survival::strata, X = X),
                                   parent = environment(formula))
  eval(rlang::expr(survival::coxph(!!formula, X, model = TRUE, !!!rlang::enexprs(...))),
       environment(formula))
}

# A row for each of `new`, and a column for each time.
survfit_risks <- function(model, new, times) {
  do.call(rbind, lapply(seq_len(nrow(new)), function(row) {
    1 - summary(survival::survfit(model, new[row, ]), times = times, extend = TRUE)$surv
  }))
}
