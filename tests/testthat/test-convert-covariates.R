numeric_cohort <- function() as.data.frame(data.matrix(cohort_data()))

test_that("an adjacency matrix for pcalg has the covariates, as causes of everything", {
  amat <- as_amat(cohort_fit())
  expect_true(all(amat[c("a", "b", "c"), c("age", "stage", "arm")] == 1))
  expect_true(all(amat[c("age", "stage", "arm"), c("a", "b", "c")] == 0))
})

test_that("lavaan estimates the same weights, with the columns that the warning names", {
  skip_if_not_installed("lavaan")
  X <- cohort_data()
  fit <- cohort_fit(X)
  syntax <- expect_caution(as_lavaan(fit), "lavaan_columns")
  widened <- data.frame(X, model.matrix(~ age + stage + arm, X))
  estimates <- lavaan::coef(lavaan::sem(syntax, widened))
  expected <- coef(lm(b ~ a + age + stage + arm, X))[-1]
  expect_equal(estimates[paste0("b~", names(expected))], expected, ignore_attr = TRUE,
               tolerance = 1e-4)
})

test_that("a Gaussian network holds numeric covariates, and warns of a factor", {
  skip_if_not_installed("bnlearn")
  X <- numeric_cohort()
  network <- expect_silent(as_bn_fit(quiet(cohort_fit(X))))
  refitted <- bnlearn::bn.fit(bnlearn::bn.net(network), X)
  expect_equal(coef(network), coef(refitted)[names(network)], tolerance = 1e-8)
  expect_warning(network <- as_bn_fit(cohort_fit()), class = "paralingam_warning_conditional_graph")
  expect_equal(coef(network)$a[[1]], mean(X$a))
})

test_that("pcalg's Gaussian DAG holds numeric covariates, and warns of a factor", {
  skip_if_not_installed("pcalg")
  X <- numeric_cohort()
  dag <- expect_silent(as_gauss_pardag(quiet(cohort_fit(X))))
  expect_equal(dag$cov.mat()[4:6, 1:3], cov(X)[4:6, 1:3], ignore_attr = TRUE, tolerance = 0.02)
  expect_caution(as_gauss_pardag(cohort_fit()), "conditional_graph")
})

test_that("dagitty finds that an effect needs the covariates", {
  skip_if_not_installed("dagitty")
  sets <- dagitty::adjustmentSets(as_dagitty(cohort_fit()), "a", "c")
  expect_setequal(sets[[1]], c("age", "stage", "arm"))
})

test_that("dagitty has the covariates' slopes and covariances, so its draws are like the data", {
  skip_if_not_installed("dagitty")
  X <- cohort_data(n = 1000)[c("a", "b", "age", "arm")]
  X$arm <- as.double(X$arm == "drug")
  fit <- paralingam(X, covariates = ~ age + arm)
  graph <- as_dagitty(fit, standardized = TRUE)
  drawn <- withr::with_seed(1, dagitty::simulateSEM(graph, N = 20000))
  expect_near(cor(drawn[names(X)]), cor(X), 0.03)
})
