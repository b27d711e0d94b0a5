raised <- function(x) x + 1

effects_of <- function(...) quiet(intervention_effects(...))

intervention_claims <- function() {
  claims <- new.env()
  sys.source(system.file("bench", "claims-interventions.R", package = "paralingam"), claims)
  claims
}

seeded_bootstrap <- function(fit, replicates, ...) {
  withr::with_seed(1, suppressWarnings(bootstrap_lingam(fit, replicates, ...)))
}

# The dose acts on a response through a skewed concentration, a value with a limit and a grade, and
# on a type. `shift` raises it, with the same noise.
measured_patients <- function(n, shift = 0) {
  withr::local_seed(3)
  dose <- runif(n, -2, 2) + shift
  crp <- exp(0.5 * dose + runif(n, -1, 1))
  troponin <- pmax(dose + rnorm(n), -0.5)
  grade <- findInterval(1.5 * dose + rlogis(n), c(-1, 1))
  type <- max.col(outer(dose, c(0, -1, 1)) - log(rexp(3 * n)), "first")
  data.frame(dose, crp, troponin, grade = ordered(grade, 0:2, c("low", "mid", "high")),
             type = factor(letters[type]),
             response = log(crp) + troponin + grade + 0.3 * dose^2 + runif(n, -1, 1))
}

measured_fit <- function(n) {
  tiers <- list("dose", c("crp", "troponin", "grade", "type"), "response")
  additive_lingam(measured_patients(n), prior = prior_knowledge(tiers = tiers))
}

test_that("on a linear fit, a shift by 1 is the path effect, in the replicates too", {
  X <- diamond_data(400)
  fit <- paralingam(X)
  effects <- effects_of(fit, list(a = raised), c("d", "b", "e"))
  expect_s3_class(effects, c("paralingam_interventions", "paralingam_table", "data.frame"), TRUE)
  expect_named(effects, c("a", "to", "time", "effect", "mean", "reference", "estimate", "conf.low",
                          "conf.high"))
  paths <- total_effects(fit, "a", c("d", "b", "e"), method = "path")
  expect_equal(effects$estimate, paths$estimate, tolerance = 1e-14)
  expect_equal(effects$reference, unname(colMeans(X[c("d", "b", "e")])))
  expect_identical(effects$conf.low, rep(NA_real_, 3))
  expect_match(printed(effects), "no path was kept")
  boot <- seeded_bootstrap(fit, 30)
  bounds <- c("conf.low", "conf.high")
  expect_equal(unlist(effects_of(boot, list(a = raised), "d", level = 0.8)[bounds]),
               unlist(total_effects(boot, "a", "d", method = "path", level = 0.8)[bounds]))
})

test_that("settings combine, cut their own causes, and are labelled", {
  X <- diamond_data(400)
  fit <- paralingam(X)
  weights <- adjacency_matrix(fit)
  effects <- effects_of(fit, list(a = 0:1, b = c(1, 2, 3)), "d", versus = c(a = 0, b = 1))
  expect_equal(effects$a, rep(0:1, each = 3))
  expect_equal(effects$estimate, effects$a * weights["a", "c"] * weights["c", "d"] +
                 (effects$b - 1) * weights["b", "d"])
  rows <- effects_of(fit, data.frame(a = c(1, 0, 1), b = 3:1), "d", versus = c(a = 0, b = 1))
  expect_equal(rows$estimate, effects$estimate[c(6, 2, 4)])
  choices <- list(1, halved = function(x) x / 2, sqrt, ~ .x + 1, raised, mean)
  mixed <- effects_of(fit, list(a = choices), "b")
  expect_identical(mixed$a, c("1", "halved", "sqrt(x)", ".x + 1", "x + 1", "mean(x)"))
  expect_equal(mixed$estimate / weights["a", "b"],
               c(1 - mean(X$a), -mean(X$a) / 2, mean(sqrt(X$a) - X$a), 1, 1, 0))
})

test_that("direct and indirect effects add up, and their ratios multiply", {
  fit <- paralingam(diamond_data(400))
  weights <- adjacency_matrix(fit)
  parts <- effects_of(fit, list(a = raised), "d", through = "b")
  expect_identical(parts$effect, c("total", "direct", "indirect"))
  paths <- weights["a", c("c", "b")] * weights[c("c", "b"), "d"]
  expect_equal(parts$estimate, unname(c(sum(paths), paths)))
  ratios <- effects_of(fit, list(a = raised), "d", through = "b", scale = "ratio")
  expect_equal(ratios$estimate, parts$mean / parts$reference)
  expect_equal(ratios$estimate[1], prod(ratios$estimate[2:3]))
  expect_identical(effects_of(fit, list(a = raised), "d", through = c("b", "c"))$estimate[2], 0)
  expect_caution(intervention_effects(fit, list(a = identity), "c", scale = "ratio"), "no_ratio")
})

test_that("a logistic outcome agrees with standardising glm(), by subgroup and for new rows", {
  X <- cohort_data("dead", 800)
  fit <- cohort_fit(X, outcome = "dead")
  expect_identical(tidy(fit)$from[tidy(fit)$to == "dead"], "b")
  model <- glm(dead ~ b + age + stage + arm, binomial, X)
  risks <- predict(model, transform(X, b = b + 1), type = "response")
  effects <- effects_of(fit, list(b = raised), by = ~ stage + I(age > 55))
  cells <- list(X$age > 55, X$stage)
  expect_equal(effects$mean, c(tapply(risks, cells, mean)), tolerance = 1e-6)
  expect_equal(effects$reference, c(tapply(fitted(model), cells, mean)), tolerance = 1e-6)
  expect_identical(effects$stage, factor(rep(levels(X$stage), each = 2)))
  expect_identical(attr(effects, "paralingam_query"),
                   list(settings = "b", by = c("stage", "age > 55"), scale = "difference",
                        level = 0.95, measures = c(dead = "probability"), versus = "as observed"))
  new <- cbind(X[1:4, c("b", "age", "stage", "arm")], id = 4:1)
  new$b[4] <- NA
  expect_message(own <- suppressWarnings(intervention_effects(fit, list(b = raised), newdata = new,
                                                              by = "id")), "Left out 1 row")
  expect_equal(own$mean, unname(risks[3:1]), tolerance = 1e-6)
})

test_that("a covariate can be set, with its splines and interactions", {
  X <- cohort_data(n = 400)
  fit <- paralingam(X, covariates = ~ splines::ns(age, 2) * arm + stage)
  model <- lm(a ~ splines::ns(age, 2) * arm + stage, X)
  under <- function(...) predict(model, transform(X, ...))
  effects <- effects_of(fit, list(arm = "drug"), "a", versus = list(arm = "control"), by = "arm")
  expect_equal(effects$estimate, unname(c(tapply(under(arm = "drug") - under(arm = "control"),
                                                 X$arm, mean))))
  expect_identical(effects$arm.1, c("control", "drug"))
  expect_equal(effects_of(fit, list(age = c(45, 60)), "a")$mean,
               c(mean(under(age = 45)), mean(under(age = 60))))
})

test_that("the algebra of linear paths gives what pushing each subject does", {
  X <- cohort_data("dead", 300)
  boot <- seeded_bootstrap(cohort_fit(X, outcome = "dead"), 6)
  # With the outcome among the targets, every subject is pushed.
  expect_same <- function(set, ...) {
    pushed <- effects_of(boot, set, c("c", "dead"), ..., by = "stage")
    expect_equal(c(effects_of(boot, set, "c", ..., by = "stage")), c(pushed[pushed$to == "c", ]))
  }
  expect_same(list(arm = c("drug", "control")), through = "a", versus = list(age = 50))
  expect_same(list(a = list(0, abs)), through = "b", newdata = X[1:30, ])
  expect_same(list(a = 1, age = 60), versus = list(b = 0))
})

test_that("a new subject keeps its own noise, and a target that it lacks is predicted", {
  X <- diamond_data(400)
  fit <- paralingam(X)
  own <- effects_of(fit, list(a = raised), "d", newdata = X[1, ])
  expected <- effects_of(fit, list(a = raised), "d", newdata = X[1, c("a", "b", "c")])
  expect_equal(own$reference, X$d[1])
  expect_equal(expected$reference, c(predict(fit, X[1, ], "d")))
  expect_equal(expected$estimate, own$estimate)
  bare <- paralingam(X, keep_data = FALSE)
  expect_equal(effects_of(bare, list(a = raised), "d", newdata = X[1, ]), own)
  expect_refusal(intervention_effects(bare, list(a = 1), "d"), "no_data")
  expect_refusal(intervention_effects(fit, list(a = 1), "d", newdata = X["a"]), "missing_column")
  expect_refusal(intervention_effects(fit, list(a = 1), "d", newdata = transform(X, b = NA)),
                 "missing_values")
})

test_that("risks are the means of survfit()'s, with strata and with competing causes", {
  skip_if_not_installed("survival")
  claims <- intervention_claims()
  withr::local_seed(1)
  X <- claims$draw_intervention_table(claims$intervention_designs$competing, 300)
  X <- cbind(X[c("marker", "age", "time", "status")], site = c("x", "y"), id = 1:300)
  strata <- survival::strata
  fit <- paralingam(cbind(X[-6], other = withr::with_seed(2, runif(300))),
                    covariates = ~ age + strata(site),
                    outcome = ~ survival::Surv(time, status == 1))
  model <- survival::coxph(survival::Surv(time, status == 1) ~ marker + age + strata(site), X)
  curves <- survival::survfit(model, transform(X, marker = marker + 1), se.fit = FALSE)
  expect_equal(effects_of(fit, list(marker = raised), times = c(2, 5))$mean,
               1 - rowMeans(matrix(summary(curves, c(2, 5))$surv, 2)), tolerance = 1e-6)
  expect_caution(intervention_effects(fit, list(marker = identity), times = 99), "late_times")
  expect_refusal(intervention_effects(fit, list(marker = 1)), "argument")
  expect_refusal(intervention_effects(fit, setNames(list(1), causal_order(fit)[3]), "marker"),
                 "argument")
  fit <- paralingam(cbind(X[1:4], other = withr::with_seed(2, runif(300))), covariates = ~ age,
                    outcome = ~ survival::Surv(time, factor(status)))
  effects <- effects_of(fit, list(marker = raised), times = c(2, 5))
  risks <- predict(fit, transform(X, marker = marker + 1), type = "risk", times = c(2, 5))
  expect_equal(effects$mean, unname(colMeans(risks)))
  expect_equal(effects_of(fit, list(marker = raised), effects$to[4], times = 5)$mean,
               effects$mean[4])
})

test_that("a setting passes through scales, limits, curves and categories", {
  fit <- quiet(measured_fit(1500))
  expect_setequal(model_of(fit)$nodes$type,
                  c("linear", "transformed", "censored", "ordinal", "multinomial"))
  means <- function(X) {
    unname(c(colMeans(X[c("crp", "troponin", "response")]), proportions(table(X$grade)),
             proportions(table(X$type))))
  }
  effects <- effects_of(fit, list(dose = function(x) x + 0.5),
                        c("crp", "troponin", "response", "grade", "type"))
  expect_identical(effects$level, c(NA, NA, NA, "low", "mid", "high", "a", "b", "c"))
  truth <- means(measured_patients(1e5, 0.5)) - means(measured_patients(1e5))
  expect_near(effects$estimate, truth, 0.06)
  expect_near(effects$estimate[4:9], truth[4:9], 0.015)
  expect_near(effects$reference, means(measured_patients(1500)), 0.01)
  graded <- effects_of(fit, list(grade = list("high", function(x) pmin(x, "mid"))), "response",
                       versus = list(grade = "low"))
  expect_near(graded$estimate, c(2, 1 - effects$reference[4]), 0.15)
  expect_identical(effects_of(fit, list(dose = identity), "response")$estimate, 0)
  expect_refusal(intervention_effects(fit, list(grade = "severe"), "response"), "new_level")
  expect_refusal(intervention_effects(fit, list(crp = -1), "response"), "off_scale")
})

test_that("a two-valued mediator is followed, with the same draws in every call", {
  withr::local_seed(1)
  dose <- runif(2000, -2, 2)
  ill <- as.integer(rlogis(2000) < 2 * dose)
  fit <- quiet(sparse_lingam(data.frame(dose, ill, cost = 3 * ill + dose + runif(2000, -1, 1))))
  boot <- seeded_bootstrap(fit, 6)
  before <- .Random.seed
  effects <- effects_of(boot, list(dose = raised), "cost", through = "ill")
  expect_identical(.Random.seed, before)
  indirect <- 3 * mean(plogis(2 * dose + 2) - plogis(2 * dose))
  expect_near(effects$estimate, c(1 + indirect, 1, indirect), 0.07)
  expect_near(effects$conf.low, effects$estimate, 0.1)
  withr::local_seed(2, .rng_kind = "L'Ecuyer-CMRG")
  expect_identical(effects_of(boot, list(dose = raised), "cost", through = "ill"), effects)
  expect_identical(RNGkind()[1], "L'Ecuyer-CMRG")
  rm(".Random.seed", envir = globalenv())
  effects_of(fit, list(dose = raised), "ill")
  expect_false(exists(".Random.seed", globalenv()))
  expect_identical(RNGkind()[1], "L'Ecuyer-CMRG")
})

test_that("a user's own kind of equation is followed", {
  local_extension()
  withr::local_seed(1)
  X <- data.frame(a = runif(600, -1, 1))
  X$b <- X$a + runif(600, -1, 1)
  X$y <- X$b + 0.5 * X$b^2 + runif(600)
  boot <- seeded_bootstrap(paralingam(X, outcome = "y"), 5)
  effects <- effects_of(boot, list(a = raised))
  b <- X$b + coef(lm(b ~ a, X))[["a"]]
  expect_equal(effects$mean, mean(predict(lm(y ~ b + I(b^2), X), data.frame(b))), tolerance = 1e-3)
  expect_near(c(effects$conf.low, effects$conf.high), rep(effects$estimate, 2), 0.2)
})

test_that("each replicate averages over its own rows, of its own imputation or clusters", {
  X <- diamond_data(200)[c("a", "b")]
  long <- rbind(cbind(X, .imp = 1), cbind(transform(X, a = a + 1, b = b + 1.5), .imp = 2))
  boots <- list(seeded_bootstrap(quiet(paralingam(long)), 12),
                seeded_bootstrap(paralingam(X), 12, cluster = rep(1:40, 5)),
                seeded_bootstrap(sparse_lingam(X), 12))
  for (boot in boots) {
    draw <- replicate_drawer(boot, 1)
    expected <- unlist(each_replicate(boot, 1, function(edges, order, seed) {
      sum(edges$estimate[edges$from == 1]) * (3 - mean(draw(seed)$values[, 1]))
    }))
    effects <- effects_of(boot, list(a = 3), "b")
    expect_equal(c(effects$conf.low, effects$conf.high),
                 unname(quantile(expected, c(0.025, 0.975))))
  }
  expect_equal(effects_of(boots[[1]], list(a = 3), "b")$reference, mean(long$b))
})

test_that("each group has its own effect, and new rows go by their group", {
  X <- trial_data()
  boot <- seeded_bootstrap(multigroup_lingam(X, "arm"), 10)
  effects <- effects_of(boot, list(marker = raised), "outcome")
  expect_identical(effects$group, c("placebo", "drug"))
  expect_near(effects$estimate, c(2, 1), 0.1)
  drug <- effects_of(boot, list(marker = raised), "outcome", newdata = X[X$arm == "drug", ])
  expect_equal(unlist(drug[c("estimate", "conf.low")]),
               unlist(effects[2, c("estimate", "conf.low")]))
  expect_refusal(intervention_effects(boot, list(marker = 1), "outcome", newdata = X[-2]),
                 "missing_column")
})

test_that("replicates that lack a subgroup or a level are left out, with a warning", {
  X <- cbind(diamond_data(200)[c("a", "b")], site = rep(c("rare", "usual"), c(1, 199)))
  boot <- seeded_bootstrap(quiet(paralingam(X, covariates = ~ site)), 20)
  effects <- expect_caution(intervention_effects(boot, list(a = identity), "b", by = "site"),
                            "lost_replicates")
  expect_identical(effects$conf.low, c(0, 0))
  expect_match(printed(effects), "Exactly no effect")
  expect_warning(intervention_effects(boot, list(site = "rare"), "b"),
                 class = "paralingam_warning_lost_replicates")
})

test_that("a setting outside what such subjects had gets a warning", {
  X <- diamond_data(400)
  fit <- paralingam(X)
  expect_no_warning(intervention_effects(fit, list(a = c(0.1, 1.9)), "d"))
  expect_no_warning(intervention_effects(fit, list(b = function(x) x + 0.2), "d"))
  expect_caution(intervention_effects(fit, list(a = c(1, 3)), "d"), "no_support")
  # It is within the range of b, but not for those with a small a.
  expect_caution(intervention_effects(fit, list(b = identity), "d", versus = list(b = 4)),
                 "no_support")
  X$age <- withr::with_seed(2, runif(400, 40, 70))
  X$years <- X$age - withr::with_seed(3, runif(400, 20, 25))
  fit <- paralingam(X, covariates = ~ age + years)
  expect_no_warning(intervention_effects(fit, list(years = function(x) x + 0.5), "d"))
  expect_caution(intervention_effects(fit, list(years = 30), "d"), "no_support")
  X <- data.frame(a = X$a, ill = withr::with_seed(4, rlogis(400) < 12 * (X$a - 1)), d = X$d)
  fit <- quiet(sparse_lingam(X, prior = prior_knowledge(tiers = list("a", "ill", "d"))))
  expect_caution(intervention_effects(fit, list(ill = TRUE), "d"), "no_support")
})

test_that("a moved cause of both mediator and target gets a warning, whose advice ends it", {
  X <- withr::with_seed(1, matrix(runif(4000), 1000) %*% chol(0.5 + diag(0.5, 4)))
  fit <- paralingam(`colnames<-`(X, c("a", "l", "m", "y")))
  ask <- function(through) intervention_effects(fit, list(a = 0.5), "y", through = through)
  expect_caution(ask("m"), "induced_confounder")
  expect_no_warning(ask(c("l", "m")))
  expect_no_warning(ask("l"))
})

test_that("an effect that a pair leaves unknown is refused", {
  withr::local_seed(1)
  hidden <- rexp(2000)
  a <- runif(2000, 0, 3)
  X <- data.frame(a, b = a + hidden + runif(2000), c = hidden + runif(2000), e = a + runif(2000))
  fit <- quiet(confounded_lingam(X))
  expect_refusal(intervention_effects(fit, list(b = 3), "c"), "unidentified_effect")
  boot <- seeded_bootstrap(fit, 10)
  expect_near(effects_of(boot, list(a = raised), "e")$conf.low, 1, 0.1)
  boot$pairs[1:2] <- list(list(first = 1L, second = 4L))
  expect_caution(intervention_effects(boot, list(a = 1), "e"), "unidentified_replicates")
  boot$pairs[] <- boot$pairs[1]
  expect_refusal(intervention_effects(boot, list(a = 1), "e"), "unidentified_effect")
})

test_that("what cannot be answered is refused with its cause", {
  X <- cohort_data(n = 200)
  fit <- cohort_fit(X)
  refused <- function(..., cause = "argument") expect_refusal(intervention_effects(fit, ...), cause)
  refused(to = "c")
  refused("a", "c")
  refused(list(aa = 1), "c", cause = "unknown_variable")
  refused(list(a = 1))
  refused(list(a = 1), "age")
  refused(list(a = 1), "a")
  refused(list(a = NA), "c")
  refused(list(a = "high"), "c")
  refused(list(a = Inf), "c")
  refused(list(a = X$a - 1), "c")
  refused(list(a = range), "c")
  refused(list(a = function(x) ifelse(x > 0, x, NA)), "c")
  refused(list(a = function(x) stop("no")), "c")
  refused(list(arm = "placebo"), "c", cause = "new_level")
  refused(list(a = 1), "c", versus = list(a = 1:2))
  refused(list(a = 1), "c", times = 5)
  refused(list(a = 1), "c", by = ~ b > 0)
  refused(list(a = 1), "c", by = "age")
  refused(list(a = 1), "c", by = 2)
  refused(list(a = 1), "c", by = "sex", cause = "unknown_column")
  expect_identical(nrow(effects_of(fit, list(a = 1), "c", by = ~ cut(age, 3))), 3L)
  expect_refusal(intervention_effects(var_lingam(series_data(200)), list(x = 1), "y"),
                 "time_series")
})

test_that("users' names stay text", {
  X <- setNames(diamond_data(300), c(odd_names[1:3], "mean", odd_names[5]))
  X[[3]] <- X[[3]] > 0.5
  effects <- effects_of(paralingam(X), list(mean = raised), odd_names[1], by = odd_names[3],
                        through = odd_names[5])
  expect_identical(names(effects)[c(1, 4)], c("mean.1", odd_names[3]))
  expect_near(effects$estimate[1:3], c(2.2, -0.8, 3), 0.4)
})

test_that("effects have little bias, and their intervals cover", {
  skip_if_simulated_elsewhere()
  skip_if_not_installed("survival")
  claims <- intervention_claims()
  withr::local_seed(1)
  for (design in claims$intervention_designs) {
    truth <- claims$true_intervention_effects(design, 5e4)
    expect_lt(max(abs(claims$intervention_bias(8, design, truth = truth)[1:3])), 0.15)
  }
  shares <- claims$intervention_coverage(10, claims$intervention_designs$linear, 50)
  expect_gte(mean(shares[1:3]), 0.8)
  expect_lte(mean(shares[-(1:3)]), 0.07)
})

test_that("fits and bootstraps that earlier versions stored give effects", {
  skip_if_not_installed("survival")
  stored <- readRDS(test_path("fixtures", "format-2-cohort.rds"))$objects
  for (boot in stored[c("imputed_boot", "cluster_boot")]) {
    paths <- quiet(total_effects(boot, method = "path"))
    path <- paths[which.max(abs(paths$estimate)), ]
    effects <- effects_of(boot, setNames(list(raised), path$from), path$to)
    expect_equal(c(effects$conf.low, effects$conf.high), c(path$conf.low, path$conf.high))
  }
  cause <- causal_order(stored$cox)[1]
  risks <- effects_of(stored$cox, setNames(list(identity), cause), times = 1)
  expect_equal(risks$mean, mean(quiet(predict(stored$cox, type = "risk", times = 1))))
  expect_error(intervention_effects(stored$visits_boot, list(x = 1), "y"),
               class = "paralingam_error_time_series")
})
