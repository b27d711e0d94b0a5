types_of <- function(x, ...) {
  other <- withr::with_seed(9, rnorm(length(x)))
  as.list(variable_types(quiet(additive_lingam(data.frame(x, other), ...)))[1, -1])
}

level <- withr::with_seed(1, exp(rnorm(500)))

test_that("a detection limit is found, whether recorded as itself, as half or as 0", {
  for (recorded in c(0.4, 0.2, 0)) {
    types <- types_of(replace(level, level < 0.4, recorded))
    expect_identical(types[c("scale", "lower", "upper")],
                     list(scale = "log", lower = recorded, upper = Inf))
  }
  expect_identical(types_of(pmin(level, 3))$upper, 3)
})

test_that("ties from counting or rounding are no limit", {
  withr::local_seed(1)
  for (x in list(rpois(500, 2), rgeom(500, 0.3), round(level, 1), round(rnorm(500, 50, 10)))) {
    expect_identical(unlist(types_of(x)[c("lower", "upper")], use.names = FALSE), c(-Inf, Inf))
  }
})

test_that("counts with zeros can have a scale, and are drawn as counts", {
  counts <- round(10 * level^1.5) - 1 * (level > 0.2)
  expect_identical(types_of(counts)[c("scale", "shift")], list(scale = "log", shift = 1))
  drawn <- simulate(additive_lingam(data.frame(counts, other = rev(level))), 1000, seed = 1)$counts
  expect_true(all(drawn >= 0 & drawn == round(drawn)))
})

test_that("a variable with a negative value keeps its scale", {
  expect_identical(types_of(level - 0.5)$scale, "linear")
})

test_that("numbers with a few values are levels", {
  types <- vapply(c(2, 3, 5, 6), function(count) types_of(rep_len(1:count, 300))$type, "")
  expect_identical(types, c("binary", "ordinal", "ordinal", "continuous"))
})
