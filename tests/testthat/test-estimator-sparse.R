# age -> smokes (log odds 1.5) -> marker (2), and marker -> score (-1).
mixed_data <- function(n = 2000) {
  withr::local_seed(1)
  age <- runif(n, -2, 2)
  smokes <- rbinom(n, 1, plogis(-0.5 + 1.5 * age))
  marker <- 2 * smokes + rexp(n)
  data.frame(marker, smokes, score = runif(n, -2, 2) - marker, age)
}

test_that("the graph is found from few rows, and from more variables than rows", {
  short <- simulated(1, 150, 100, "random")
  expect_gt(f1_of(expect_silent(sparse_lingam(short$data)), short), 0.85)
  wide <- simulated(1, 200, 400, "random")
  fit <- expect_silent(sparse_lingam(wide$data))
  expect_gt(f1_of(fit, wide), 0.85)
  expect_false(grepl("unreliable", printed(fit)))
})

test_that("noise gives few edges, however few the rows", {
  withr::local_seed(1)
  noises <- claim_simulations()$noises
  for (noise in noises[c("uniform", "Poisson", "zero-inflated", "log-normal")]) {
    expect_lt(nrow(tidy(quiet(sparse_lingam(matrix(noise(100 * 200), 100))))), 10)
  }
  expect_lte(nrow(tidy(sparse_lingam(matrix(runif(12 * 1000), 12)))), 3)
})

test_that("permuted genes give next to no edges", {
  withr::local_seed(1)
  counts <- as.matrix(public_data("pbmc_counts_700x765.csv.gz"))
  edges <- function(X) nrow(tidy(quiet(sparse_lingam(apply(X, 2, sample)))))
  expect_lte(edges(public_data("pbmc_lognorm_700x200.csv")), 3)
  expect_lte(edges(log1p(1e4 * counts / rowSums(counts))), 15)
})

test_that("the score and the likelihood are those of their plain definitions", {
  X <- as.matrix(mixed_data(500))
  fit <- sparse_lingam(X)
  base <- model_of(fit)$diagnostics$base_price
  expect_equal(glance(fit)$score, reference_score(X, coef(fit) != 0, base), tolerance = 1e-9)

  linear <- residuals(fit)[, c("marker", "score", "age")]
  entropies <- log(apply(linear, 2, deviation)) +
    apply(apply(linear, 2, unit), 2, reference_entropy)
  logistic <- logLik(glm(smokes ~ age, binomial, as.data.frame(X)))
  expect_equal(c(logLik(fit)), c(logistic) - 500 * sum(entropies))
  expect_identical(glance(fit)$logLik, c(logLik(fit)))
  expect_equal(BIC(fit), -2 * c(logLik(fit)) + 10 * log(500))
})

test_that("the search usually reaches the best of all graphs on five variables", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  dags <- all_dags(5)
  expect_identical(nrow(dags), 29281L)
  gaps <- vapply(1:40, function(table) {
    graph <- c("random", "dense", "sparse")[1 + table %% 3]
    X <- simulate_lingam(c(60, 300)[1 + table %% 2], 5, graph)$data
    fit <- sparse_lingam(X)
    glance(fit)$score - least_score(X, dags, model_of(fit)$diagnostics$base_price)
  }, 1)
  expect_gt(min(gaps), -1e-6)
  expect_gte(mean(gaps < 1e-6), 0.85)
})

test_that("threads, units and the order of rows and columns change nothing", {
  withr::local_seed(1)
  for (shape in list(c(300, 15), c(120, 150))) {
    X <- simulate_lingam(shape[1], shape[2], "random")$data
    X[, 2] <- X[, 2] > 0
    seed <- .Random.seed
    fit <- quiet(sparse_lingam(X, threads = 1))
    expect_identical(.Random.seed, seed)
    expect_same_fit(quiet(sparse_lingam(X, threads = 2)), fit)
    expect_same_fit(quiet(sparse_lingam(X[sample(nrow(X)), sample(ncol(X))])), fit, 1e-7)
    units <- 10^runif(ncol(X), -100, 100)
    scaled <- quiet(sparse_lingam((X + 100) * rep(units, each = nrow(X))))
    expect_equal(tidy(scaled)[-3], tidy(fit)[-3], tolerance = 1e-7)
  }
})

test_that("every kind of prior is obeyed", {
  withr::local_seed(1)
  for (round in 1:20) {
    X <- simulate_lingam(c(22, 200)[1 + round %% 2], 12, "dense")$data
    belief <- sample(colnames(X))
    forward <- t(combn(belief[3:10], 2))[sample(28, 9), ]
    banned <- rbind(forward[4:6, ], forward[7:9, 2:1])
    prior <- prior_knowledge(list(belief[3:4], belief[7]), belief[1:2], belief[11:12], banned,
                             forward[1:3, ])
    fit <- sparse_lingam(X, prior = prior, max_parents = 3)
    is_edge <- adjacency_matrix(fit) != 0
    place <- match(belief, causal_order(fit))
    expect_true(all(!is_edge[banned], is_edge[forward[1:3, ]], colSums(is_edge) <= 3,
                    !is_edge[, belief[1:2]], !is_edge[belief[11:12], ],
                    place[1:2] <= 2, place[11:12] >= 11, place[3:4] < place[7]))
  }
  expect_identical(nrow(tidy(sparse_lingam(X, max_parents = 0))), 0L)
  expect_identical(nrow(tidy(sparse_lingam(X, penalty = .Machine$double.xmax))), 0L)
  expect_refusal(sparse_lingam(diamond_data(), prior = prior_knowledge(whitelist = c("a", "b")),
                               max_parents = 0), "prior_conflict")
  closed <- quiet(sparse_lingam(X, prior = prior_knowledge(sinks = colnames(X))))
  expect_identical(nrow(tidy(closed)), 0L)
})

test_that("a two-valued variable gets the equation of glm(), however it is written", {
  X <- mixed_data()
  fit <- expect_silent(sparse_lingam(X))
  expect_identical(arcs_of(fit), c("age smokes", "marker score", "smokes marker"))
  expected <- glm(smokes ~ age, binomial, X)
  edge <- tidy(fit, conf.int = TRUE)[1, ]
  expect_identical(edge$scale, "log odds")
  expect_equal(c(edge$estimate, edge$std.error), coef(summary(expected))["age", 1:2],
               ignore_attr = TRUE, tolerance = 1e-6)
  expect_equal(fitted(fit)[, "smokes"], unname(fitted(expected)))
  for (column in list(X$smokes == 1, factor(X$smokes, 0:2, c("never", "ever", "unused")),
                      c("no", "yes")[X$smokes + 1])) {
    coded <- replace(X, "smokes", list(column))
    expect_same_fit(sparse_lingam(coded), fit)
    expect_identical(predict(sparse_lingam(coded), coded[1:3, ]), predict(fit, X[1:3, ]))
  }
  expect_refusal(predict(sparse_lingam(coded), transform(coded, smokes = "often")), "new_level")
  numbered <- sparse_lingam(transform(X, smokes = factor(smokes + 1)))
  for (column in list(X$smokes, X$smokes + 1)) {
    expect_identical(predict(numbered, replace(X, "smokes", list(column))), predict(fit, X))
  }
  expect_equal(fitted(sparse_lingam(transform(X, smokes = smokes + 1)))[, "smokes"],
               fitted(fit)[, "smokes"] + 1)
  expect_error(sparse_lingam(transform(X, smokes = c("1.5", "*"))), "na.strings")
})

test_that("verbs treat a logistic equation rightly, or refuse it with the reason", {
  X <- mixed_data()
  fit <- sparse_lingam(X)
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 20))
  for (x in list(fit, boot)) {
    expect_near(total_effects(x, "smokes", c("marker", "score"))$estimate, c(2, -2), 0.15)
    expect_warning(effects <- total_effects(x, "age"), class = "paralingam_warning_logistic_path")
    expect_identical(effects$estimate, rep(NA_real_, 3))
  }
  expect_caution(total_effects(fit, "age", "score", method = "path"), "logistic_path")
  rows <- simulate(fit, 20000, seed = 1, intervene = list(age = 1))
  expect_setequal(rows$smokes, 0:1)
  expect_near(c(mean(rows$smokes), mean(rows$score)), c(plogis(1), -1 - 2 * plogis(1)), 0.07)
  expect_false("smokes" %in% check_assumptions(fit)$normality$variable)
  expect_refusal(as_lavaan(fit), "logistic")
  expect_error(as_bn_fit(fit), class = "paralingam_error_logistic")
  expect_error(as_gauss_pardag(fit), class = "paralingam_error_logistic")
  expect_identical(as_amat(fit)["smokes", "age"], 1)
  expect_match(printed(check_assumptions(quiet(sparse_lingam(X > 0.5)))), "not tested.*not tested")
})

test_that("separation gives finite weights and a warning", {
  X <- transform(diamond_data(300), high = a > 1)
  fit <- expect_caution(sparse_lingam(X), "separation")
  expect_true("a high" %in% arcs_of(fit))
  expect_lt(max(abs(tidy(fit)$standardized)), 20)
  expect_gt(mean((fitted(fit)[, "high"] > 0.5) == X$high), 0.97)
})

test_that("duplicates and totals are determined, and no parents, in tall and in wide tables", {
  for (shape in list(c(300, 8), c(100, 150))) {
    X <- simulated(1, shape[1], shape[2], "random")$data
    X <- cbind(X, copy = 1 - 2 * X[, 3], total = X[, 1] + X[, 2])
    expect_warning(fit <- sparse_lingam(X), "2 variables are exact",
                   class = "paralingam_warning_collinear")
    determined <- colnames(X)[igraph::V(fit)$determined]
    expect_true("copy" %in% determined && !any(determined %in% tidy(fit)$from))
    expect_lt(max(abs(residuals(fit)[, determined])), 1e-10)
    expect_warning(sparse_lingam(signif(X, 7)), class = "paralingam_warning_near_collinear")
  }
})

test_that("a prior that collinear columns cannot meet gives no effect", {
  X <- transform(diamond_data(200), copy = a)
  with_prior <- function(...) sparse_lingam(X, prior = prior_knowledge(...))
  expect_refusal(with_prior(exogenous = c("a", "copy")), "prior_determined")
  expect_error(with_prior(whitelist = cbind(c("a", "copy"), "d")),
               class = "paralingam_error_prior_determined")
  apart <- with_prior(blacklist = expand.grid(from = names(X), to = c("a", "copy")))
  expect_warning(effects <- total_effects(apart, c("a", "copy"), "b"),
                 class = "paralingam_warning_aliased_effect")
  expect_true(anyNA(effects$estimate) && all(effects$estimate %in% c(0, NA)))
})

test_that("the fluxes have their 63 determined variables", {
  fit <- quiet(sparse_lingam(public_data("ecoli_core_flux.csv.gz")))
  expect_identical(glance(fit)$determined, 63L)
})

test_that("the fluxes' determined variables do not hang on rounding", {
  skip_if_simulated_elsewhere()
  X <- public_data("ecoli_core_flux.csv.gz")
  withr::local_seed(1)
  counts <- replicate(3, glance(quiet(sparse_lingam(X[sample.int(nrow(X)), ])))$determined)
  expect_identical(counts, rep(63L, 3))
})

test_that("a sparse Matrix and a SummarizedExperiment give the fit of the plain table", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("SummarizedExperiment")
  X <- pmax(simulated(1, 80, 100, "random")$data, 0)
  fit <- sparse_lingam(X)
  expect_same_fit(sparse_lingam(Matrix::Matrix(X, sparse = TRUE)), fit)
  experiment <- function(...) SummarizedExperiment::SummarizedExperiment(list(...))
  expect_same_fit(sparse_lingam(experiment(t(X))), fit)
  expect_equal(predict(fit, experiment(t(X))), fitted(fit))
  expect_same_fit(expect_caution(sparse_lingam(experiment(logs = t(X), counts = exp(t(X)))),
                                 "several_assays"), fit)
})

test_that("what cannot be fitted is refused at once", {
  expect_refusal(sparse_lingam(chain_data(9)), "too_few_rows")
  expect_refusal(bootstrap_lingam(sparse_lingam(chain_data(19))), "too_few_rows")
  expect_error(sparse_lingam(cor(simulated(1, 99, 12)$data)),
               class = "paralingam_error_covariance_matrix")
  skip_if_not_installed("Matrix")
  expect_error(sparse_lingam(Matrix::sparseMatrix(1, 1, x = 1, dims = c(2e7, 2e4))),
               "needs about 11000 GB", class = "paralingam_error_memory")
})

test_that("halves are complementary, survive rare columns, and give intervals that cover", {
  skip_if_simulated_elsewhere()
  seeds <- withr::with_seed(1, half_resampling$seeds(3))
  expect_setequal(c(core_resample_half(seeds[1], 50L), core_resample_half(seeds[2], 50L)), 1:50)
  expect_false(identical(core_resample_half(seeds[1], 50L), core_resample_half(seeds[3], 50L)))
  rare <- transform(diamond_data(100), one = c(1, numeric(99)), two = c(1, 2, numeric(98)))
  boot <- withr::with_seed(1, bootstrap_lingam(quiet(sparse_lingam(rare)), 10))
  expect_identical(glance(boot)$degenerate, 0L)
  expect_true(all(is.finite(total_effects(boot, "a", "d")$estimate)))

  skip_on_cran()
  withr::local_seed(1)
  expect_gte(claim_simulations()$halves_cover(40, rexp, 60), 0.85)
})

test_that("nothing that a wide fit needs is of the size of its pairs", {
  skip_on_cran()
  skip_if(!capabilities("profmem"), "needs memory profiling")
  X <- withr::with_seed(1, matrix(rexp(60 * 3000), 60, dimnames = list(NULL, paste0("g", 1:3000))))
  X[, 2:3] <- 0.2 * X[, 2:3] + X[, 1]
  log <- withr::local_tempfile()
  Rprofmem(log, threshold = 3000^2 / 2)
  withr::defer(Rprofmem(NULL))
  prior <- prior_knowledge(list("g1", colnames(X)[-1]), c("g1"), colnames(X)[-(1:300)],
                           cbind(colnames(X)[-(1:3)], "g2"))
  fit <- quiet(sparse_lingam(X, prior = prior))
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 2))
  expect_match(printed(fit), "3,000 variables")
  expect_true("g2" %in% drawn_text(plot(fit, around = "g1"))$label)
  expect_identical(nrow(tidy(check_assumptions(fit))), nrow(tidy(fit, conf.int = TRUE)))
  expect_identical(dim(simulate(fit, 5, seed = 1)), dim(predict(fit, X[1:5, ])))
  for (x in list(fit, boot)) {
    into <- total_effects(x, to = "g2")
    expect_near(into$estimate[1], 1, 0.1)
    expect_equal(into$estimate[1], total_effects(x, from = "g1")$estimate[1])
    expect_identical(into$estimate[-(1:299)], numeric(2700))
  }
  Rprofmem(NULL)
  expect_identical(grep("^[0-9]", readLines(log), value = TRUE), character())
})
