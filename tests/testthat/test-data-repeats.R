test_that("copies of rows give the graph of the distinct rows", {
  X <- as.matrix(diamond_data(80))
  copied <- X[withr::with_seed(1, sample(rep(1:80, 4))), ]
  expect_same_fit(expect_caution(paralingam(copied), "repeated_rows"), paralingam(X), 1e-8)
  expect_identical(arcs_of(quiet(sparse_lingam(copied))), arcs_of(sparse_lingam(X)))
  expect_match(printed(quiet(paralingam(copied))), "About 75% of the rows repeat")
  expect_identical(model_of(quiet(paralingam(rbind(X, X[1:20, ]))))$settings$worth, 0.8)
})

test_that("a bootstrap draws a row together with its copies", {
  X <- diamond_data(100)
  width <- function(X) {
    boot <- withr::with_seed(1, bootstrap_lingam(quiet(paralingam(X)), 100))
    diff(c(confint(boot, "b -> d")))
  }
  expect_equal(width(X[rep(1:100, each = 9), ]), width(X), tolerance = 0.05)
})

test_that("a stacked table of ratings is found, and ratings that coincide are not", {
  ratings <- withr::with_seed(1, matrix(sample(5, 900, TRUE), 300))
  expect_null(copied_rows(ratings))
  expect_equal(max(copied_rows(rbind(ratings, ratings))), 300)
})

test_that("start-stop rows are worth their subjects, also if values change between them", {
  skip_if_not_installed("survival")
  withr::local_seed(1)
  subject <- rep(1:100, each = 8)
  X <- data.frame(matrix(runif(800), 100)[subject, ] + runif(6400) / 20, start = 0:7, stop = 1:8,
                  dead = rep(1:8, 100) == 8 & subject %% 2 == 0)
  fit <- expect_caution(sparse_lingam(X, outcome = ~ survival::Surv(start, stop, dead)),
                        "repeated_rows")
  expect_identical(model_of(fit)$settings$worth, 1 / 8)
  expect_lte(nrow(tidy(fit)), 1)
  entry <- sample(50:53, 800, TRUE)
  expect_null(continued_intervals(cbind(entry, entry + sample(2, 800, TRUE), X$dead)))
})
