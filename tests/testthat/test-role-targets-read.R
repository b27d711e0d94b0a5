several <- rep(c("", "a", "b;c"), c(100, 40, 40))

test_that("targets give the same fit however they are written", {
  X <- chain_experiment(several)
  expected <- sparse_lingam(X, targets = "target")
  same <- function(X, targets) expect_same_fit(sparse_lingam(X, targets = targets), expected)
  same(X[1:5], several)
  same(as.matrix(X[1:5]), factor(replace(several, several == "", NA)))
  same(X[1:5], strsplit(several, ";"))
  same(X[1:5], rep(list(NULL, NA, factor("a"), c("c", "b", "b")), c(50, 50, 40, 40)))
  same(X[1:5], rep(c(" ", ";", " a", "c ; b;"), c(50, 50, 40, 40)))
  same(replace(X, "target", list(I(strsplit(several, ";")))), "target")
  expect_identical(augment(expected)$target, several)
  expect_identical(tidy(update(expected, X)), tidy(expected))

  # read.csv() mends the names of columns, and not the cells.
  names(X)[5] <- "HLA-A"
  X$target[X$target == "a"] <- "HLA-A"
  saved <- read.csv(text = capture.output(write.csv(X, row.names = FALSE)))
  expect_no_warning(fit <- sparse_lingam(saved, targets = "target"))
  expect_equal(unname(coef(fit)), unname(coef(expected)))
})

test_that("numbers are names, and never positions", {
  X <- rlang::set_names(chain_experiment(rep(c("", "a"), 90))[1:5],
                        c("7157", "672", "5", "1", "100000"))
  fit <- sparse_lingam(X, targets = rep(c(NA, 1e5), 90))
  expect_identical(model_of(fit)$targets$variables, "100000")
  expect_refusal(sparse_lingam(chain_experiment()[1:5], targets = rep(0:2, 200)), "argument")
  expect_refusal(sparse_lingam(X, targets = c("5", "1")), "argument")
  expect_error(sparse_lingam(X, targets = "guide"), class = "paralingam_error_unknown_column")
})

test_that("a table of controls gets the fit that it has without targets", {
  X <- diamond_data(300)
  for (estimator in list(sparse_lingam, additive_lingam, paralingam)) {
    expect_same_fit(estimator(X, targets = rep(NA, 300)), estimator(X), tolerance = 1e-9)
  }
})

test_that("a name that is no variable is a condition, and its warning gives the nearest", {
  target <- rep(c("non-targeting", "a", "filtered", "b,c", "c_sg1"), each = 60)
  X <- chain_experiment(target, shifts = list(d = 3 * (target == "filtered")))
  fit <- expect_caution(sparse_lingam(X, targets = "target"), "unknown_target")
  expect_named(model_of(fit)$nodes$shifts[[1]], "filtered")
  expect_match(printed(fit), "0 control rows and 4 other conditions")
  names(X)[1] <- "BRCA1"
  X$target[1:60] <- "Brca1"
  expect_warning(sparse_lingam(X, targets = "target"), 'Did you mean "BRCA1"')
})

test_that("targets follow the rows that are omitted, and columns that are dropped", {
  X <- transform(chain_experiment(several), silent = 0)
  X$target[1:10] <- "silent"
  X$e[c(20, 120)] <- NA
  fit <- quiet(sparse_lingam(X, targets = "target", na_action = "omit", constant = "drop"))
  expect_same_fit(fit, quiet(sparse_lingam(X[-c(20, 120), -7], targets = "target")))
})

test_that("targets may be a note on the samples", {
  skip_if_not_installed("SummarizedExperiment")
  X <- transform(chain_experiment(several), batch = c("x", "y"))
  cells <- SummarizedExperiment::SummarizedExperiment(list(logcounts = t(as.matrix(X[1:5]))),
                                                      colData = X[6:7])
  fit <- sparse_lingam(cells, targets = "target", covariates = ~ batch)
  expected <- sparse_lingam(X, targets = "target", covariates = ~ batch)
  expect_same_fit(fit, expected)
  expect_equal(perturbation_effects(fit, newdata = cells), perturbation_effects(expected))
})

test_that("what cannot take targets says why", {
  X <- chain_experiment()
  expect_refusal(ica_lingam(X, targets = "target"), "targets")
  expect_refusal(var_lingam(X, targets = "target"), "targets")
  for (estimator in list(confounded_lingam, multigroup_lingam, longitudinal_lingam)) {
    expect_error(estimator(X, targets = "target"), class = "paralingam_error_targets")
  }
  expect_refusal(sparse_lingam(X[1:5], targets = rep(c("a", ""), c(595, 5))), "too_few_rows")
  expect_refusal(sparse_lingam(rbind(cbind(X, .imp = 1), cbind(X, .imp = 2)), targets = "target"),
                 "imputations")
  uncontrolled <- sparse_lingam(X[-(1:300), ], targets = "target")
  expect_refusal(confounding_sensitivity(uncontrolled, "a", "b"), "too_few_rows")
})
