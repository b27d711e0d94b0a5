test_that("each problem is named, and printed in words that rule nothing out", {
  checks <- check_edges(paralingam(flawed_data()))
  expect_identical(by_arc(checks, "problem"),
                   c(`x curved` = "curvature", `x plain` = "none", `x spread` = "spread"))
  expect_snapshot_output(print(checks))
  expect_identical(class(tidy(checks)), "data.frame")
  expect_match(printed(checks[checks$to == "plain", ]), "1 edge.*cannot rule out a hidden")
  expect_match(printed(checks[c("from", "problem")]), "^ from problem 1 x")
})

test_that("dependence that is in neither the mean nor the spread is named as such", {
  withr::local_seed(1)
  x <- runif(2000, -1, 1)
  fit <- paralingam(cbind(x, y = x + sign(x) * (rexp(2000) - 1)),
                    prior = prior_knowledge(exogenous = "x"))
  expect_identical(check_edges(fit)$problem, "dependence")
})

test_that("an edge that curvature turned round is not vouched for", {
  X <- withr::with_seed(1, claim_simulations()$draw_pair("curvature", rnorm, 2000))
  fit <- paralingam(X, prior = prior_knowledge(tiers = list("y", "x")))
  expect_match(printed(check_edges(fit)), "prior.*curved")
  model <- replace(model_of(fit), "prior", list(NULL))
  checks <- check_edges(new_fit(model))
  expect_identical(c(checks$oriented_by, checks$problem), c("nothing", "curvature"))
  expect_match(printed(checks), "Turned round")
  expect_match(unlist(lapply(drawn(plot(checks), "C_title"), `[[`, 1)), "reverse|nothing")
})

test_that("a direction rests on the prior, the structure, the noise or nothing", {
  X <- diamond_data()
  expect_identical(by_arc(check_edges(paralingam(X)), "oriented_by"),
                   c(`a b` = "noise", `a c` = "noise", `b d` = "structure", `c d` = "structure"))
  # What the prior gives is passed on along a chain.
  checks <- check_edges(paralingam(chain_data(), prior = prior_knowledge(exogenous = "x")))
  expect_identical(checks$oriented_by, c("prior", "structure"))
  gaussian <- withr::with_seed(1, claim_simulations()$draw_chain(rnorm, 1000, 2))
  expect_match(printed(check_edges(paralingam(gaussian))), "Nothing settles the direction")
  backward <- paralingam(chain_data()[, c("x", "y")], prior = prior_knowledge(sinks = "x"))
  expect_match(printed(check_edges(backward)), "The noise favours the reverse of \"y\" -> \"x\"")
})

test_that("the edges of the structure are those that pcalg directs in the equivalence class", {
  skip_if_simulated_elsewhere()
  skip_if_not_installed("pcalg")
  withr::local_seed(1)
  draw <- claim_simulations()$draw_hidden
  edges <- do.call(rbind, lapply(1:15, function(table) {
    fit <- paralingam(draw(2000, 7, 0, list(runif))$data, penalty = 3)
    checks <- check_edges(fit)
    classes <- methods::as(pcalg::dag2cpdag(igraph::as_graphnel(as.igraph(fit, "none"))), "matrix")
    data.frame(by = checks$oriented_by, is_directed = classes[cbind(checks$to, checks$from)] == 0)
  }))
  expect_true(all(edges$is_directed[edges$by == "structure"]))
  # The rest are in triples too weak for the data to bear out.
  expect_gte(mean(edges$by[edges$is_directed] == "structure"), 0.85)
})

test_that("the ratio is that of the plain entropies", {
  X <- apply(chain_data()[, c("x", "y")], 2, unit)
  entropy <- function(cause, effect) {
    reference_entropy(cause) + reference_entropy(unit(effect - mean(cause * effect) * cause))
  }
  expect_equal(check_edges(paralingam(X))$log_ratio,
               nrow(X) * (entropy(X[, 2], X[, 1]) - entropy(X[, 1], X[, 2])))
})

test_that("covariates are allowed for, and an outcome's equation is tested for curvature", {
  X <- cohort_data("dead", n = 1000)
  checks <- check_edges(cohort_fit(X, outcome = "dead"))
  expect_identical(checks$oriented_by, c("noise", "noise", "prior"))
  expect_identical(unique(checks$problem), "none")
  X$dead <- withr::with_seed(1, rbinom(1000, 1, plogis(X$b + 2 * tanh(X$b)^2 - 1)))
  checks <- check_edges(cohort_fit(X, outcome = "dead"))
  expect_identical(by_arc(checks, "problem")[["b dead"]], "curvature")
  skip_if_not_installed("survival")
  cox <- cohort_fit(cohort_data(c("time", "status")), outcome = ~ survival::Surv(time, status))
  expect_identical(check_edges(cox)$problem, rep("none", 3))
  expect_length(drawn(plot(check_edges(cox)), "C_plot_new"), 6)
})

test_that("time orients lagged edges, and what cannot be tested says so", {
  checks <- check_edges(var_lingam(series_data()))
  expect_identical(checks$oriented_by == "prior", checks$lag > 0)
  long <- withr::with_seed(1, claim_simulations()$draw_levelled_panel(runif, 200))
  checks <- check_edges(var_lingam(long, id = "id", time = "visit", subject_effects = TRUE))
  expect_identical(is.na(checks$problem), checks$lag > 0)
  checks <- check_edges(quiet(paralingam(transform(diamond_data(300), total = a + e))))
  expect_identical(sum(is.na(checks$problem)), 2L)
  expect_match(printed(checks), "not tested")
})

test_that("visits and groups keep their own rows", {
  long <- withr::with_seed(1, claim_simulations()$draw_levelled_panel(runif, 600, 2, level = 0))
  long <- transform(long, b = b + (visit == 2) * 0.3 * a^2)
  fit <- longitudinal_lingam(long, "id", "visit")
  checks <- check_edges(fit)
  expect_identical(with(checks, paste(from, to, visit, lag)[problem == "curvature"]), "a b 2 0")
  expect_identical(sum(drawn_text(plot(fit, checks = checks))$label == "C"), 1L)

  X <- transform(trial_data(), outcome = outcome + (arm == "drug") * marker^2)
  groups <- multigroup_lingam(X, "arm")
  checks <- check_edges(groups)
  expect_identical(paste(checks$group, checks$problem), c("placebo none", "drug curvature"))
  expect_false("C" %in% drawn_text(plot(groups$placebo, checks = checks))$label)
  expect_true("C" %in% drawn_text(plot(groups$drug, checks = checks))$label)
})

test_that("imputations and logistic equations can be checked", {
  checks <- check_edges(sparse_lingam(trial_data()))
  expect_identical(by_arc(checks, "log_ratio")[["arm outcome"]], NA_real_)
  skip_if_not_installed("mice")
  X <- transform(flawed_data(1000)[1:2], curved = replace(curved, 1:50, NA))
  imputed <- withr::with_seed(1, mice::mice(X, 2, maxit = 1, printFlag = FALSE))
  expect_identical(check_edges(paralingam(imputed))$problem, "curvature")
})

test_that("the findings are marked on the fit, and their residuals are drawn", {
  fit <- paralingam(rlang::set_names(flawed_data(), odd_names[c(1:3, 5)]))
  checks <- check_edges(fit)
  for (type in c("graph", "heatmap")) {
    labels <- drawn_text(plot(fit, type = type, checks = TRUE))$label
    expect_setequal(intersect(labels, c("C", "S", "D", "?")), c("C", "S"))
  }
  titles <- unlist(lapply(drawn(plot(checks), "C_title"), `[[`, 1))
  expect_setequal(sub(".*: ", "", titles), c("curvature", "spread", "Oriented by noise"))
  expect_refusal(plot(paralingam(chain_data()), checks = checks), "other_fit")
  expect_refusal(plot(checks[c("from", "to")]), "argument")
  expect_refusal(plot(checks, most = 7), "argument")
})

test_that("a fit without edges has nothing to check", {
  fit <- paralingam(diamond_data()[c("a", "e")])
  checks <- check_edges(fit)
  expect_identical(nrow(checks), 0L)
  expect_identical(printed(checks), "There is no edge to check.")
  expect_silent(drawn(list(plot(checks), plot(fit, checks = checks)), "C_text"))
  expect_refusal(check_edges(fit, alpha = 0), "argument")
})

test_that("flawed pairs are named, and valid ones are not", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  claims <- claim_simulations()
  share <- function(flaw, tables) {
    mean(vapply(claims$plain_noises, claims$pairs_named, numeric(1), tables = tables, flaw = flaw))
  }
  expect_gte(min(share("curvature", 6), share("spread", 8), share("hidden", 15)), 0.8)
  expect_lte(share("none", 20), 0.1)
  expect_gte(claims$triangles_named(5, runif, 1000, bend = 0.3)[["curved"]], 0.8)
})

test_that("Gaussian chains are oriented by nothing, and uniform ones by their noise", {
  withr::local_seed(1)
  oriented <- claim_simulations()$chains_oriented
  expect_gte(oriented(10, rnorm)[["nothing"]], 0.85)
  expect_lte(oriented(10, runif)[["nothing"]], 0.05)
})
