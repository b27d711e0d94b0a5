# x -> y (2) -> z (-3), with the columns out of order.
chain_data <- function(n = 1000, seed = 1) {
  withr::local_seed(seed)
  x <- runif(n)
  y <- 2 * x + runif(n)
  cbind(z = -3 * y + runif(n), x = x, y = y)
}

# a -> b -> d and a -> c -> d, with e apart. The total effect of a on d is 1.5 * 2 - 0.8 * 1 = 2.2.
diamond_data <- function(n = 2000, seed = 1) {
  withr::local_seed(seed)
  a <- runif(n, 0, 2)
  b <- 1 + 1.5 * a + runif(n, -1, 1)
  c <- -0.8 * a + runif(n, -1, 1)
  data.frame(d = 2 * b + c + runif(n, 2, 4), c = c, e = runif(n), a = a, b = b)
}

simulated <- function(seed, ...) withr::with_seed(seed, simulate_lingam(...))

# x -> y (1.5) at the same time; x -> x (0.5) and y -> x (-0.3) one step later.
series_data <- function(n = 1500, seed = 1) {
  withr::local_seed(seed)
  x <- y <- numeric(n)
  for (t in 2:n) {
    x[t] <- 0.5 * x[t - 1] - 0.3 * y[t - 1] + runif(1, -1, 1)
    y[t] <- 1.5 * x[t] + runif(1, -1, 1)
  }
  data.frame(y, x)
}

# The marker raises the outcome by 2 in group "placebo", and by 1 in group "drug".
trial_data <- function(sizes = c(600, 400), seed = 1) {
  withr::local_seed(seed)
  arm <- sample(rep(c("placebo", "drug"), sizes))
  marker <- runif(length(arm))
  outcome <- ifelse(arm == "drug", 1, 2) * marker + runif(length(arm))
  data.frame(outcome, arm = factor(arm, c("placebo", "drug")), marker, other = runif(length(arm)))
}

# See `draw_cohort()`. Beside `columns`, it has the variables a, b and c, and age, stage and arm.
cohort_data <- function(columns = NULL, n = 500, seed = 1) {
  X <- withr::with_seed(seed, claim_simulations()$draw_cohort(runif, n))
  X[c("c", "a", "b", "age", "stage", "arm", columns)]
}

cohort_fit <- function(X = cohort_data(), ...) paralingam(X, covariates = ~ age + stage + arm, ...)

pbc_tiers <- list("age", c("bili", "chol", "albumin", "copper", "alk.phos", "ast", "trig"),
                  c("platelet", "protime"))

pbc_data <- function() {
  skip_if_not_installed("survival")
  X <- survival::pbc[unlist(pbc_tiers)]
  X[complete.cases(X), ]
}

public_folder <- function() {
  folder <- Sys.getenv("PARALINGAM_TEST_DATA")
  skip_if(!nzchar(folder), "PARALINGAM_TEST_DATA is not set")
  folder
}

public_data <- function(file) read.csv(file.path(public_folder(), file), check.names = FALSE)

public_answers <- function() file.path(public_folder(), "..", "reference")

odd_names <- c("IL-6 (pg/mL)", "{stop('ran')}", "a`b\"c", "\u5e74\u9f62", "x ~ y + 1")

claim_simulations <- function() {
  claims <- new.env()
  for (file in c("claims.R", "claims-cohort.R", "claims-repeated.R", "claims-edges.R",
                 "claims-likelihood.R", "claims-rounding.R", "claims-tables.R", "networks.R",
                 "accuracy.R", "measured-tables.R", "claims-measured.R")) {
    sys.source(system.file("bench", file, package = "paralingam"), claims)
  }
  claims
}

flux_data <- function(n = 400, free = 5, seed = 1, ...) {
  withr::with_seed(seed, claim_simulations()$draw_fluxes(rexp, n, free, ...))
}

# Subjects' visits in no order, with a missed visit, a missing value and a covariate.
shuffled_panel <- function(subjects = 60, seed = 1) {
  withr::local_seed(seed)
  long <- claim_simulations()$draw_levelled_panel(runif, subjects, level = 0)[-70, ]
  long$id <- paste0("P", long$id)
  long$dose <- runif(nrow(long))
  long$a[5] <- NA
  `rownames<-`(long[sample(nrow(long)), ], NULL)
}

# age -> crp bends, and crp has a log scale and a floor. group -> marker -> stage.
measured_data <- function(n = 600, seed = 1) {
  withr::local_seed(seed)
  age <- runif(n, 20, 80)
  group <- factor(sample(c("A", "B", "O"), n, TRUE))
  crp <- pmax(exp(((age - 45) / 20)^2 + runif(n, -2, 1)), 0.3)
  marker <- exp(c(0, 1, -1)[group] + runif(n, -1, 1))
  stage <- ordered(findInterval(1.5 * log(marker) + rlogis(n), c(-1, 0.5, 2)), 0:3,
                   c("I", "II", "III", "IV"))
  data.frame(stage, crp, marker, age, group)
}

measured_arcs <- c("age crp", "group marker", "marker stage")

# With the columns' order given, so that only the terms and the scales are chosen.
in_given_order <- function(X, ...) {
  additive_lingam(X, prior = prior_knowledge(tiers = as.list(names(X))), ...)
}
