checked_pair <- function(x, y) check_edges(additive_lingam(data.frame(x, y)))

withr::with_seed(1, {
  x <- rnorm(600)
  noise <- rnorm(600)
})

test_that("a curve settles a direction that Gaussian noise leaves open", {
  curved <- checked_pair(x, x^2 + noise)
  expect_identical(c(curved$from, curved$oriented_by), c("x", "noise"))
  straight <- checked_pair(x, x + noise)
  expect_identical(straight$oriented_by, "nothing")
  expect_match(printed(straight), "the reverse fits almost as well")
})

test_that("nothing settles an edge between two factors", {
  checks <- checked_pair(factor(x %/% 1 %% 3), factor((x + 0.3 * noise) %/% 1 %% 3))
  expect_identical(checks$oriented_by, "nothing")
})

test_that("the checks pass sound tables, and find a spread that follows the mean", {
  skip_if_simulated_elsewhere()
  claims <- claim_simulations()
  withr::local_seed(1)
  sound <- claims$check_claims(6, curved = 0.3, logged = 0.3)
  expect_lt(sound[["edges_object"]], 0.4)
  expect_lt(sound[["settled_wrongly"]], 0.03)
  expect_gt(claims$check_claims(4, flaw = claims$flawed_noises$spread)[["edges_object"]], 0.7)
})
