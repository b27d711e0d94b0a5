test_that("arcs can be given in each of bnlearn's forms", {
  expected <- prior_knowledge(whitelist = data.frame(from = "a", to = "b"))
  forms <- list(c("a", "b"), cbind("a", "b"), cbind(to = "b", from = "a"),
                data.frame(To = "b", From = "a", stringsAsFactors = TRUE), c(to = "b", from = "a"))
  for (arcs in forms) expect_identical(prior_knowledge(whitelist = arcs), expected)
  expect_refusal(prior_knowledge(blacklist = c("a", "b", "c")), "argument")
  expect_refusal(prior_knowledge(tiers = c("a", "b")), "argument")
})

test_that("contradictions are named", {
  expect_refusal(prior_knowledge(whitelist = cbind(letters[1:4], letters[c(2:4, 1)])),
                 "prior_cycle")
  expect_refusal(prior_knowledge(whitelist = c("a", "a")), "prior_cycle")
  expect_refusal(prior_knowledge(list("a", "b"), whitelist = rbind(c("b", "c"), c("c", "a"))),
                 "prior_cycle")
  expect_refusal(prior_knowledge(blacklist = c("a", "b"), whitelist = c("a", "b")),
                 "prior_conflict")
  expect_refusal(prior_knowledge(exogenous = "b", whitelist = c("a", "b")), "prior_conflict")
  expect_refusal(prior_knowledge(tiers = list("a", c("a", "b"))), "prior_conflict")
})

test_that("a prior prints what it holds", {
  expect_snapshot_output(print(
    prior_knowledge(list("a", c("b", "c")), "a", "d", c("b", "c"), c("a", "b"))
  ))
})

test_that("the other columns of a table of arcs are used, or warned of", {
  arcs <- data.frame(from = "a", to = "b", lag = 0:1, estimate = 2)
  expect_match(printed(prior_knowledge(whitelist = arcs)), "and \"a\" -> \"b\" at lag 1")
  expect_identical(prior_knowledge(whitelist = arcs[1, ]), prior_knowledge(whitelist = c("a", "b")))
  expect_refusal(prior_knowledge(blacklist = arcs[2, ], whitelist = arcs), "prior_conflict")
  expect_refusal(prior_knowledge(blacklist = transform(arcs, lag = -1)), "argument")
  expect_caution(prior_knowledge(blacklist = cbind(arcs, group = "drug")), "ignored_column")
})

test_that("a prior that allows no edge is warned of", {
  expect_caution(sparse_lingam(chain_data(), prior = prior_knowledge(sinks = c("x", "y", "z"))),
                 "closed_prior")
})
