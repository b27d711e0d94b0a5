test_that("floors, ceilings and short scales are told from counts and measurements", {
  withr::local_seed(1)
  x <- rnorm(500)
  columns <- list(pmax(x, -1), pmin(x, 1), findInterval(x, 0:1), rpois(500, 4), round(x, 1), x)
  found <- vapply(columns, coarseness_of, "")
  expect_identical(found, c("a floor", "a ceiling", "3 values", NA, NA, NA))
})

test_that("a direction that rests on a detection limit is not called settled", {
  withr::local_seed(1)
  x <- rnorm(3000)
  fit <- expect_silent(paralingam(data.frame(x, y = pmax(0.5 * x + rnorm(3000), -0.7))))
  expect_identical(arcs_of(fit), "y x")
  expect_match(printed(fit), 'can turn edges round, at "y" (a floor)', fixed = TRUE)
  expect_identical(check_edges(fit)$oriented_by, "nothing")
  expect_match(printed(check_edges(fit)), 'only the limit or the short scale of "y"')
})

test_that("recording settles no wrong direction, and true zeros still settle the right one", {
  claims <- claim_simulations()
  withr::local_seed(1)
  for (record in c(claims$with_floor, claims$as_rating, function(x) pmin(x, 0.5))) {
    expect_identical(claims$recording_claims(8, rnorm, record)[["wrong"]], 0)
  }
  expect_gt(claims$recording_claims(8, claims$noises$`zero-inflated`, identity)[["right"]], 0.7)
})
