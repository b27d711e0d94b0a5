levelled_panel <- function(..., seed = 1) {
  withr::with_seed(seed, claim_simulations()$draw_levelled_panel(runif, ...))
}

panel_fit <- function(X = levelled_panel(), ...) {
  var_lingam(X, id = "id", time = "visit", subject_effects = TRUE, ...)
}

lagged_arcs <- function(fit) with(tidy(fit), sort(paste(from, to, lag)))

true_panel_arcs <- c("a b 0", "b b 1", "c a 1", "c c 1")

test_that("the warning of levels points to subject effects, which find the true graph", {
  X <- levelled_panel()
  expect_warning(pooled <- var_lingam(X, id = "id", time = "visit"), "subject_effects = TRUE")
  expect_true("a a 1" %in% lagged_arcs(pooled))
  expect_identical(lagged_arcs(expect_silent(panel_fit(X))), true_panel_arcs)
})

test_that("short panels give unbiased weights, few false edges and honest intervals", {
  skip_if_simulated_elsewhere()
  claims <- claim_simulations()
  for (kept in c(1, 0.9)) {
    shares <- withr::with_seed(1, claims$panel_claims(12, runif, kept))
    expect_near(shares[c("unpruned_0", "weight_0.3", "weight_0.5")], c(0, 0.3, 0.5), 0.05)
    expect_lte(shares[["absent_found"]], 0.1)
    expect_gte(shares[["oriented"]], 0.95)
    expect_gte(shares[["covered"]], 0.85)
  }
})

test_that("neither the levels, the order of the rows nor evenly spaced dates change the fit", {
  X <- levelled_panel()
  fit <- panel_fit(X)
  same <- function(X) {
    fields <- c("from", "to", "lag", "estimate", "std.error")
    expect_equal(tidy(panel_fit(X), conf.int = TRUE)[fields], tidy(fit, conf.int = TRUE)[fields],
                 tolerance = 1e-6)
  }
  same(transform(X, a = a + 10 * sin(id), c = c + id / 10))
  same(X[withr::with_seed(1, sample(1500)), ])
  same(transform(X, id = paste0("P", id), visit = as.Date("2020-01-01") + id + 28 * visit))
  X$visit <- as.Date("2020-01-01") + 30 * X$visit + (X$id * X$visit) %% 7
  expect_refusal(panel_fit(X), "uneven_dates")
})

test_that("a covariate that varies with time has an effect, and a fixed one is absorbed", {
  X <- transform(levelled_panel(), arm = id %% 2 == 0, dose = withr::with_seed(2, runif(1500)))
  X$a <- X$a + 2 * X$dose
  X$b <- X$b + 5 * X$arm
  fit <- panel_fit(X, covariates = ~ arm + dose)
  expect_match(printed(fit), "Absorbed by the subjects' own levels.*armTRUE")
  effects <- subset(covariate_effects(fit), to == "a")
  expect_true(is.na(effects$estimate[1]))
  expect_true(effects$conf.low[2] < 2 && 2 < effects$conf.high[2])
})

test_that("a prior reaches lagged edges, so an edited table can be passed back", {
  fit <- panel_fit()
  edges <- tidy(fit)
  banned <- edges$from == "c" & edges$to == "a"
  required <- rbind(edges[!banned, c("from", "to", "lag")], list("b", "c", 1))
  prior <- prior_knowledge(blacklist = edges[banned, ], whitelist = required)
  arcs <- lagged_arcs(quiet(panel_fit(prior = prior)))
  expect_true("b c 1" %in% arcs && !"c a 1" %in% arcs)
})

test_that("the bootstrap draws whole subjects, and agrees with the standard errors", {
  X <- levelled_panel()
  fit <- panel_fit(X)
  boot <- withr::with_seed(1, bootstrap_lingam(fit, 30))
  expect_match(printed(boot), "subjects")
  effects <- lapply(list(fit, boot), total_effects, "c", "a", lag = 1)
  expect_near(effects[[2]]$std.error / effects[[1]]$std.error, 1, 0.4)
  expect_refusal(bootstrap_lingam(fit, cluster = X$visit), "split_subject")
})

test_that("predictions use a known subject's levels", {
  X <- levelled_panel()
  fit <- panel_fit(X)
  expect_lt(sd(predict(fit, X)[, "c"] - X$c, na.rm = TRUE), 1.1)
  stranger <- expect_caution(predict(fit, transform(X, id = -id)), "unknown_subject")
  expect_gt(sd(stranger[, "c"] - X$c, na.rm = TRUE), 1.5)
})

test_that("too few visits, and a correction with no solution, are reported", {
  X <- levelled_panel()
  expect_refusal(panel_fit(X[X$visit <= 2, ]), "too_few_visits")
  expect_match(capture_warnings(panel_fit(X[X$visit <= 3, ])), "only 2 visits", all = FALSE)
  walks <- transform(X, c = ave(c - ave(c, id), id, FUN = cumsum))
  unsolved <- expect_caution(panel_fit(walks), "no_correction")
  expect_false(search_stats(unsolved)$converged)
  expect_true(all(is.na(quiet(tidy(unsolved, conf.int = TRUE))$std.error)))
})

test_that("what subject effects cannot fit is refused", {
  X <- levelled_panel()
  expect_refusal(var_lingam(X[3:5], subject_effects = TRUE), "argument")
  expect_refusal(panel_fit(X, lags = "bic"), "argument")
  expect_refusal(panel_fit(X, lags = 70), "too_many_variables")
  expect_refusal(panel_fit(transform(X, height = sin(id))), "no_innovation")
  expect_refusal(panel_fit(transform(X, age = 50 + sin(id) + visit)), "collinear")
})
