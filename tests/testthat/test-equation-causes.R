test_that("each cause is a vertex with the equation of its own hazard", {
  X <- causes_data()
  fit <- expect_silent(causes_fit(X))
  expect_identical(causal_order(fit), c("a", "b", "death", "transplant"))
  expect_identical(arcs_of(fit), c("a b", "a transplant", "b death"))
  models <- list(death = cox_model(Surv(time, status == "death") ~ age + site + b, X),
                 transplant = cox_model(Surv(time, status == "transplant") ~ age + site + a, X))
  for (cause in names(models)) {
    model <- models[[cause]]
    expect_coefficients(subset(tidy(fit, conf.int = TRUE), to == cause), model, 4)
    expect_coefficients(subset(covariate_effects(fit), to == cause), model, 1:3)
    expect_equal(augment(fit)[[paste0(".resid_", cause)]], unname(residuals(model)))
    expect_equal(augment(fit, X)[[paste0(".fitted_", cause)]],
                 unname(predict(model, type = "risk")))
  }
  expect_coefficients(total_effects(fit, "b", "death"),
                      cox_model(Surv(time, status == "death") ~ age + site + a + b, X), "b")
  expect_equal(glance(fit)$events, sum(X$status != "alive"))
  expect_match(printed(fit), "\"alive\" is censoring, with a Cox equation for each of \"death\"")
  alone <- logLik(paralingam(X[1:4], covariates = ~ age + site))
  expect_equal(c(logLik(fit)), c(alone) + sum(vapply(models, logLik, 0)))
  expect_equal(attr(logLik(fit), "df"), attr(alone, "df") + 8)
})

test_that("every estimator that takes an outcome takes causes", {
  X <- causes_data(500)
  fits <- c(lapply(list(ica_lingam, sparse_lingam, additive_lingam), function(entry) {
    withr::with_seed(1, causes_fit(X, entry = entry))
  }), unclass(causes_fit(rbind(X, causes_data(500, 2)), group = rep(1:2, each = 500),
                         entry = multigroup_lingam)))
  for (fit in fits) {
    expect_identical(arcs_of(fit), c("a b", "a transplant", "b death"))
    expect_identical(dim(as_amat(fit)), c(6L, 6L))
    expect_identical(ncol(predict(fit, type = "risk", times = 10)), 2L)
  }
})

test_that("a bootstrap, the checks and the converters have a vertex for each cause", {
  X <- causes_data()
  fit <- causes_fit(X)
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 10, cluster = rep(1:100, 4)))
  expect_near(total_effects(boot, "a", "transplant")$estimate, -0.8, 0.3)
  expect_near(subset(covariate_effects(boot), term == "age" & to == "death")$estimate, 0.03, 0.03)
  expect_setequal(check_assumptions(fit)$equations$to, c("death", "transplant"))
  expect_identical(nrow(as.data.frame(check_edges(fit))), 3L)
  expect_identical(open_pair_count(model_of(fit)), 5)
  expect_identical(variable_types(fit)$type[3:4], c("survival", "survival"))
  skip_if_not_installed("dagitty")
  expect_setequal(dagitty::outcomes(as_dagitty(fit)), c("death", "transplant"))
})

test_that("a prior names each cause", {
  prior <- prior_knowledge(blacklist = cbind("a", "transplant"), whitelist = cbind("a", "death"))
  expect_identical(arcs_of(causes_fit(prior = prior)),
                   c("a b", "a death", "b death", "b transplant"))
  expect_refusal(causes_fit(prior = prior_knowledge(whitelist = cbind("transplant", "death"))),
                 "prior_conflict")
  barred <- expect_caution(causes_fit(prior = prior_knowledge(sinks = "b")), "barred_cause")
  expect_false("b death" %in% arcs_of(barred))
})

test_that("update() and imputations keep the causes", {
  X <- causes_data()
  fit <- causes_fit(X)
  expect_same_fit(update(fit, edges = "ols"), causes_fit(X, edges = "ols"))
  expect_identical(printed(update(update(fit))), printed(fit))
  expect_same_fit(update(fit, X[1:300, ]), causes_fit(X[1:300, ]))
  groups <- causes_fit(X, group = rep(1:2, 200), entry = multigroup_lingam)
  expect_identical(printed(update(groups)), printed(groups))
  drawn <- lapply(c(one = 1, two = 2), function(seed) simulate(fit, 300, seed))
  expect_same_fit(update(groups, drawn, outcome = "Surv(time, status)", edges = "ols")$two,
                  update(fit, drawn$two, edges = "ols"), 1e-8)
  expect_same_fit(causes_fit(rbind(cbind(X, .imp = 1), cbind(X, .imp = 2))), fit, 1e-8)
})

test_that("new rows' states are matched by label", {
  X <- transform(causes_data(), status = as.character(status))
  fit <- paralingam(X, covariates = ~ age + site, outcome = ~ survival::Surv(time, factor(status)))
  ended <- subset(X, status != "alive")
  expect_equal(logLik(fit, ended),
               logLik(causes_fit(), subset(causes_data(), status != "alive")))
  turned <- transform(X, status = factor(status, c("transplant", "death", "alive")))
  expect_equal(logLik(fit, turned), logLik(fit, X))
  expect_refusal(logLik(fit, transform(X, status = replace(status, 1, "lost"))), "new_level")
  expect_refusal(logLik(causes_fit(), transform(X, status = status == "death")), "outcome")
})

test_that("simulate() draws the first cause to strike, with the fit's own risks", {
  fit <- causes_fit(causes_data(ticks = 2))
  set <- list(a = 0, b = 1.5, age = 60, site = "west")
  drawn <- simulate(fit, 40000, seed = 1, intervene = set)
  expect_named(drawn, c("a", "b", "Surv(time, status)", "age", "site"))
  expect_identical(attr(drawn[[3]], "states"), c("death", "transplant"))
  shares <- outer(c(1, 3), 1:2, Vectorize(function(time, cause) {
    mean(drawn[[3]][, 1] <= time & drawn[[3]][, 2] == cause)
  }))
  expect_near(c(shares), c(predict(fit, data.frame(set), type = "risk", times = c(1, 3))), 0.008)
  drawn <- simulate(fit, 600, seed = 1)
  expect_identical(arcs_of(update(fit, drawn)), arcs_of(fit))
  expect_true(is.finite(logLik(fit, drawn)))
})

test_that("levels that are unused, rare, misplaced or taken are dealt with", {
  X <- causes_data()
  with_status <- function(status) causes_fit(replace(X, "status", list(status)))
  expect_same_fit(with_status(factor(X$status, c("alive", "lost", "death", "transplant"))),
                  causes_fit(X))
  one <- with_status(replace(X$status, X$status == "transplant", "alive"))
  expect_identical(tidy(one)$estimate, tidy(death_fit(X))$estimate)
  expect_s3_class(simulate(one, 5)[["Surv(time, status)"]], "Surv")
  rare <- function(rows) factor(replace(as.character(X$status), rows, "lost"))
  expect_refusal(with_status(rare(1)), "no_events")
  expect_caution(with_status(rare(1:12)), "few_events")
  expect_refusal(with_status(factor(rep("alive", 400))), "no_events")
  expect_refusal(with_status(factor(X$status, labels = c("alive", "death", "age"))), "names")
  expect_caution(with_status(relevel(X$status, "death")), "censoring_level")
  expect_refusal(with_status(as.character(X$status)), "outcome")
  left <- ~ survival::Surv(time, status == "death", type = "left")
  expect_refusal(paralingam(X[3:6], outcome = left), "outcome")
})

test_that("a status of numbers with type mstate keeps its causes in new rows that lack some", {
  skip_if_not_installed("survival")
  skip_if(inherits(rlang::catch_cnd(survival::Surv(1:3, 0:2, type = "mstate")), "warning"),
          "this survival has given that type up")
  X <- survival::pbc[c("time", "status", "bili", "albumin")]
  numbers <- quiet(paralingam(X, outcome = ~ survival::Surv(time, status, type = "mstate")))
  labels <- quiet(paralingam(X, outcome = ~ survival::Surv(time, factor(status))))
  for (absent in 0:2) {
    rows <- X[X$status != absent, ]
    expect_equal(logLik(numbers, rows), logLik(labels, rows))
  }
})
