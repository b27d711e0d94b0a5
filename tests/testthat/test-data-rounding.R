tolerant <- function(X, tolerance = 1e-9, ...) {
  quiet(paralingam(X, constant = "drop", tolerance = tolerance, ...))
}

free_count <- function(fit) sum(!igraph::V(fit)$determined)

advised_tolerance <- function(condition) {
  as.numeric(sub(".*tolerance = ([^`]+)`.*", "\\1", conditionMessage(condition)))
}

test_that("a table of fluxes has as many free variables as its rank, in the exhaustive order", {
  bench <- claim_simulations()
  for (seed in 1:3) {
    X <- flux_data(600, 20, seed)
    fit <- bench$fit_fluxes(X, 1e-9)
    expect_equal(unlist(bench$network_figures(X, fit, 1e-9)[1:6]),
                 c(reactions = 142, kept = 100, rank = 20, gap_rank = 20, free = 20,
                   multiples = 40))
    expect_true(withr::with_seed(seed, bench$subset_agrees(X, fit, 1e-9, 60)))
  }
})

test_that("every search has the reference order under a tolerance, with or without groups", {
  X <- flux_data(rounding = 1e-9)
  kept <- X[, apply(X, 2, deviation) > 1e-5]
  expected <- reference_order(kept, tolerance = 1e-5)
  expect_false(identical(expected, reference_order(kept)))
  for (search in c("best_first", "threshold", "exhaustive")) {
    expect_identical(causal_order(tolerant(X, 1e-5, search = search)), expected)
  }
  groups <- quiet(multigroup_lingam(X, rep(1:2, each = 200), constant = "drop", tolerance = 1e-5))
  expect_identical(causal_order(groups),
                   reference_order(kept[1:200, ], kept[201:400, ], tolerance = 1e-5))
})

test_that("a column or a residual is rounding up to the tolerance, and not beyond it", {
  X <- diamond_data()
  noise <- unit(residuals(lm(sin(1:2000) ~ ., X)))
  small <- cbind(X, small = 1e-6 * noise)
  expect_refusal(paralingam(small, tolerance = 1.001e-6), "constant_column")
  expect_length(causal_order(paralingam(small, tolerance = 0.999e-6)), 6)
  total <- cbind(X, total = X$a + X$e + 1e-6 * noise)
  prior <- prior_knowledge(sinks = "total")
  expect_identical(free_count(tolerant(total, 1.001e-6, prior = prior)), 5L)
  expect_identical(free_count(tolerant(total, 0.999e-6, prior = prior)), 6L)
  for (wrong in list(-1, NA, Inf, "1e-9", c(0, 1))) {
    expect_error(paralingam(X, tolerance = wrong), class = "paralingam_error_argument")
  }
})

test_that("no edge is kept whose term is within the tolerance, unless it is required", {
  withr::local_seed(1)
  X <- data.frame(x = runif(2000), faint = runif(2000))
  X$y <- X$x + 2e-3 * X$faint + 1e-2 * runif(2000)
  arcs_with <- function(...) arcs_of(quiet(paralingam(X, ...)))
  expect_identical(arcs_with(tolerance = 1e-4), c("faint y", "x y"))
  expect_identical(arcs_with(tolerance = 1e-3), "x y")
  expect_false("faint y" %in% arcs_with(tolerance = 1e-3, edges = "ols"))
  required <- prior_knowledge(whitelist = c("faint", "y"))
  expect_identical(arcs_with(tolerance = 1e-3, prior = required), c("faint y", "x y"))
  expect_equal(tidy(quiet(paralingam(X, tolerance = 1e-3)))$estimate, coef(lm(y ~ x, X))[["x"]])
})

test_that("covariates and resamples keep to the tolerance", {
  X <- transform(diamond_data(), age = 3 * a + 1e-7 * sin(1:2000))
  expect_refusal(paralingam(X, covariates = ~ age, tolerance = 1e-6), "determined_by_covariates")
  fit <- tolerant(flux_data(rounding = 1e-9), 1e-5)
  boot <- quiet(withr::with_seed(1, bootstrap_lingam(fit, 10)))
  parents <- tapply(boot$edges[[1]]$from, boot$edges[[1]]$replicate, function(x) length(unique(x)))
  expect_identical(c(unname(parents)), rep(5L, 10))
})

test_that("update() keeps the tolerance, and needs the table to lower it", {
  X <- flux_data(rounding = 1e-9)
  fit <- tolerant(X, 1e-5)
  expect_same_fit(quiet(update(fit, penalty = 2)), tolerant(X, 1e-5, penalty = 2))
  expect_same_fit(quiet(update(fit, tolerance = 0.01)), tolerant(X, 0.01))
  expect_refusal(update(fit, tolerance = 0), "no_table")
  expect_same_fit(quiet(update(fit, X, tolerance = 0)), tolerant(X, 0))
})

test_that("columns of rounding get a warning, whose tolerance then gives the table's rank", {
  for (rounding in c(1e-15, 1e-13, 1e-11)) {
    X <- flux_data(rounding = rounding)
    warning <- quiet(expect_warning(fit <- paralingam(X, constant = "drop"),
                                    class = "paralingam_warning_rounding"))
    expect_setequal(warning$columns, grep("blocked|fixed", colnames(X), value = TRUE))
    expect_match(printed(fit), "look like rounding")
    advised <- tolerant(X, advised_tolerance(warning))
    expect_identical(c(length(causal_order(advised)), free_count(advised)), c(25L, 5L))
    expect_false(grepl("rounding", printed(advised)))
  }
  expect_text(warning)
  expect_refusal(paralingam(X), "constant_column")
})

test_that("an estimator without a tolerance warns too, and rescaling ends the warning", {
  X <- transform(diamond_data(), field = 1e-13 * sin(1:2000))
  expect_caution(sparse_lingam(X), "rounding")
  fit <- expect_silent(paralingam(transform(X, field = 1e13 * field)))
  expect_identical(arcs_of(fit), arcs_of(quiet(paralingam(X))))
})

test_that("a table saved with few decimals is advised a tolerance that finds its total", {
  X <- round(transform(diamond_data(), total = a + b + e), 6)
  warning <- expect_warning(paralingam(X), class = "paralingam_warning_near_collinear")
  expect_identical(free_count(tolerant(X, advised_tolerance(warning))), 5L)
})

test_that("rounding is found, and amounts in small units are not taken for it", {
  claims <- claim_simulations()
  withr::local_seed(1)
  for (noise in claims$noises[c("exponential", "Poisson", "zero-inflated")]) {
    expect_identical(claims$fluxes_called_rounding(5, noise), 1)
    expect_identical(claims$units_called_rounding(15, noise), 0)
  }
})
