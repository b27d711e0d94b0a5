test_that("the order and the edges are those of the residuals from lm()", {
  for (seed in 1:5) {
    X <- simulated(seed, 400, 8)$data
    site <- withr::with_seed(seed, sample(letters[1:5], 400, TRUE))
    X <- X + withr::with_seed(seed, matrix(rnorm(40, 0, 4), 5))[match(site, letters), ]
    fit <- paralingam(data.frame(X, site), covariates = ~ site)
    expect_identical(causal_order(fit), reference_order(residuals(lm(X ~ site))))
    expect_false(identical(causal_order(fit), causal_order(quiet(paralingam(X)))))
  }
})

test_that("weights, effects and their standard errors are those of lm()", {
  X <- cohort_data()
  fit <- expect_silent(cohort_fit(X))
  expect_identical(arcs_of(fit), c("a b", "b c"))
  direct <- lm(c ~ age + stage + arm + b, X)
  expect_coefficients(subset(tidy(fit, conf.int = TRUE), to == "c"), direct, "b")
  expect_coefficients(subset(covariate_effects(fit), to == "c"), direct, 2:5)
  expect_equal(igraph::V(fit)["c"]$sigma, sigma(direct))
  expect_equal(igraph::V(fit)["c"]$intercept, coef(direct)[[1]])
  expect_equal(residuals(fit)[, "c"], residuals(direct), ignore_attr = TRUE)
  total <- lm(c ~ age + stage + arm + a, X)
  effect <- total_effects(fit, "a", "c")
  expect_coefficients(effect, total, "a")
  expect_equal(c(effect$conf.low, effect$conf.high), c(confint(total, "a")))
  of_stage <- total_effects(fit, "stage", "c")
  expect_identical(of_stage$from, c("stageII", "stageIII"))
  expect_coefficients(of_stage, lm(c ~ age + stage + arm, X), of_stage$from)
})

test_that("covariates give the same fit however they are written", {
  X <- cohort_data()
  fit <- cohort_fit(X)
  expect_same_fit(paralingam(X, covariates = c("age", "stage", "arm")), fit)
  expect_same_fit(paralingam(X, covariates = ~ 0 + arm + stage + scale(age)), fit, 1e-9)
  expect_same_fit(cohort_fit(transform(X, stage = ordered(stage), arm = arm == "drug")), fit, 1e-9)
  expect_same_fit(cohort_fit(transform(X, stage = factor(stage, c("0", levels(stage))))), fit)
  expect_same_fit(cohort_fit(transform(X, age = 1e9 + 1e3 * age)), fit, 1e-7)
  arm <- X$arm
  expect_same_fit(paralingam(X[1:5], covariates = ~ age + stage + arm), fit)
  names(X)[4:6] <- odd_names[1:3]
  odd <- paralingam(X, covariates = odd_names[1:3])
  expect_same_fit(odd, fit)
  expect_equal(total_effects(odd, odd_names[2])$estimate, total_effects(fit, "stage")$estimate)
  expect_equal(predict(odd, X[1:3, ]), fitted(fit)[1:3, ], ignore_attr = TRUE)
})

test_that("a SummarizedExperiment has its covariates and outcome in colData", {
  skip_if_not_installed("SummarizedExperiment")
  X <- cohort_data("dead")
  experiment <- SummarizedExperiment::SummarizedExperiment(t(X[1:3]), colData = X[-(1:3)])
  expect_same_fit(cohort_fit(experiment, outcome = "dead"), cohort_fit(X, outcome = "dead"))
})

test_that("splines and interactions predict new rows as lm() does, also after saving", {
  X <- cohort_data()
  new <- cohort_data(n = 4, seed = 2)
  file <- withr::local_tempfile()
  local({
    knots <- c(50, 60)
    ns <- splines::ns
    saveRDS(paralingam(X, covariates = ~ ns(age, knots = knots) + stage * arm), file)
  })
  expected <- lm(b ~ splines::ns(age, knots = c(50, 60)) + stage * arm + a, X)
  expect_equal(predict(readRDS(file), new)[, "b"], predict(expected, new), ignore_attr = TRUE)
  expect_equal(predict(readRDS(file), new[1, ])[, "b"], predict(expected, new[1, ]),
               ignore_attr = TRUE)
})

test_that("without its data, a fit holds no row of the covariates", {
  sizes <- vapply(c(300, 3000), function(n) {
    X <- cohort_data(n = n)
    length(serialize(paralingam(X, covariates = ~ age + stage + arm, keep_data = FALSE), NULL))
  }, numeric(1))
  expect_lt(sizes[2], sizes[1] + 500)
})

test_that("new rows need every covariate, in its own type and levels", {
  X <- cohort_data()
  fit <- cohort_fit(X)
  expect_refusal(predict(fit, X[1:5]), "missing_column")
  expect_refusal(predict(fit, transform(X, stage = "IV")), "new_level")
  expect_refusal(predict(fit, transform(X, age = "old")), "not_numeric")
  expect_identical(predict(fit, transform(X, stage = as.character(stage))), predict(fit, X))
  expect_true(all(is.na(predict(fit, transform(X[1, ], arm = NA)))))
})

test_that("an aliased term is left out with NA effects, as in lm()", {
  X <- transform(cohort_data(), months = 12 * age)
  fit <- expect_caution(paralingam(X, covariates = ~ age + months + stage + arm),
                        "aliased_covariate")
  expect_same_fit(fit, cohort_fit(), 1e-9)
  expect_coefficients(subset(covariate_effects(fit), to == "a"),
                      lm(a ~ age + months + stage + arm, X), 2:6)
  expect_true(all(is.na(quiet(predict(fit, transform(X[1, ], months = 0))))))
})

test_that("a level with one row fits as in lm(), and resamples without it still count", {
  X <- transform(cohort_data(), stage = replace(as.character(stage), 1, "IV"))
  fit <- quiet(cohort_fit(X))
  expect_coefficients(total_effects(fit, "a", "c"), lm(c ~ age + stage + arm + a, X), "a")
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 30))
  expect_identical(glance(boot)$replicates, 30L)
  rare <- subset(covariate_effects(boot), term == "stageIV" & to == "a")
  expect_near(rare$estimate, coef(lm(a ~ age + stage + arm, X))[["stageIV"]], 0.2)
})

test_that("a resample without the reference level compares the others with no other level", {
  X <- transform(cohort_data(), stage = replace(as.character(stage), 1, "0"))
  X$a[1] <- X$a[1] + 3
  boot <- withr::with_seed(1, bootstrap_lingam(quiet(cohort_fit(X)), 30))
  third <- subset(covariate_effects(boot), term == "stageIII" & to == "a")
  expect_near(c(third$conf.low, third$conf.high),
              rep(coef(lm(a ~ age + stage + arm, X))[["stageIII"]], 2), 0.5)
})

test_that("rows that lack a covariate are refused or omitted like any other", {
  X <- cohort_data()
  X$age[1:3] <- NA
  X$arm[4] <- ""
  expect_refusal(cohort_fit(X), "missing_values")
  expect_same_fit(quiet(cohort_fit(X, na_action = "omit")), cohort_fit(X[-(1:4), ]))
})

test_that("covariates that cannot be used are refused with the cause", {
  X <- cohort_data()
  expect_refusal(cohort_fit(transform(X, months = 12 * age)), "determined_by_covariates")
  expect_refusal(paralingam(X, covariates = ~ Age + stage + arm), "unknown_column")
  expect_error(paralingam(X, covariates = ~ age + stage + Arm), "Did you mean \"arm\"")
  expect_refusal(paralingam(X, covariates = a ~ age), "argument")
  expect_refusal(paralingam(X, covariates = ~ .), "covariates")
  expect_refusal(paralingam(X, covariates = ~ stage + arm + (1 | age)), "covariates")
  expect_refusal(cohort_fit(transform(X, arm = paste0("P", 1:500))), "too_many_covariates")
  expect_refusal(cohort_fit(transform(X, age = replace(round(age), 1, "<40"))), "not_numeric")
  expect_refusal(cohort_fit(transform(X, age = replace(age, 1, Inf))), "infinite_values")
  expect_refusal(cohort_fit(X, prior = prior_knowledge(sinks = "age")), "prior_conflict")
  expect_same_fit(cohort_fit(X, prior = prior_knowledge(exogenous = "age")), cohort_fit(X))
  expect_refusal(covariate_effects(paralingam(chain_data())), "no_covariates")
})

test_that("simulation keeps the covariates' dependence, and can set one", {
  X <- cohort_data(n = 2000)
  fit <- cohort_fit(X)
  drawn <- simulate(fit, 5000, seed = 1)
  expect_near(cor(drawn$age, drawn$stage == "III"), cor(X$age, X$stage == "III"), 0.04)
  means <- vapply(c("control", "drug"), function(arm) {
    mean(simulate(fit, 5000, seed = 1, intervene = list(arm = arm))$b)
  }, numeric(1))
  expect_near(diff(means), -0.8, 0.15)
})

test_that("printing and plots say what was adjusted for", {
  fit <- cohort_fit()
  for (shown in list(fit, summary(fit), withr::with_seed(1, bootstrap_lingam(fit, 3)))) {
    expect_match(printed(shown), "Adjusted for age, stage and arm")
  }
  for (type in c("graph", "heatmap")) {
    expect_true("Adjusted for age, stage and arm" %in% drawn_text(plot(fit, type = type))$label)
  }
})

test_that("effects are covered, and valid models pass, with skewed or discrete noise", {
  skip_if_simulated_elsewhere()
  skip_if_not_installed("survival")
  claims <- claim_simulations()
  shares <- withr::with_seed(1, vapply(claims$noises[c("exponential", "Poisson")], function(noise) {
    claims$cohort_claims(20, noise, 500)
  }, numeric(7)))
  shares <- rowMeans(shares)
  expect_lte(shares[["rejected"]], 0.15)
  expect_gte(min(shares[names(shares) != "rejected"]), 0.85)
})
