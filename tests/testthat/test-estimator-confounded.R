for (method in c("refit", "rcd")) {
  confounded <- function(X, ...) confounded_lingam(X, ..., method = method)

  test_that(paste(method, "finds a hidden cause, and drops the edges that it had induced"), {
    X <- frailty_data()
    expect_gt(length(arcs_of(paralingam(X))), 1)
    fit <- confounded(X)
    expect_identical(arcs_of(fit), "dose marker")
    expect_near(tidy(fit)$estimate, 1, 0.08)
    expect_identical(pair_names(fit), "falls marker")
    expect_named(confounded_pairs(fit), c("first", "second", "verdict", "p.value"))
    expect_identical(confounded_pairs(fit)$verdict, "dependent")
    expect_equal(igraph::ecount(fit), 1)
  })

  test_that(paste(method, "has the plain graph when nothing is hidden, or nothing is joined"), {
    fit <- confounded(diamond_data())
    expect_identical(arcs_of(fit), c("a b", "a c", "b d", "c d"))
    expect_identical(nrow(confounded_pairs(fit)), 0L)
    expect_match(printed(fit), "No pair shows a hidden common cause")
    for (columns in list("a", c("a", "e"))) {
      expect_identical(glance(confounded(diamond_data()[columns]))[c("edges", "pairs")],
                       data.frame(edges = 0L, pairs = 0L))
    }
  })

  test_that(paste(method, "does not depend on the columns' order, units or names, or on threads"), {
    X <- withr::with_seed(1, claim_simulations()$draw_hidden(2000, 8, 2, list(rexp))$data)
    fit <- confounded(X, threads = 1)
    expect_gt(length(pair_names(fit)), 0)
    other <- confounded(1e100 * X[, 8:1], threads = 2)
    expect_identical(pair_names(other), pair_names(fit))
    expect_equal(by_arc(tidy(other), "estimate"), by_arc(tidy(fit), "estimate"))
    odd <- confounded(rlang::set_names(frailty_data(), odd_names[1:3]))
    expect_setequal(unlist(confounded_pairs(odd)[1:2]), odd_names[c(1, 3)])
    expect_match(printed(odd), odd_names[2], fixed = TRUE)
  })

  test_that(paste(method, "takes a prior and covariates, and fits the weights around a pair"), {
    fit <- front_door_fit(method = method)
    expect_identical(pair_names(fit), "x y")
    expect_identical(arcs_of(fit), c("m y", "x m", "y z"))
    expect_near(by_arc(tidy(fit), "estimate"), c(0.5, 1, 1), 0.07)
    X <- transform(diamond_data(), e = e + a)
    apart <- confounded(X, prior = prior_knowledge(exogenous = c("a", "e")))
    expect_identical(pair_names(apart), character())
    expect_false(any(c("a e", "e a") %in% arcs_of(apart)))
  })

  test_that(paste(method, "keeps a required edge within a pair, and gives no effect along it"), {
    prior <- prior_knowledge(whitelist = c("marker", "falls"))
    fit <- expect_caution(confounded(frailty_data(), prior = prior), "confounded_edge")
    expect_true("marker falls" %in% arcs_of(fit))
    expect_true("falls marker" %in% pair_names(fit))
    expect_identical(quiet(total_effects(fit, "marker", "falls"))$estimate, NA_real_)
  })
}

test_that("RCD leaves undecided what Gaussian noise cannot tell", {
  X <- withr::with_seed(1, claim_simulations()$draw_chain(rnorm, 1000, 2))
  fit <- confounded_lingam(X, method = "rcd")
  expect_identical(confounded_pairs(fit)$verdict, "undecided")
  expect_identical(arcs_of(fit), character())
})

test_that("what cannot be fitted is refused", {
  X <- diamond_data(200)
  expect_refusal(confounded_lingam(X, method = "parce"), "argument")
  expect_refusal(confounded_lingam(X, alpha = 1), "argument")
  expect_refusal(confounded_lingam(transform(X, dead = d > 8), outcome = "dead"), "outcome")
  expect_refusal(confounded_lingam(transform(X, total = a + e), method = "rcd"), "collinear")
  expect_refusal(confounded_lingam(simulated(1, 200, 61)$data, method = "rcd"),
                 "too_many_variables")
  expect_refusal(confounded_pairs(paralingam(X)), "no_pairs")
  expect_refusal(bootstrap_lingam(confounded_lingam(X), sampling = "rows"), "repeated_rows")
})

test_that("imputations are refused", {
  skip_if_not_installed("mice")
  X <- transform(diamond_data(100), e = replace(e, 1:5, NA))
  imputed <- withr::with_seed(1, mice::mice(X, 2, maxit = 1, printFlag = FALSE))
  expect_refusal(confounded_lingam(imputed), "imputations")
})

test_that("hidden causes among ten variables are found", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  accuracy <- claim_simulations()$hidden_accuracy
  expect_true(all(accuracy(80, "refit")[1:4] >= c(0.8, 0.95, 0.85, 0.68)))
  expect_lte(accuracy(30, "refit", hidden = 0)[["false_pairs"]], 0.3)
  # RCD's precisions are within 0.02 of these, so they take more tables.
  expect_true(all(accuracy(400, "rcd")[1:3] >= c(0.65, 0.88, 0.85)))
})
