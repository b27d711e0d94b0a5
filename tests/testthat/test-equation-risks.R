test_that("risks are those of survfit(), with and without ties", {
  for (ticks in list(4, NULL)) {
    X <- causes_data(ticks = ticks)
    fit <- death_fit(X, edges = "ols")
    times <- c(2, 0, 1, 0.5, 1.5) * (ticks %||% 1)
    model <- cox_model(Surv(time, status == "death") ~ age + site + a + b, X)
    risks <- expect_silent(predict(fit, X[1:4, ], type = "risk", times = times))
    expect_equal(risks[, order(times)], survfit_risks(model, X[1:4, ], sort(times)),
                 ignore_attr = TRUE, tolerance = 1e-7)
    expect_equal(predict(fit, type = "risk", times = times)[1:4, ], risks, ignore_attr = TRUE)
  }
})

test_that("risks allow for late entry, and a subject's several rows need newdata", {
  X <- causes_data()
  X$entry <- floor(X$time * withr::with_seed(1, runif(400, 0, 0.6)))
  late <- function(X) {
    quiet(paralingam(X, covariates = ~ age + site, edges = "ols",
                     outcome = ~ survival::Surv(entry, time, status == "death")))
  }
  model <- cox_model(Surv(entry, time, status == "death") ~ age + site + a + b, X)
  expect_equal(predict(late(X), type = "risk", times = c(5, 20))[1:3, ],
               survfit_risks(model, X[1:3, ], c(5, 20)), ignore_attr = TRUE, tolerance = 1e-7)

  twice <- X[rep(1:400, each = 2), ]
  twice$entry[c(FALSE, TRUE)] <- twice$time[c(TRUE, FALSE)] <- (X$entry + X$time) / 2
  twice$status[c(TRUE, FALSE)] <- "alive"
  expect_refusal(predict(late(twice), type = "risk", times = 5), "continued_rows")
  expect_equal(predict(late(twice), X[1:3, ], type = "risk", times = c(5, 20)),
               survfit_risks(model, X[1:3, ], c(5, 20)), ignore_attr = TRUE, tolerance = 1e-7)
})

test_that("cumulative incidences are those of a multi-state survfit()", {
  X <- causes_data(200, ticks = NULL)
  times <- c(0.3, 1, 2)
  risks <- predict(causes_fit(X, edges = "ols"), X[1:70, ], type = "risk", times = times)
  model <- cox_model(Surv(time, status) ~ age + site + a + b, cbind(X, id = 1:200), id = id)
  curves <- survival::survfit(model, X[c(1, 2, 70), ])
  expected <- aperm(curves$pstate[findInterval(times, curves$time), , -1], c(2, 1, 3))
  expect_equal(c(risks[c(1, 2, 70), ]), c(expected), tolerance = 1e-6)
  expect_identical(colnames(risks), paste0(rep(c("death.", "transplant."), each = 3), times))
})

# At tied times, survival 3.5 does not give a multi-state model the hazards of Efron's rule.
test_that("with ties, they come from the hazards of each cause's own survfit()", {
  X <- causes_data(200, ticks = 4)
  hazards <- sapply(c("death", "transplant"), function(cause) {
    model <- cox_model(Surv(time, status == cause) ~ age + site + a + b, X)
    diff(c(0, summary(survival::survfit(model, X[1, ]), times = 1:6)$cumhaz))
  })
  leaving <- -diff(exp(-cumsum(c(0, rowSums(hazards)))))
  expected <- apply(leaving * hazards / rowSums(hazards), 2, cumsum)
  expect_equal(c(predict(causes_fit(X, edges = "ols"), X[1, ], type = "risk", times = c(2, 6))),
               c(expected[c(2, 6), ]), tolerance = 1e-7)
})

test_that("risks come near the truth", {
  X <- subset(causes_data(9000, ticks = NULL), site == "north", -site)
  new <- data.frame(age = 55, a = c(-0.5, 1), b = c(0, 1))
  hazards <- 0.6 * exp(cbind(0.7 * new$b, -0.8 * new$a))
  truth <- hazards / rowSums(hazards) * (1 - exp(-rowSums(hazards)))
  expect_near(predict(causes_fit(X, ~ age), new, type = "risk", times = 1), truth, 0.03)
})

test_that("risks follow curves and coded parents", {
  X <- withr::with_seed(1, {
    X <- data.frame(u = runif(500, -2, 2), kind = factor(sample(letters[1:3], 500, TRUE)))
    time <- rexp(500, exp(0.6 * X$u^2 + (X$kind == "b") - 1))
    cbind(X, time = pmin(time, 2), status = time < 2)
  })
  skip_if_not_installed("survival")
  fit <- additive_lingam(X, outcome = ~ survival::Surv(time, status))
  expect_setequal(tidy(fit)$shape, c("curve", "levels"))
  X$signal <- log(fitted(fit)[, 3])
  model <- cox_model(Surv(time, status) ~ signal, X)
  expect_equal(predict(fit, X[1:4, 1:2], type = "risk", times = c(0.5, 1)),
               survfit_risks(model, X[1:4, ], c(0.5, 1)), ignore_attr = TRUE, tolerance = 1e-6)
})

test_that("over imputations the baseline hazard is the mean", {
  X <- causes_data(200)
  other <- transform(X, b = b + withr::with_seed(1, c(runif(20, -1, 1), numeric(180))))
  fit <- death_fit(rbind(cbind(X, .imp = 1), cbind(other, .imp = 2)), edges = "ols")
  hazards <- function(table, new) {
    table$signal <- log(predict(fit, table)[, 3])
    model <- cox_model(Surv(time, status == "death") ~ signal, table, init = 1, iter.max = 0)
    -log(1 - survfit_risks(model, data.frame(signal = log(predict(fit, new)[, 3]), row = 1), 10))
  }
  risks <- function(new) 1 - exp(-(hazards(X, new) + hazards(other, new)) / 2)
  expect_equal(c(predict(fit, X[1:2, ], type = "risk", times = 10)), c(risks(X[1:2, ])))
  expect_equal(unname(predict(fit, type = "risk", times = 10)[1:2, ]),
               c(risks(X[1:2, ]) + risks(other[1:2, ])) / 2)
})

test_that("a risk is NA where a value is missing, and a probability however far out", {
  fit <- causes_fit()
  new <- data.frame(age = 50, site = "west", a = c(NA, 0, -1e6, 0), b = c(0, 1e6, 0, -1e6))
  risks <- predict(fit, new, type = "risk", times = 20)
  expect_identical(unname(risks[1, ]), c(NA_real_, NA_real_))
  expect_equal(unname(risks[2:3, ]), diag(2))
  expect_identical(predict(fit, new, "transplant", type = "risk", times = 20),
                   risks[, 2, drop = FALSE])
})

test_that("risks say what they need", {
  X <- causes_data()
  fit <- death_fit(X)
  late <- expect_caution(predict(fit, X[1, ], type = "risk", times = c(max(X$time), 5000)),
                         "late_times")
  expect_identical(late[1], late[2])
  expect_refusal(predict(fit, type = "risk"), "argument")
  expect_refusal(predict(fit, type = "risk", time = 5), "argument")
  expect_refusal(predict(fit, type = "risk", times = c(1, NA)), "argument")
  expect_refusal(predict(fit, times = 5), "argument")
  expect_refusal(predict(fit, variables = "a", type = "risk", times = 5), "argument")
  expect_refusal(predict(paralingam(X[c("a", "b")]), type = "risk", times = 5), "argument")
  expect_refusal(predict(death_fit(X, keep_data = FALSE), X, type = "risk", times = 5), "no_data")
})

test_that("estimates that run off leave finite scores, and a baseline that overflows gives NA", {
  skip_if_not_installed("survival")
  for (seed in c(45, 224, 242)) {
    withr::local_seed(seed)
    x <- matrix(rexp(60), 15)
    fit <- expect_silent(regress_cox(x, cbind(rank(x[, 1] - x[, 2]), rbinom(15, 1, 0.3))))
    expect_true(all(is.finite(c(fit$score, fit$information))))
  }
  expect_identical(incidences(cbind(1), list(times = 1:2, hazards = cbind(c(1, NaN))), 2), NA_real_)
})
