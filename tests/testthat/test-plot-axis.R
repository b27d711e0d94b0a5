test_that("an axis covers any values, with a few distinct ticks", {
  cases <- list(c(0.2, 5), c(0.999, 1.002), c(1e-9, 1e12), c(1, 1), c(0.5, 1, Inf), c(1, 40), NA,
                c(1, 1 + 1e-15), c(0.01, 0.025), c(1, 1e300))
  for (values in cases) {
    for (is_log in c(FALSE, TRUE)) {
      axis <- new_axis(values, is_log)
      places <- place_on(axis, c(values[is.finite(values)], axis$ticks))
      expect_true(all(places > 0 & places < 1))
      expect_true(length(axis$ticks) %in% 2:11 && !anyDuplicated(axis$labels))
    }
  }
})

test_that("equal factors are equally far apart on a log axis, which cannot hold 0", {
  axis <- new_axis(c(0.3, 4), is_log = TRUE)
  expect_identical(axis$labels, c("0.2", "0.5", "1", "2", "5"))
  expect_equal(place_on(axis, c(1, Inf)), c(0.5, 1))
  expect_equal(diff(place_on(axis, c(0.5, 1, 2, 4)), differences = 2), c(0, 0))
  expect_false(new_axis(c(0, 4), is_log = TRUE)$is_log)
})
