imputed_cohort <- function(columns = NULL, m = 3) {
  skip_if_not_installed("mice")
  withr::local_seed(1)
  X <- cohort_data(columns)
  X$arm <- factor(X$arm)
  for (name in c("a", "b", "c", "age")) X[[name]][sample(500, 40)] <- NA
  mice::mice(X, m, maxit = 3, printFlag = FALSE)
}

expect_pooled <- function(table, analyses, terms, ...) {
  pooled <- summary(mice::pool(analyses, ...), conf.int = TRUE)
  pooled <- pooled[match(terms, pooled$term), ]
  expect_equal(table$estimate, pooled$estimate, tolerance = 1e-6)
  expect_equal(table$std.error, pooled$std.error, tolerance = 1e-6)
  expect_equal(table$conf.low, pooled[["2.5 %"]], tolerance = 1e-3)
}

test_that("imputations give one graph, with weights and effects as mice pools them", {
  imputed <- imputed_cohort()
  fit <- expect_silent(cohort_fit(imputed))
  expect_identical(arcs_of(fit), c("a b", "b c"))
  expect_identical(nobs(fit), 500L)
  expect_match(printed(fit), "3 imputations")
  direct <- with(imputed, lm(c ~ age + stage + arm + b))
  expect_pooled(subset(tidy(fit, conf.int = TRUE), to == "c"), direct, "b")
  expect_pooled(subset(covariate_effects(fit), to == "c" & term == "age"), direct, "age")
  expect_pooled(total_effects(fit, "a", "c"), with(imputed, lm(c ~ age + stage + arm + a)), "a")
})

test_that("effects on a survival outcome are pooled too", {
  skip_if_not_installed("survival")
  imputed <- imputed_cohort(c("time", "status"))
  fit <- cohort_fit(imputed, outcome = ~ survival::Surv(time, status))
  cox <- with(imputed, survival::coxph(survival::Surv(time, status) ~ age + stage + arm + a))
  expect_pooled(total_effects(fit, "a", causal_order(fit)[4]), cox, "a")
})

test_that("imputations of a whole table give that table's fit", {
  skip_if_not_installed("mice")
  withr::local_seed(1)
  X <- diamond_data(300)
  fit <- paralingam(mice::mice(X, 3, printFlag = FALSE))
  expect_same_fit(fit, paralingam(X), 1e-9)
  expect_equal(total_effects(fit)$std.error, total_effects(paralingam(X))$std.error)
})

test_that("the bootstrap carries the doubt from imputation", {
  skip_if_not_installed("mice")
  withr::local_seed(1)
  X <- as.data.frame(chain_data(400))
  X$z[1:320] <- NA
  imputed <- mice::mice(X, 20, method = "norm", maxit = 1, printFlag = FALSE)
  prior <- prior_knowledge(tiers = list("x", "y", "z"))
  spread <- function(X) {
    total_effects(bootstrap_lingam(paralingam(X, prior = prior), 100), "y", "z")$std.error
  }
  expect_gt(spread(imputed) / spread(mice::complete(imputed)), 1.6)
})

test_that("the other estimators of tables take imputations, and series refuse them", {
  imputed <- imputed_cohort()
  expect_identical(arcs_of(sparse_lingam(imputed, covariates = ~ age + stage + arm)),
                   c("a b", "b c"))
  groups <- multigroup_lingam(imputed, "arm", covariates = ~ age + stage)
  expect_identical(unique(arcs_of(groups)), c("a b", "b c"))
  expect_refusal(var_lingam(imputed), "imputations")
  expect_refusal(cohort_fit(imputed_cohort(m = 1)), "imputations")
})

test_that("with a fifth of the cells missing, the graph is found and its effects are covered", {
  skip_if_simulated_elsewhere()
  skip_if_not_installed("mice")
  shares <- withr::with_seed(1, claim_simulations()$imputed_claims(4, chance = FALSE))
  expect_gte(shares[["f1"]], 0.9)
  expect_gte(shares[["covered"]], 0.8)
  expect_gt(shares[["f1"]], shares[["f1_complete_rows"]])
})

test_that("imputations in a long table or a list are the imputations", {
  skip_if_not_installed("mice")
  X <- diamond_data(200)
  X$a[1:40] <- NA
  imputed <- mice::mice(X, 3, printFlag = FALSE, seed = 1)
  long <- mice::complete(imputed, "long", include = TRUE)
  sas <- cbind(`_Imputation_` = long$.imp, long[names(X)])[long$.imp > 0, ]
  for (given in list(long, long[order(long$.id), ], sas, mice::complete(imputed, "all"))) {
    expect_equal(tidy(paralingam(given), conf.int = TRUE),
                 tidy(paralingam(imputed), conf.int = TRUE), tolerance = 1e-8)
  }
  expect_refusal(paralingam(long[-500, ]), "imputations")
})

test_that("imputed values do not pay for false edges at their own column", {
  skip_if_simulated_elsewhere()
  skip_if_not_installed("mice")
  withr::local_seed(1)
  for (column in c("dead", "X1")) {
    expect_lte(claim_simulations()$imputed_false_edges(12, column), 0.35)
  }
})

test_that("pooled intervals of an outcome are those of mice", {
  skip_if_not_installed("mice")
  skip_if_not_installed("survival")
  X <- cohort_data(c("dead", "time", "status"), n = 100)[c("b", "dead", "time", "status")]
  X$b[1:15] <- NA
  imputed <- mice::mice(X, 4, printFlag = FALSE, seed = 1)
  expect_pooled <- function(outcome, covariates, models) {
    fit <- paralingam(imputed, outcome = outcome, covariates = covariates, edges = "ols")
    theirs <- subset(summary(mice::pool(models), conf.int = TRUE), term == "b")
    for (ours in list(tidy(fit, conf.int = TRUE), total_effects(fit, "b"))) {
      expect_equal(ours$conf.high, theirs$`97.5 %`, tolerance = 1e-5)
    }
  }
  expect_pooled(~ survival::Surv(time, status), "dead",
                with(imputed, survival::coxph(survival::Surv(time, status) ~ b + dead)))
  expect_pooled("dead", ~ time + status, with(imputed, glm(dead ~ b + time + status, binomial)))
})
