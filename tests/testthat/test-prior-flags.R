test_that("a prior must be one, and name known variables", {
  X <- diamond_data()
  expect_refusal(paralingam(X, prior = prior_knowledge(sinks = c("D", "q"))), "unknown_variable")
  expect_refusal(paralingam(X, prior = diag(5)), "argument")
})

test_that("tiers bind even against the data, and leave the other variables free", {
  X <- chain_data()
  order <- causal_order(paralingam(X, prior = prior_knowledge(tiers = list("z", "y"))))
  expect_identical(setdiff(order, "x"), c("z", "y"))
  expect_same_fit(paralingam(X, prior = prior_knowledge(tiers = list("y", "z"))), paralingam(X))
})

test_that("exogenous variables come first without parents, and sinks last without children", {
  prior <- prior_knowledge(exogenous = c("b", "d"), sinks = c("a", "c"))
  fit <- quiet(paralingam(diamond_data(), prior = prior))
  expect_setequal(causal_order(fit)[1:2], c("b", "d"))
  expect_identical(causal_order(fit)[3], "e")
  expect_false(any(tidy(fit)$to %in% c("b", "d") | tidy(fit)$from %in% c("a", "c")))
})

test_that("bnlearn's blacklist of complete tiers is the same as those tiers", {
  skip_if_not_installed("bnlearn")
  prior <- prior_knowledge(blacklist = bnlearn::tiers2blacklist(pbc_tiers))
  expect_answer(paralingam(pbc_data(), prior = prior), "pbc_tiers")
})

test_that("a required arc is fitted by least squares with the rest", {
  X <- diamond_data()
  fit <- paralingam(X, prior = prior_knowledge(whitelist = c("e", "d")))
  expect_equal(adjacency_matrix(fit)[c("b", "c", "e"), "d"], coef(lm(d ~ b + c + e, X))[-1])
})

test_that("any prior is obeyed by every search, whatever the order of the columns", {
  withr::local_seed(1)
  for (round in 1:30) {
    X <- simulate_lingam(200, 8, "dense")$data
    belief <- sample(colnames(X))
    forward <- t(combn(belief, 2))[sample(28, 9), ]
    banned <- rbind(forward[4:6, ], forward[7:9, 2:1])
    prior <- prior_knowledge(list(belief[2:3], belief[6]), blacklist = banned,
                             whitelist = forward[1:3, ])
    edges <- sample(c("ols", "adaptive_lasso"), 1)
    fit <- quiet(paralingam(X, prior = prior, edges = edges))
    weights <- adjacency_matrix(fit)
    expect_true(all(weights[banned] == 0) && all(weights[forward[1:3, ]] != 0))
    expect_lt(max(match(belief[2:3], causal_order(fit))), match(belief[6], causal_order(fit)))
    search <- sample(c("threshold", "exhaustive"), 1)
    shuffled <- quiet(paralingam(X[, sample(8)], prior = prior, edges = edges, search = search))
    expect_same_fit(shuffled, fit, tolerance = 1e-9)
  }
})

test_that("true tiers raise the share of right orders", {
  skip_if_simulated_elsewhere()
  withr::local_seed(1)
  is_right <- replicate(100, {
    truth <- simulate_lingam(150, 8, "dense")
    agrees <- function(prior) {
      order <- causal_order(paralingam(truth$data, prior = prior, edges = "none"))
      all(truth$adjacency[order, order][lower.tri(diag(8))] == 0)
    }
    c(agrees(NULL), agrees(prior_knowledge(tiers = split(truth$order, rep(1:4, each = 2)))))
  })
  expect_gt(mean(is_right[2, ]), mean(is_right[1, ]) + 0.1)
})
