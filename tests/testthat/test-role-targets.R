with_targets <- list(sparse_lingam = sparse_lingam, additive_lingam = additive_lingam,
                     paralingam = paralingam)

shifts_of <- function(fit) {
  nodes <- model_of(fit)$nodes
  unlist(rlang::set_names(nodes$shifts %||% list(), if (!is.null(nodes$shifts)) nodes$name))
}

test_that("experiments orient a chain with Gaussian noise, however they are laid out", {
  designs <- list(many = rep(c("", "a", "b", "c"), c(300, 100, 100, 100)),
                  no_controls = rep(c("a", "b", "c", "d", "e"), 100),
                  several = rep(c("", "a;c", "b;e", "c;b"), 150),
                  one_row = c(character(300), "a", "b", "c", "d"))
  for (name in names(designs)) {
    X <- chain_experiment(designs[[name]])
    if (name == "one_row") X[301:304, c("a", "b", "c", "d")] <- -12 * upper.tri(diag(4), TRUE)
    for (estimator in with_targets[1:2]) {
      expect_identical(arcs_of(estimator(X, targets = "target")), chain_arcs, label = name)
    }
  }
})

for (name in names(with_targets)) {
  test_that(paste(name, "fits each equation to its own rows, beside covariates and shifts"), {
    target <- rep(c("", "a", "b", "c"), c(300, 100, 100, 100))
    age <- withr::with_seed(2, runif(600) + (target == "c"))
    X <- chain_experiment(target, skewed_noise, list(c = 2 * (target == "a")), age)
    # One level of the site is met only where c was set, and so is aliased in its equation.
    X <- data.frame(X, age, site = ifelse(seq_len(600) > 550, "far", c("north", "south")))
    fit <- with_targets[[name]](X, targets = "target", covariates = ~ age + site)
    expect_identical(arcs_of(fit), chain_arcs)
    expect_named(shifts_of(fit), "c.a")

    own <- lm(c ~ b + age + site + I(target == "a"), X, subset = target != "c")
    expect_coefficients(subset(tidy(fit, conf.int = TRUE), to == "c"), own, "b")
    expect_equal(unname(shifts_of(fit)), unname(coef(own)[5]))
    expect_equal(unname(residuals(fit)[, "c"]), c(unname(residuals(own)), rep(NA, 100)))
    expect_equal(augment(fit, X)$.resid_c, augment(fit)$.resid_c)
    expect_coefficients(subset(covariate_effects(fit), to == "c" & term == "age"), own, "age")
    variable <- subset(summary(fit)$variables, variable == "c")
    expect_equal(c(variable$sigma, variable$r.squared), c(sigma(own), summary(own)$r.squared),
                 tolerance = 1e-3)
    whole <- lm(d ~ c + age + site, X)
    expect_equal(unname(residuals(fit)[, "d"]), unname(residuals(whole)))
    expect_equal(subset(summary(fit)$variables, variable == "d")$sigma, sigma(whole))
    expect_near(total_effects(fit, "a", "d")$estimate, 1, 0.15)

    # Rows without the column are controls.
    expect_equal(predict(fit, X)[301:400, "c"] - predict(fit, X[-6])[301:400, "c"],
                 rep(unname(shifts_of(fit)), 100), ignore_attr = TRUE)
    drawn <- simulate(fit, 4000, seed = 1, intervene = list(age = 0, site = "north"))
    expect_near(colMeans(drawn[c("a", "b", "c")]), numeric(3), 0.45)
    expect_identical(tidy(update(fit)), tidy(fit))
  })
}

test_that("paralingam() has the order of the unperturbed rows, and needs enough of them", {
  X <- simulated_experiment(1, 12, 300, 50, noise = "skewed")$data
  fit <- paralingam(X, targets = "target")
  expect_identical(causal_order(fit), causal_order(paralingam(X[X$target == "", 1:12])))
  expect_identical(causal_order(update(fit, edges = "none")), causal_order(fit))
  expect_refusal(paralingam(X[-(1:290), ], targets = "target"), "too_few_rows")
  expect_caution(paralingam(X[-(1:280), ], targets = "target"), "few_rows")
  expect_error(bootstrap_lingam(quiet(paralingam(X[-(1:282), ], targets = "target"))),
               "18 unperturbed rows", class = "paralingam_error_too_few_rows")
})

test_that("a two-valued target's equation is glm()'s in its own rows", {
  X <- chain_experiment(rep(c("", "b", "c"), c(500, 100, 150)))
  X$c <- withr::with_seed(1, ifelse(X$target == "c", 1, rbinom(750, 1, plogis(X$b))))
  X$d <- withr::with_seed(2, 2 * X$c + rnorm(750))
  fit <- sparse_lingam(X, targets = "target")
  expect_identical(arcs_of(fit), chain_arcs)
  own <- glm(c ~ b, binomial, X, subset = target != "c")
  expect_equal(coef(fit)["b", "c"], coef(own)[["b"]], tolerance = 1e-5)
  expect_equal(unname(fitted(fit)[1:600, "c"]), unname(fitted(own)), tolerance = 1e-5)
})

test_that("a knockout's zeros are no floor and no code, and categories can be shifted", {
  X <- chain_experiment(noise = skewed_noise)
  X$b <- ifelse(X$target == "b", 0, exp(X$b / 4))
  odds <- withr::with_seed(3, cbind(0, 2 * (X$target == "a"), 0) - log(rexp(1800)))
  X$e <- factor(letters[max.col(odds)])
  expect_no_warning(fit <- additive_lingam(X, targets = "target"))
  expect_identical(subset(variable_types(fit), variable == "b")$lower, -Inf)
  expect_true("e.a" %in% names(shifts_of(fit)))
  shares <- predict(fit, X, "e", type = "probability")[, "e.b"]
  expect_near(tapply(shares - (X$e == "b"), X$target == "a", mean), c(0, 0), 0.01)
})

test_that("priors and a limit on parents hold, and a shift is no parent", {
  target <- rep(c("", "a", "b", "c"), c(300, 100, 100, 100))
  X <- chain_experiment(target, skewed_noise, list(d = 3 * (target == "a"), a = target == "b"))
  prior <- prior_knowledge(exogenous = "a", sinks = "d", whitelist = c("e", "d"),
                           blacklist = c("b", "c"), tiers = list("b", "c"))
  for (estimator in with_targets) {
    fit <- quiet(estimator(X, targets = "target", prior = prior))
    expect_true(all(c("a b", "e d") %in% arcs_of(fit)))
    expect_false(any(c("b c", "c b") %in% arcs_of(fit)))
    expect_true(all(c("d.a", "a.b") %in% names(shifts_of(fit))))
  }
  fit <- sparse_lingam(X, targets = "target", max_parents = 1)
  expect_identical(arcs_of(fit), chain_arcs)
  expect_near(shifts_of(fit)[c("d.a", "a.b")], c(3, 1), 0.35)
})

test_that("the graph depends neither on threads, nor on units, nor on the order of the table", {
  X <- simulated_experiment(2, 25, 200, 30, targeted = 0.6, together = 2, off_target = 0.05,
                            noise = "skewed")$data
  other <- withr::with_seed(1, X[sample(nrow(X)), sample(ncol(X))])
  other[c("v1", "v2")] <- list(other$v1 * 1e150, other$v2 * 1e-100)
  for (estimator in with_targets) {
    fit <- quiet(estimator(X, targets = "target", threads = 1))
    expect_same_fit(quiet(estimator(X, targets = "target", threads = 2)), fit)
    expect_identical(arcs_of(quiet(estimator(other, targets = "target"))), arcs_of(fit))
  }
})

test_that("experiments refute the edges that a hidden cause makes", {
  withr::local_seed(1)
  target <- rep(c("", "x", "y"), c(1000, 100, 100))
  hidden <- 2 * skewed_noise(1200)
  X <- data.frame(x = hidden + runif(1200) - 4 * (target == "x"),
                  y = hidden + runif(1200) - 4 * (target == "y"), target)
  expect_length(arcs_of(sparse_lingam(X[1:2])), 1)
  for (estimator in with_targets[1:2]) {
    expect_length(arcs_of(quiet(estimator(X, targets = "target"))), 0)
  }
  required <- sparse_lingam(X, targets = "target", prior = prior_knowledge(whitelist = c("x", "y")))
  expect_identical(arcs_of(required), "x y")
  checks <- check_edges(paralingam(X, targets = "target"))
  expect_true(checks$refuted)
  expect_match(printed(checks), "Experiments speak against")
})

test_that("a hidden cause of most genes is noticed, and a principal component takes it out", {
  known <- simulated_experiment(4, 60, 300, 30, targeted = 0.25, noise = "skewed", hidden = 0.8)
  X <- known$data
  fit <- quiet(sparse_lingam(X, targets = "target"))
  expect_false(check_assumptions(fit)$independent)
  X$first <- prcomp(X[1:60], scale. = TRUE)$x[, 1]
  adjusted <- quiet(sparse_lingam(X, targets = "target", covariates = ~ first))
  expect_gt(compare_graphs(adjusted, known$adjacency)$f1,
            compare_graphs(fit, known$adjacency)$f1 + 0.2)
})

test_that("Gaussian noise is not held against the directions that experiments settle", {
  fit <- sparse_lingam(chain_experiment(), targets = "target")
  expect_match(c(printed(fit), printed(check_assumptions(fit))), "except where experiments settle")
})

test_that("the likelihood counts each equation's own rows, in new rows too", {
  X <- chain_experiment()
  fit <- sparse_lingam(X, targets = "target")
  new <- chain_experiment(seed = 2)
  # Standard Gaussian noise in 2,700 of the 3,000 cells.
  for (value in list(logLik(fit), logLik(fit, new))) {
    expect_near(c(value) / 2700, -(1 + log(2 * pi)) / 2, 0.05)
    expect_identical(nobs(value), 600L)
  }
  expect_lt(expect_caution(logLik(fit, new[-6]), "no_targets"), logLik(fit, new) - 100)
})

test_that("a dose that varies only where it was given is a cause, and has no density", {
  withr::local_seed(1)
  target <- rep(c("", "dose"), 200)
  dose <- runif(400, 1, 3) * (target == "dose")
  X <- data.frame(dose, level = dose + rnorm(400), target)
  for (estimator in with_targets[1:2]) {
    fit <- estimator(X, targets = "target")
    expect_identical(arcs_of(fit), "dose level")
    expect_near(c(logLik(fit), logLik(fit, X)) / 400, rep(-(1 + log(2 * pi)) / 2, 2), 0.1)
    expect_identical(unique(simulate(fit, 20)$dose), 0)
  }
  expect_error(paralingam(X, targets = "target"), "constant in the unperturbed rows")
})

test_that("interventions are on the unperturbed rows", {
  fit <- sparse_lingam(chain_experiment(), targets = "target")
  effect <- intervention_effects(fit, list(a = 1), "d")
  expect_near(c(effect$reference, effect$estimate), c(0, 1), 0.25)
})

test_that("a target that did not move is named, and one that was only randomised is not", {
  X <- chain_experiment()
  X$target[1:50] <- "e"
  fit <- expect_caution(sparse_lingam(X, targets = "target"), "unmoved_target")
  expect_match(printed(fit), '! The target "e" did not clearly move')
  X$e[1:50] <- 3 * X$e[1:50]
  expect_no_warning(sparse_lingam(X, targets = "target"))
})

test_that("a resample has every condition, in its share", {
  target <- c(rep(c("", "a", "b"), c(60, 20, 6)), "c", "d")
  fit <- quiet(sparse_lingam(chain_experiment(target), targets = "target"))
  for (sampling in c("halves", "rows")) {
    boot <- withr::with_seed(1, quiet(bootstrap_lingam(fit, 10, sampling = sampling)))
    rows <- lapply(boot$seeds, replicate_rows(boot, 1))
    sizes <- if (sampling == "rows") c(60, 20, 6, 1, 1) else c(30, 10, 3, 1, 1)
    for (drawn in rows) expect_equal(c(table(target[drawn])), sizes, ignore_attr = TRUE)
    expect_length(unique(rows), 10)
    expect_identical(replicate_drawer(boot, 1)(boot$seeds[3])$row_names, rows[[3]])
    if (sampling == "halves") expect_identical(sort(intersect(rows[[1]], rows[[2]])), 87:88)
  }
  dishes <- c(rep(1:43, each = 2), 44, 45)
  boot <- quiet(bootstrap_lingam(fit, 4, cluster = dishes))
  drawn <- replicate_rows(boot, 1)(boot$seeds[1])
  expect_equal(c(table(target[drawn])), c(30, 10, 2, 1, 1), ignore_attr = TRUE)
  expect_true(all(table(dishes[drawn])[1:21] == 2))

  lone <- quiet(sparse_lingam(chain_experiment(c(character(20), letters[1:5])), targets = "target"))
  expect_caution(withr::with_seed(1, bootstrap_lingam(lone, 4)), "lone_rows")
})

test_that("weights are unbiased and their intervals cover, and the checks raise few alarms", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  claims <- experiment_simulations()
  weights <- claims$experiment_weight_claims(12, sparse_lingam, noise = "zeros", off_target = 0.1)
  expect_lt(max(abs(weights[c("bias", "bias_into_targets")])), 0.04)
  expect_gt(weights[["coverage"]], 0.88)
  checks <- claims$experiment_check_claims(12, noise = "skewed", off_target = 0.1)
  expect_lte(max(checks[1:3]), 0.25)
  expect_gt(checks[["by_experiment"]], 0.5)
  expect_lt(checks[["turned_round"]], 0.03)
})

test_that("one knockout for each gene beats the plain z-score", {
  known <- withr::with_seed(11, experiment_simulations()$draw_knockouts(60, measured = 0.05))
  z <- scale(known$data[1:60])[match(colnames(known$adjacency), known$data$target), ]
  plain <- compare_graphs(`dimnames<-`(abs(z) > 3.5, dimnames(known$adjacency)), known$adjacency)
  fit <- quiet(sparse_lingam(known$data, targets = "target"))
  expect_gt(compare_graphs(fit, known$adjacency)$f1, plain$f1 + 0.05)
})
